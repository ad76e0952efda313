"""A timer that runs a function in the midst of other Python code, and can end that code."""

import io
import os

import machine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_CTRL_C = b"\x03"


class Ticker:
    """The function runs at a jump of the bytecode or in a sleep, on top of the C stack in use.

    Once it has returned True, each tick raises KeyboardInterrupt in the code that it interrupts.
    """

    def __init__(self, on_tick: "Callable[[], bool]") -> None:
        self.is_ending = False  # the function has returned True
        self._on_tick = on_tick
        self._has_ctrl_c = self._is_on = False
        self._keys: Any = io.BytesIO(_CTRL_C)
        self._timer = machine.Timer()  # pyright: ignore[reportCallIssue]

    def start(self, period_ms: int) -> None:
        self._is_on = True
        self._timer.init(period=period_ms, callback=self._tick)

    def stop(self) -> None:
        """A KeyboardInterrupt that is on its way comes out of this call, and none after it."""
        self._is_on = False  # a tick may be in the scheduler's queue
        self._timer.deinit()
        if self._has_ctrl_c:
            self.is_ending = False
            raise KeyboardInterrupt

    def _tick(self, _: "Any") -> None:
        try:
            if self._is_on and not (self.is_ending or self._has_ctrl_c):
                self.is_ending = self._on_tick()
        except KeyboardInterrupt:
            self._has_ctrl_c = True
        except (MemoryError, RuntimeError):
            pass  # the interrupted code has left no heap or no stack
        if self._is_on and (self.is_ending or self._has_ctrl_c):
            # What a callback raises is only printed. But a terminal's Ctrl-C is raised at the
            # next jump, so there must be none from here to the end.
            self._keys.seek(0)
            terminal = os.dupterm(self._keys)
            os.dupterm_notify(None)
            os.dupterm(terminal)
