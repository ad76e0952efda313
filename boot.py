# USB starts only after this file, so nothing that could hang belongs here.
import sys

import micropython

# Lets a fault inside an interrupt handler be reported.
micropython.alloc_emergency_exception_buf(100)

# A file on the board would hide any of these built-in modules, and the search for one takes 6 ms.
path, sys.path = sys.path, []
names = ("array", "binascii", "io", "json", "machine", "os", "random", "select", "time")
for name in names:
    sys.modules[name] = __import__(name)
# Nor may a file hide what is frozen: the firmware, rotary, asyncio and neopixel.
sys.path = [".frozen"] + [folder for folder in path if folder != ".frozen"]
sys.modules["micropython"] = micropython  # found sooner there, by most modules
del name, names, path  # pyright: ignore[reportPossiblyUnboundVariable]
