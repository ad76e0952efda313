"""`connect4 match` on the LEDs: against the person at the knob, or shown to an audience."""
