"""The GPIO bank: levels, pulls and interrupts."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from host_sim.shim.clock import Clock

IN, OUT, PIO = 0, 1, 6
PULL_UP, PULL_DOWN = 1, 2
IRQ_FALLING, IRQ_RISING = 4, 8
_PIN_COUNT = 30
_SCHEDULER_DEPTH = 8


@dataclass
class _Interrupt:
    call: Callable[[], None]
    trigger: int
    hard: bool
    edge: int = 0  # the last that raised it

    def flags(self) -> int:
        return self.edge


class Gpio:
    def __init__(self, clock: Clock, grounded: set[int], driven: Collection[int] = ()) -> None:
        """`grounded` holds the pins that a closed contact pulls low. It outlives a power cut.

        A module drives each pin of `driven` high while it is not grounded.
        """
        self._driven = driven
        self.modes: dict[int, int] = {}
        self._clock = clock
        self._grounded = grounded
        self._pulls: dict[int, int | None] = {}
        self._interrupts: dict[int, _Interrupt] = {}
        self._latched: dict[int, _Interrupt] = {}
        self._scheduled: list[_Interrupt] = []
        self._is_held = False

    def level(self, number: int) -> int:
        # An open contact reads high only through a pull-up.
        raised = self._pulls.get(number) == PULL_UP or number in self._driven
        return int(raised and number not in self._grounded)

    def set_contact(self, number: int, closed: bool) -> None:
        before = self.level(number)
        (self._grounded.add if closed else self._grounded.discard)(number)
        interrupt = self._interrupts.get(number)
        edge = IRQ_FALLING if before else IRQ_RISING
        if interrupt and self.level(number) != before and interrupt.trigger & edge:
            interrupt.edge = edge
            self._latched[number] = interrupt  # however many edges come while interrupts are off
            self._clock.needs_attention = True
            if not self._clock.interrupts_off:
                self._raise_latched()

    def attend(self) -> None:
        self._raise_latched()
        while self._scheduled:
            self._scheduled.pop(0).call()

    def hold(self, is_held: bool) -> None:
        """While the bank's interrupt is disabled, edges are only latched."""
        self._is_held = is_held
        self._clock.needs_attention = True

    def forget_handlers(self) -> None:
        self._is_held = False
        self._interrupts.clear()
        self._latched.clear()
        self._scheduled.clear()

    def pin_class(self) -> type:
        gpio = self

        class Pin:
            def __init__(self, id: int, mode: int | None = None, pull: int | None = None) -> None:
                if type(id) is not int or not 0 <= id < _PIN_COUNT:
                    raise ValueError("invalid pin")
                self.number = id
                if mode is not None:
                    self.init(mode, pull)

            def init(self, mode: int, pull: int | None = None) -> None:
                gpio.modes[self.number], gpio._pulls[self.number] = mode, pull

            def value(self) -> int:
                return gpio.level(self.number)

            def irq(
                self,
                handler: Callable[[Any], None] | None = None,
                trigger: int = IRQ_FALLING | IRQ_RISING,
                hard: bool = False,
            ) -> _Interrupt:
                if handler:
                    gpio._interrupts[self.number] = _Interrupt(lambda: handler(self), trigger, hard)
                return gpio._interrupts[self.number]

        for name in ("IN", "OUT", "PULL_UP", "PULL_DOWN", "IRQ_FALLING", "IRQ_RISING"):
            setattr(Pin, name, globals()[name])
        return Pin

    def _raise_latched(self) -> None:
        while self._latched and not self._is_held:
            interrupt = self._latched.pop(min(self._latched))
            if interrupt.hard:
                interrupt.call()
            elif len(self._scheduled) < _SCHEDULER_DEPTH:
                self._scheduled.append(interrupt)
