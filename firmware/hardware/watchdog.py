"""The hardware watchdog, and a count of restarts in a register that only a power cut clears."""

import machine
from micropython import const

from firmware.hardware.chip import WATCHDOG_BASE

_TIMEOUT_MS = const(8000)
_SCRATCH0 = const(0x0C)

# The register holds the mark, one of the two flags or neither, and the count.
_MARK = const(0x0C4C0000)
_RUNNING = const(0x100)
_RESETTING = const(0x200)


class Watchdog:
    def __init__(self) -> None:
        self._timer = None
        note = machine.mem32[WATCHDOG_BASE + _SCRATCH0]
        if note & 0xFFFF0000 != _MARK:
            note = 0
        # `reset_cause` cannot tell: it reports the watchdog after `machine.reset` too.
        self.timed_out = bool(note & _RUNNING)
        self.restarts = (note & 0xFF) + 1 if note & (_RUNNING | _RESETTING) else 0

    def start(self) -> None:
        self._note(_RUNNING)
        self._timer = machine.WDT(timeout=_TIMEOUT_MS)

    def feed(self) -> None:
        if self._timer:
            self._timer.feed()

    def stop(self) -> None:
        """MicroPython has no call for this; left running, it would reset the board at the REPL."""
        machine.mem32[WATCHDOG_BASE] &= ~(1 << 30)
        self._timer = None
        self.restarts = 0
        self._note(0)

    def forgive(self) -> None:
        """The board has run well for long enough: count its restarts from none again."""
        self.restarts = 0
        self._note(_RUNNING)

    def reset(self) -> None:
        self._note(_RESETTING)
        machine.reset()

    def _note(self, flag: int) -> None:
        machine.mem32[WATCHDOG_BASE + _SCRATCH0] = _MARK | flag | self.restarts
