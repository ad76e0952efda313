"""A stand-in for MicroPython's `neopixel`. `make check-shim` holds it against the real one."""

from machine import bitstream  # pyright: ignore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TIMINGS_NS = ((800, 1700, 1600, 900), (400, 850, 800, 450))


class NeoPixel:
    ORDER = (1, 0, 2, 3)

    def __init__(self, pin: "Any", n: int, bpp: int = 3, timing: "Any" = 1) -> None:
        pin.init(pin.OUT)
        self.pin, self.n, self.bpp = pin, n, bpp
        self.timing = _TIMINGS_NS[bool(timing)] if isinstance(timing, int) else timing
        self.buf = bytearray(n * bpp)

    def write(self) -> None:
        bitstream(self.pin, 0, self.timing, self.buf)
