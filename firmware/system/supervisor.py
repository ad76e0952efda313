"""Keeps the tasks running: restarts one that ends, and resets the board when that does not help."""

import asyncio

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Coroutine
    from typing import Any, Protocol

    from firmware.system.faults import Faults
    from firmware.system.log import Log
    from firmware.system.uptime import Uptime

    Body = Callable[[], Coroutine[Any, Any, None]]

    class Watchdog(Protocol):
        restarts: int

        def feed(self) -> None: ...
        def forgive(self) -> None: ...
        def reset(self) -> None: ...


_POLL_MS = const(250)
_RETRY_MS = const(50)
_MAX_FAILURES = const(5)  # of one task, with less than _CALM_S between any two
_CALM_S = const(60)
_HEALTHY_S = const(300)
_FAILURES = (Exception, asyncio.CancelledError)


class Supervisor:
    def __init__(
        self,
        log: "Log",
        uptime: "Uptime",
        faults: "Faults",
        watchdog: "Watchdog",
        quiesce: "Callable[[], None]",
    ) -> None:
        """`quiesce` makes the board safe to leave: no tone sounding, no log line unsent."""
        self._log = log
        self._uptime = uptime
        self._faults = faults
        self._watchdog = watchdog
        self._quiesce = quiesce
        self.bodies: dict[str, Body] = {}  # one that is added later starts within 250 ms
        self.tasks: dict[str, Any] = {}
        self.jobs: dict[object, Any] = {}  # of tasks that run once; they end with their loop

    async def run(self) -> None:
        # The supervisor is a task like the others, so that its death leaves them running
        # until the hardware watchdog notices.
        self.tasks, self.jobs = {}, {}
        self._start("supervisor", self._watch)
        while True:
            await asyncio.sleep_ms(3_600_000)

    async def _watch(self) -> None:
        uptime, failures = self._uptime, {}
        calm_since = uptime.seconds
        while True:
            for name in self.bodies:
                if self.tasks.get(name):
                    if not self.tasks[name].done():
                        continue
                    calm_since = uptime.seconds
                    failures[name] = failures.get(name, 0) + 1
                    self._note_failure(name, failures[name])
                self._start(name, self.bodies[name])
            await asyncio.sleep_ms(_POLL_MS)
            self._watchdog.feed()
            uptime.update()
            self._faults.report()
            if failures and uptime.seconds - calm_since > _CALM_S:
                failures.clear()
            if self._watchdog.restarts and uptime.seconds - calm_since > _HEALTHY_S:
                self._watchdog.forgive()

    def _note_failure(self, name: str, failures: int) -> None:
        giving_up = failures >= _MAX_FAILURES
        if giving_up:
            self._log.error(f"task {name} keeps failing: resetting the board")
        else:
            self._log.warning(f"restarting task {name}")
        self._quiesce()
        if giving_up:
            self._watchdog.reset()

    def _start(self, name: str, body: "Body") -> None:
        self.tasks[name] = None  # first, since a new entry can fail for want of heap
        self.tasks[name] = asyncio.create_task(self._guard(name, body))

    async def _guard(self, name: str, body: "Body") -> None:
        """A task that runs out of heap has not failed: it starts again, however often."""
        while True:
            try:
                return await body()
            except MemoryError as error:
                self._faults.record(error, "task ", name)
            except _FAILURES as error:
                return self._faults.record(error, "task ", name)
            self._watchdog.feed()
            await asyncio.sleep_ms(_RETRY_MS)
