"""The knob, buzzer, serial ports and watchdog."""
