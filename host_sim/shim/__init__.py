"""Stand-ins for the parts of MicroPython and the Pico that the firmware uses."""
