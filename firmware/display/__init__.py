"""What is drawn, and how it reaches the LEDs."""
