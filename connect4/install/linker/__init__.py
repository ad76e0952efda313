"""Freezes compiled modules into a built MicroPython, with no C compiler: see docs/linker.md."""
