"""A hand on an emulated Pico's knob, with contacts that bounce."""

import random

from tools.emulator.pico import Contact, Pico

PIN_A, PIN_B, PIN_BUTTON = 2, 3, 4

_BOUNCE_MS = 1.5


class Hand:
    def __init__(self, pico: Pico, bounce_seed: int | None = None) -> None:
        """Without a seed the contacts are clean."""
        self._pico = pico
        self._random = None if bounce_seed is None else random.Random(bounce_seed)

    def turn(self, detents: int, detent_ms: float = 50) -> list[float]:
        """Turn, to the right if positive. Returns when each detent's last contact first moved."""
        # To the right, B follows A in micropython-rotary's table.
        first, second = (PIN_A, PIN_B) if detents > 0 else (PIN_B, PIN_A)
        cycle = [(first, True), (second, True), (first, False), (second, False)]
        start_ms, step_ms = self._pico.now_ms, detent_ms / 4
        changes = [
            Contact(start_ms + index * step_ms, *change)
            for index, change in enumerate(cycle * abs(detents))
        ]
        self._move(changes, abs(detents) * detent_ms)
        return [change.ms for change in changes[3::4]]

    def press(self, ms: float = 80) -> None:
        """Push the button, and let go after `ms`."""
        now_ms = self._pico.now_ms
        self._move([Contact(now_ms, PIN_BUTTON, True), Contact(now_ms + ms, PIN_BUTTON, False)], ms)

    def _move(self, changes: list[Contact], ms: float) -> None:
        self._pico.schedule(edge for change in changes for edge in self._bounced(change))
        self._pico.run(ms)

    def _bounced(self, change: Contact) -> list[Contact]:
        if not self._random:
            return [change]
        count = 2 * self._random.randint(1, 4)
        delays = [0, *sorted(self._random.uniform(0, _BOUNCE_MS) for _ in range(count))]
        return [
            Contact(change.ms + delay, change.pin, change.closed != bool(index % 2))
            for index, delay in enumerate(delays)
        ]
