"""A long strip of LEDs. DMA feeds a state machine that makes the pulses, so interrupts stay on."""

from time import sleep_ms, ticks_diff, ticks_ms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class PioStrip:
    def __init__(self, dma: "Any", size: int, takes_ms: int) -> None:
        """`pio_program.strip` makes one."""
        self.buf = bytearray(size)
        self._dma, self._takes_ms, self._began_ms = dma, takes_ms, ticks_ms()

    def write(self) -> None:
        """Returns at once. Leave `buf` alone, and do not write again, until after `settle`."""
        self._dma.config(read=self.buf, count=len(self.buf), trigger=True)
        self._began_ms = ticks_ms()

    def settle(self) -> None:
        passed_ms = ticks_diff(ticks_ms(), self._began_ms)
        if 0 <= passed_ms < self._takes_ms:
            sleep_ms(self._takes_ms - passed_ms)
