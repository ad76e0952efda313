"""The inputs that micropython-rotary cannot read: buttons for left (pin A) and right (pin B), and
an encoder that clicks at every edge of either line."""

from time import ticks_diff, ticks_ms

from machine import Pin
from micropython import const

from firmware.hardware.knob import LEFT, RIGHT, Knob, switch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_BUTTON_BOUNCE_MS = const(15)
_ENCODER_BOUNCE_MS = const(5)


def knob(values: "dict[str, Any]") -> Knob:
    """For when `input` is "buttons", or `knob_quarter_step` is set."""
    return _Pair(values).knob


class _Pair:
    """The lines A and B, in the place of the library's encoder."""

    def __init__(self, values: "dict[str, Any]") -> None:
        if values["input"] == "buttons":
            a, b = switch(values, "pin_a"), switch(values, "pin_b")
            bounce_ms, listener = _BUTTON_BOUNCE_MS, self._on_button
        else:
            a = Pin(values["pin_a"], Pin.IN, Pin.PULL_UP)
            b = Pin(values["pin_b"], Pin.IN, Pin.PULL_UP)
            bounce_ms, listener = _ENCODER_BOUNCE_MS, self._on_quarter_step
        self._a = _Contact(a, bounce_ms, listener)
        self._b = _Contact(b, bounce_ms, listener)
        self._pushed = values["button_type"] != "normally_open"  # the level of a pushed button
        self.knob = Knob(values, self)

    def arm(self) -> None:
        self._a.arm()
        self._b.arm()

    def lines(self) -> int:
        return self._a.level << 1 | self._b.level

    def _on_button(self, button: "_Contact") -> None:
        if button.level == self._pushed:
            self.knob.turn(LEFT if button is self._a else RIGHT, button)

    def _on_quarter_step(self, line: "_Contact") -> None:
        # Clockwise, B leads and A catches up.
        are_level = self._a.level == self._b.level
        is_clockwise = are_level if line is self._a else not are_level
        self.knob.turn(RIGHT if is_clockwise else LEFT)


class _Contact:
    """On a hard interrupt. A change counts at its first edge, and its bounce does not."""

    def __init__(self, pin: Pin, bounce_ms: int, listener: "Callable[[_Contact], None]") -> None:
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
