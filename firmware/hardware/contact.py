"""A contact on a hard interrupt. A change counts at its first edge, and its bounce does not."""

from time import ticks_diff, ticks_ms

from machine import Pin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Contact:
    def __init__(self, pin: Pin, bounce_ms: int, listener: "Callable[[Contact], None]") -> None:
        """`listener` is called in the interrupt, so it must not allocate."""
        self.level = pin.value()
        self._pin = pin
        self._bounce_ms = bounce_ms
        self._listener = listener
        self._changed_ms = ticks_ms()

    def arm(self) -> None:
        self._pin.irq(self._on_edge, Pin.IRQ_RISING | Pin.IRQ_FALLING, hard=True)
        self.level = self._pin.value()

    def _on_edge(self, pin: Pin) -> None:
        level = pin.value()
        if level != self.level:
            # After six days the difference turns negative.
            bounces = 0 <= ticks_diff(ticks_ms(), self._changed_ms) < self._bounce_ms
            self.level = level
            self._changed_ms = ticks_ms()
            if not bounces:
                self._listener(self)
