"""Runs the firmware on the unix port of real MicroPython."""
