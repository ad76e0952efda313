"""The encoder and its button, as a queue of events in the order in which they happened.

Hard interrupts fill the queue, so no search slice or collection can cost a step. Whatever they
call must not allocate, and must nest few calls: it shares the C stack with what it interrupts.
"""

import asyncio
from time import sleep_ms, ticks_add, ticks_diff, ticks_ms

from machine import Pin
from micropython import const
from rotary_irq_rp2 import RotaryIRQ  # pyright: ignore[reportMissingImports]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Protocol

    class _Button(Protocol):
        level: int


LEFT = const(1)
RIGHT = const(2)
DOWN = const(3)
UP = const(4)

_QUEUE_SIZE = const(128)
# The button counts as moved once its line has been still for this long.
_STILL_MS = const(12)
# For a left or right button that is held.
_FIRST_REPEAT_MS = const(400)
_REPEAT_MS = const(150)
_POLL_MS = const(10)


class _HardRotary(RotaryIRQ):
    """The library's own handler is a soft interrupt, which reads the pins too late."""

    turn: "Callable[[int], None]"  # given before `arm`

    def arm(self) -> None:
        # A half-step encoder may rest at 00, and the decoder assumes 11 until it has looked.
        self._process_rotary_pins(None)
        self._counted = self.value()
        for pin in self._pin_clk, self._pin_dt:
            pin.irq(self._on_edge, Pin.IRQ_RISING | Pin.IRQ_FALLING, hard=True)

    def _on_edge(self, pin: Pin) -> None:
        self._process_rotary_pins(pin)
        count = self.value()
        if count != self._counted:
            self.turn(RIGHT if count > self._counted else LEFT)
            self._counted = count

    def lines(self) -> int:
        return self._pin_clk.value() << 1 | self._pin_dt.value()

    def has_moved(self) -> int:
        return self._pin_clk.irq().flags() | self._pin_dt.irq().flags()


def switch(values: "dict[str, Any]", key: str) -> Pin:
    pull = Pin.PULL_DOWN if values["button_type"] == "active_high" else Pin.PULL_UP
    return Pin(values[key], Pin.IN, pull)


class Knob:
    def __init__(self, values: "dict[str, Any]", rotary: "Any" = None) -> None:
        """`rotary` takes the library's place. It has `arm` and `lines`, and calls `turn`."""
        self._values = values
        self._queue = bytearray(_QUEUE_SIZE)
        self._head = 0  # only interrupts move it
        self._tail = 0  # only `take` moves it
        self._flag = asyncio.ThreadSafeFlag()
        self._button = switch(values, "pin_button")
        self._at_rest = values["button_type"] == "normally_open"  # the button's level
        # The button as its last edge left it, as last queued, and as last reported by `take`.
        self._line = self._queued = self._told = UP
        self._edge_ms = ticks_ms()
        self._repeater: _Button | None = None  # it repeats its event while it stays down
        self._repeated = self._repeat_ms = 0
        self._patience = 0 if rotary else 2
        if not rotary:
            rotary = _HardRotary(
                values["pin_a"],
                values["pin_b"],
                reverse=values["knob_half_step"],  # the library's half-step table counts backwards
                pull_up=True,
                half_step=values["knob_half_step"],
                invert=values["knob_invert"],
            )
            rotary.turn = self.turn
        self._rotary = rotary

    def start(self) -> None:
        """Forget what happened so far."""
        self._repeater = None
        self.arm()
        up = self._button.value() == self._at_rest
        self._line = self._queued = self._told = UP if up else DOWN
        self._tail = self._head

    def arm(self) -> None:
        """Also revives a handler that has raised, as when a Ctrl-C landed in it."""
        self._rotary.arm()
        self._button.irq(self._on_edge, Pin.IRQ_RISING | Pin.IRQ_FALLING, hard=True)

    def stays_down(self, ms: int) -> bool:
        """Whether the button stays down for so long. Returns at once when it is up."""
        sleep_ms(5)  # a module's filter capacitor needs a moment to charge through the pull-up
        for _ in range(ms // _POLL_MS):
            if self._button.value() == self._at_rest:
                return False
            sleep_ms(_POLL_MS)
        return True

    def levels(self) -> int:
        """The lines A, B and button, as three bits."""
        return self._rotary.lines() << 1 | self._button.value()

    def moved_without_click(self) -> bool:
        """Ask once a second. True once, if A or B has changed and no detent has ever come of it."""
        if self._patience > 0 and self._rotary.has_moved():
            self._patience -= 1
            return self._patience == 0
        return False

    async def wait(self) -> None:
        """Return when `take` may have something."""
        if self._is_repeating():
            await asyncio.sleep_ms(_POLL_MS)
        elif self._line != self._told or self._tail != self._head:
            await asyncio.sleep_ms(2)
        else:
            await self._flag.wait()

    def take(self) -> int:
        """The next event, or 0. Turns made with the button down are left out."""
        event = self._dequeue()
        if event == DOWN:  # the disc must drop where it was when the button went down
            self._repeater = None
        elif not event and self._is_repeating() and ticks_diff(ticks_ms(), self._repeat_ms) >= 0:
            self._repeat_ms = ticks_add(ticks_ms(), _REPEAT_MS)
            event = self._repeated
        if event in (LEFT, RIGHT) and self._values["knob_reverse"]:
            return RIGHT if event == LEFT else LEFT
        return event

    def _is_repeating(self) -> bool:
        button = self._repeater
        return button is not None and button.level != self._at_rest

    def _dequeue(self) -> int:
        while self._tail != self._head:
            event = self._queue[self._tail]
            self._tail = (self._tail + 1) % _QUEUE_SIZE
            if event < DOWN:
                if self._told == UP:
                    return event
            elif event != self._told:
                self._told = event
                return event
        line = self._line  # before the time, so that an edge in between fails the test
        if line != self._told and self._is_still():
            self._told = line
            return line
        return 0

    def _is_still(self) -> bool:
        # After six days the difference turns negative.
        return not 0 <= ticks_diff(ticks_ms(), self._edge_ms) < _STILL_MS

    def _on_edge(self, pin: Pin) -> None:
        if self._line != self._queued and self._is_still():
            self._put(self._line)
        self._edge_ms = ticks_ms()
        self._line = UP if pin.value() == self._at_rest else DOWN
        self._flag.set()

    def turn(self, event: int, button: "_Button | None" = None) -> None:
        """Queue a detent, from an interrupt. It repeats for as long as `button` is held."""
        self._patience = 0
        if self._line != UP:
            return
        if button:
            self._repeater, self._repeated = button, event
            self._repeat_ms = ticks_add(ticks_ms(), _FIRST_REPEAT_MS)
        if self._line != self._queued and self._is_still():
            self._put(self._line)
        self._put(event)
        self._flag.set()

    def _put(self, event: int) -> None:
        if event >= DOWN:
            self._queued = event
        head = (self._head + 1) % _QUEUE_SIZE
        if head != self._tail:
            self._queue[self._head] = event
            self._head = head
