"""Virtual time, and the hand-over between the firmware's thread and whoever drives the board.

Only one of the two runs at any moment. The firmware runs until the clock reaches a limit and
then parks, so a run is repeatable however busy the computer is.
"""

from collections.abc import Callable
from queue import SimpleQueue
from types import SimpleNamespace

TICKS_PERIOD = 1 << 30
NEVER = 1 << 62
_POWER_UP_S = 1_609_459_200  # a Pico's calendar starts with 2021


class PowerCut(BaseException):
    """Unwinds the firmware's thread. Nothing that it tries from here on has an effect."""


class Clock:
    def __init__(self, start_ms: int = 0) -> None:
        self.us = start_ms * 1000
        self.interrupts_off = False
        self.powered = True
        # Runs whenever the firmware could notice an interrupt; may raise.
        self.attend: Callable[[], None] = lambda: None
        self.needs_attention = False
        self.alarm_us = NEVER  # when `attend` runs, asked for or not
        self.timer_us = NEVER  # likewise
        self._limit_us = self.us
        self._firmware_turn: SimpleQueue[None] = SimpleQueue()
        self._driver_turn: SimpleQueue[None] = SimpleQueue()
        self._finished = False
        self._is_drivers_turn = True
        self._again_while: Callable[[], bool] | None = None
        self._step_us = 0

    # The driver's side.

    def run_for(self, us: int, again_while: Callable[[], bool] | None = None) -> None:
        """The firmware's thread asks `again_while`, which saves hand-overs. So it may only look."""
        self._limit_us = self.us + us
        self._step_us, self._again_while = us, again_while
        if self._finished:
            self.us = self._limit_us
            return
        self._is_drivers_turn = False
        self._firmware_turn.put(None)
        self._driver_turn.get()
        self._is_drivers_turn = True

    def cut(self) -> None:
        self.powered = False
        self.run_for(0)

    # The firmware's side.

    def begin(self) -> None:
        self._firmware_turn.get()
        self.check_power()

    def finish(self) -> None:
        self._finished = True
        self._driver_turn.put(None)

    def check_power(self) -> None:
        if not self.powered:
            raise PowerCut

    def spend(self, us: int, interrupts_off: bool = False) -> None:
        """Be busy for a while. Hard interrupts arrive meanwhile, unless they are off."""
        if self._is_drivers_turn:  # a test calls into the firmware, which takes no time
            return self.check_power()
        until = self.us + us
        self.interrupts_off = interrupts_off
        while until > self._limit_us or not self.powered:
            self._park()
        self.us, self.interrupts_off = until, False
        if self.needs_attention or until >= self.alarm_us or until >= self.timer_us:
            self.attend()

    def idle(self, until_us: int) -> None:
        """Sleep until then, or until something may have happened outside."""
        until_us = min(until_us, self.alarm_us, self.timer_us)
        if until_us > self._limit_us:
            self._park()
        else:
            self.us = max(self.us, until_us)
        self.spend(0)

    def time_module(self) -> SimpleNamespace:
        def sleep_ms(ms: int) -> None:
            until_us = self.us + _whole(ms) * 1000
            while self.us < until_us:
                self.idle(until_us)

        return SimpleNamespace(
            ticks_ms=lambda: self.us // 1000 % TICKS_PERIOD,
            ticks_us=lambda: self.us % TICKS_PERIOD,
            ticks_add=lambda ticks, delta: (ticks + _whole(delta)) % TICKS_PERIOD,
            ticks_diff=_ticks_diff,
            sleep_ms=sleep_ms,
            sleep=lambda seconds: sleep_ms(int(seconds * 1000)),
            time=lambda: _POWER_UP_S + self.us // 1_000_000,
        )

    def _park(self) -> None:
        self.check_power()
        self.us = max(self.us, self._limit_us)
        if self._driver_would_run_again():
            self._limit_us = self.us + self._step_us
            return
        self._driver_turn.put(None)
        self._firmware_turn.get()
        self.check_power()

    def _driver_would_run_again(self) -> bool:
        self._is_drivers_turn = True
        try:
            return self._again_while is not None and self._again_while()
        except Exception:  # not the firmware's to handle: the driver meets it when it looks
            return False
        finally:
            self._is_drivers_turn = False


def _ticks_diff(later: int, earlier: int) -> int:
    return (later - earlier + TICKS_PERIOD // 2) % TICKS_PERIOD - TICKS_PERIOD // 2


def _whole(number: int) -> int:
    if not isinstance(number, int):
        raise TypeError(f"can't convert {type(number).__name__} to int")
    return number
