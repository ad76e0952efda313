# USB starts only after this file, so nothing that could hang belongs here.
import sys

import micropython

# Lets a fault inside an interrupt handler be reported.
micropython.alloc_emergency_exception_buf(100)

# Every import of one of these built-in modules would first search the flash, for 6 ms.
path, sys.path = sys.path, []
for name in ("array", "binascii", "io", "json", "machine", "os", "random", "select", "time"):
    sys.modules[name] = __import__(name)
# Nor may a file that another project has left hide a frozen one, such as neopixel.
sys.path = [".frozen"] + path
del name, path
