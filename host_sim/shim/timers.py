"""`machine.Timer` with a soft callback, and the Ctrl-C that `os.dupterm` can bring."""

from collections.abc import Callable
from typing import Any

from host_sim.shim.clock import NEVER, Clock


class Timers:
    def __init__(self, clock: Clock, report: Callable[[BaseException], None]) -> None:
        """`report` prints what a callback raised, which goes no further."""
        self._clock = clock
        self._report = report
        self._running: list[Timer] = []
        self._is_in_callback = False

    def timer(self) -> "Timer":
        return Timer(self)

    def clear(self) -> None:
        self._running, self._is_in_callback = [], False
        self._set_clock()

    def start(self, timer: "Timer") -> None:
        timer.due_us = self._clock.us + timer.period_us
        self._running = [other for other in self._running if other is not timer] + [timer]
        self._set_clock()

    def stop(self, timer: "Timer") -> None:
        self._running = [other for other in self._running if other is not timer]
        self._set_clock()

    def attend(self) -> None:
        """Run one callback that is due. None interrupts another."""
        due = [timer for timer in self._running if timer.due_us <= self._clock.us]
        if self._is_in_callback or not due:
            return
        timer, self._is_in_callback = due[0], True
        self.start(timer)
        try:
            timer.callback(timer)
        except (Exception, KeyboardInterrupt, SystemExit) as error:
            self._report(error)
        finally:
            self._is_in_callback = False
            self._set_clock()

    def _set_clock(self) -> None:
        waiting = [] if self._is_in_callback else self._running
        self._clock.timer_us = min((timer.due_us for timer in waiting), default=NEVER)


class Timer:
    due_us = NEVER

    def __init__(self, timers: Timers) -> None:
        self._timers = timers

    def init(self, *, period: int, callback: Callable[["Timer"], None]) -> None:
        self.period_us, self.callback = period * 1000, callback
        self._timers.start(self)

    def deinit(self) -> None:
        self._timers.stop(self)


class Terminal:
    """The second terminal, as far as its Ctrl-C."""

    def __init__(self, on_ctrl_c: Callable[[], None]) -> None:
        self._on_ctrl_c = on_ctrl_c
        self._stream: Any = None

    def dupterm(self, stream: Any) -> Any:
        before, self._stream = self._stream, stream
        return before

    def dupterm_notify(self, _: object) -> None:
        if self._stream and self._stream.read(1) == b"\x03":
            self._on_ctrl_c()
