"""Keeps the tasks running: restarts one that ends, and resets the board when that does not help."""

import asyncio
import io
import sys

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Coroutine
    from typing import Any

    from firmware.console.log import Log
    from firmware.hardware.watchdog import Watchdog

    Body = Callable[[], Coroutine[Any, Any, None]]

CRASH_PATH = "/crash.txt"
_CRASH_HEADER = "connect4 crash 1"
_POLL_MS = const(250)
_MAX_FAILURES = const(5)  # of one task, with less than _CALM_S between any two
_CALM_S = const(60)
_HEALTHY_S = const(300)


class Supervisor:
    def __init__(self, log: "Log", watchdog: "Watchdog", quiesce: "Callable[[], None]") -> None:
        """`quiesce` makes the board safe to leave: no tone sounding, no log line unsent."""
        self._log = log
        self._watchdog = watchdog
        self._quiesce = quiesce
        self._last_crash = ""
        self.bodies: dict[str, Body] = {}
        self.tasks: dict[str, Any] = {}

    async def run(self) -> None:
        # The supervisor is a task like the others, so that its death leaves them running
        # until the hardware watchdog notices.
        self.tasks = {"supervisor": asyncio.create_task(self._guard("supervisor", self._watch))}
        while True:
            await asyncio.sleep_ms(3_600_000)

    def add(self, name: str, body: "Body") -> None:
        """Keep one more task running, from now on."""
        self.bodies[name] = body
        self._start(name)

    def record(self, where: str, error: BaseException | str) -> None:
        """Log a crash, and keep it for after a restart."""
        if not isinstance(error, str):
            error = _traceback(error)
        text = f"{where} failed: {error}"
        self._log.error(text)
        if text == self._last_crash:  # a fault that repeats must not wear the flash
            return
        self._last_crash = text
        try:
            with open(CRASH_PATH, "wb") as file:
                file.write(f"{_CRASH_HEADER}\nafter {self._log.seconds} s, {text}\n".encode())
        except OSError as problem:
            self._log.warning(f"{CRASH_PATH} is not being saved ({problem})")

    async def _watch(self) -> None:
        log, failures = self._log, {}
        calm_since = log.seconds
        for name in self.bodies:
            self._start(name)
        while True:
            self._watchdog.feed()
            await asyncio.sleep_ms(_POLL_MS)
            log.keep_time()
            if failures and log.seconds - calm_since > _CALM_S:
                failures.clear()
            if self._watchdog.restarts and log.seconds - calm_since > _HEALTHY_S:
                self._watchdog.forgive()
            for name in self.bodies:
                if self.tasks[name].done():
                    calm_since = log.seconds
                    failures[name] = failures.get(name, 0) + 1
                    self._recover(name, failures[name])

    def _recover(self, name: str, failures: int) -> None:
        giving_up = failures >= _MAX_FAILURES
        if giving_up:
            self._log.error(f"task {name} keeps failing: resetting the board")
        else:
            self._log.warning(f"restarting task {name}")
        self._quiesce()
        if giving_up:
            self._watchdog.reset()
        self._start(name)

    def _start(self, name: str) -> None:
        self.tasks[name] = asyncio.create_task(self._guard(name, self.bodies[name]))

    async def _guard(self, name: str, body: "Body") -> None:
        try:
            await body()
        except (Exception, asyncio.CancelledError) as error:
            self.record("task " + name, error)


def _traceback(error: BaseException) -> str:
    trace = io.StringIO()
    sys.print_exception(error, trace)  # pyright: ignore[reportArgumentType]
    return trace.getvalue().rstrip()  # pyright: ignore[reportAttributeAccessIssue]
