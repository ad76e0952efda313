"""The real MicroPython image on an emulated RP2040, driven through its pins."""
