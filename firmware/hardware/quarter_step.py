"""An encoder that clicks at every edge of either line, which micropython-rotary cannot count."""

from machine import Pin
from micropython import const

from firmware.hardware.contact import Contact
from firmware.hardware.knob import LEFT, RIGHT, Knob

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_BOUNCE_MS = const(5)


def knob(values: "dict[str, Any]") -> Knob:
    return _QuarterStep(values).knob


class _QuarterStep:
    def __init__(self, values: "dict[str, Any]") -> None:
        self._a = Contact(Pin(values["pin_a"], Pin.IN, Pin.PULL_UP), _BOUNCE_MS, self._on_change)
        self._b = Contact(Pin(values["pin_b"], Pin.IN, Pin.PULL_UP), _BOUNCE_MS, self._on_change)
        self.knob = Knob(values, self)

    def arm(self) -> None:
        self._a.arm()
        self._b.arm()

    def lines(self) -> int:
        return self._a.level << 1 | self._b.level

    def _on_change(self, line: Contact) -> None:
        # Clockwise, B leads and A catches up.
        self.knob.turn(RIGHT if (line is self._a) == (self._a.level == self._b.level) else LEFT)
