# USB starts only after this file, so nothing that could hang belongs here.
import micropython

# Lets a fault inside an interrupt handler be reported.
micropython.alloc_emergency_exception_buf(100)
