"""Three buttons in place of the knob: left (pin A) and right (pin B), which repeat, and drop."""

import asyncio
from time import ticks_add, ticks_diff, ticks_ms

from micropython import const

from firmware.hardware.contact import Contact
from firmware.hardware.knob import DOWN, LEFT, RIGHT, Knob, switch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_BOUNCE_MS = const(15)
_FIRST_REPEAT_MS = const(400)
_REPEAT_MS = const(150)
_POLL_MS = const(10)


def knob(values: "dict[str, Any]") -> "Any":
    return _Buttons(values)


class _Buttons:
    """To the screens it is a `Knob`. It has a real one for the drop button and the queue."""

    def __init__(self, values: "dict[str, Any]") -> None:
        self._values = values
        self._pushed = values["button_type"] != "normally_open"  # the level of a pushed button
        self._left = Contact(switch(values, "pin_a"), _BOUNCE_MS, self._on_change)
        self._right = Contact(switch(values, "pin_b"), _BOUNCE_MS, self._on_change)
        self._held: Contact | None = None  # the one that repeats while it stays down
        self._due_ms = 0
        self._knob = inner = Knob(values, self)
        self.start, self.moved_without_click = inner.start, inner.moved_without_click
        self.levels = inner.levels

    def arm(self) -> None:
        self._held = None
        self._left.arm()
        self._right.arm()

    def lines(self) -> int:
        return self._left.level << 1 | self._right.level

    async def wait(self) -> None:
        if self._is_held():
            await asyncio.sleep_ms(_POLL_MS)
        else:
            await self._knob.wait()

    def take(self) -> int:
        event = self._knob.take()
        if event == DOWN:  # the disc must drop where it was when the button went down
            self._held = None
        if event or not self._is_held() or ticks_diff(ticks_ms(), self._due_ms) < 0:
            return event
        self._due_ms = ticks_add(ticks_ms(), _REPEAT_MS)
        return LEFT if (self._held is self._left) != self._values["knob_reverse"] else RIGHT

    def _is_held(self) -> bool:
        held = self._held
        return held is not None and held.level == self._pushed

    def _on_change(self, button: Contact) -> None:
        if button.level == self._pushed and self._knob.turn(
            LEFT if button is self._left else RIGHT
        ):
            self._held = button
            self._due_ms = ticks_add(ticks_ms(), _FIRST_REPEAT_MS)
