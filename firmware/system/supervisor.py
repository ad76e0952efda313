"""What is done when something fails: it is recorded, its task starts again, or the board does."""

import asyncio
import gc
import io
import sys
from time import sleep_ms, ticks_diff, ticks_ms

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Coroutine
    from typing import Any, Protocol

    from firmware.system.log import Log, Uptime

    Body = Callable[[], Coroutine[Any, Any, None]]

    class Watchdog(Protocol):
        restarts: int

        def feed(self) -> None: ...
        def forgive(self) -> None: ...
        def reset(self, for_heap: bool = False) -> None: ...


CRASH_PATH = "/crash.txt"

_POLL_MS = const(250)
_RETRY_MS = const(50)
_MAX_FAILURES = const(5)  # of one task, with less than _CALM_S between any two
_CALM_S = const(60)
_HEALTHY_S = const(300)
_MAX_SHORTAGES = const(40)  # of heap in any tasks, with less than _RELIEF_MS between any two
_RELIEF_MS = const(1000)
_FAILURES = (Exception, asyncio.CancelledError)


class Faults:
    """Logs what went wrong, and keeps the last crash on the flash."""

    def __init__(self, log: "Log", uptime: "Uptime") -> None:
        self.give_back: Callable[[], None] | None = None  # heap that can be done without
        self._log = log
        self._uptime = uptime
        self._error: BaseException | str | None = None  # waits to be logged
        self._where = self._which = ""
        self._unsaved = ""  # is logged, and waits to be saved
        self._saved = 0  # the hash of the text on the flash

    def record(self, error: BaseException | str, where: str, which: str = "") -> None:
        """Needs no free heap: if there is none, the fault waits for a later `report`."""
        self._error, self._where, self._which = error, where, which
        if isinstance(error, MemoryError):
            if self.give_back:
                self.give_back()
            gc.collect()  # what this frees is for the answer to the caller
        else:
            self.report()

    def report(self) -> None:
        try:
            if self._error is not None:
                self._unsaved = f"{self._where}{self._which} failed: {_in_words(self._error)}"
                self._log.error(self._unsaved)
                self._error = None
            if self._unsaved:
                self._save(self._unsaved)
                self._unsaved = ""
        except MemoryError:
            gc.collect()

    def _save(self, text: str) -> None:
        if hash(text) == self._saved:  # a fault that repeats must not wear the flash
            return
        data = f"connect4 crash 1\nafter {self._uptime.seconds} s, {text}\n".encode()
        try:
            with open(CRASH_PATH, "wb") as file:
                file.write(data)
            self._saved = hash(text)
        except OSError as problem:
            self._log.warning(f"{CRASH_PATH} is not being saved ({problem})")


def _in_words(error: BaseException | str) -> str:
    if isinstance(error, str):
        return error
    trace = io.StringIO()
    sys.print_exception(error, trace)  # pyright: ignore[reportArgumentType]
    return trace.getvalue().rstrip()  # pyright: ignore[reportAttributeAccessIssue]


class Supervisor:
    def __init__(
        self,
        log: "Log",
        uptime: "Uptime",
        faults: Faults,
        watchdog: "Watchdog",
        quiesce: "Callable[[], None]",
    ) -> None:
        """`quiesce` makes the board safe to leave: no tone sounding, no log line unsent."""
        self._log = log
        self.uptime = uptime
        self._faults = faults
        self._watchdog = watchdog
        self._quiesce = quiesce
        self._shortages = self._shortage_ms = 0
        self.bodies: dict[str, Body] = {}
        self.tasks: dict[str, Any] = {}

    def run(self) -> None:
        """Run the tasks until Ctrl-C."""
        while True:
            try:
                # The tasks of an interrupted run are still queued in the old loop.
                asyncio.new_event_loop()
                # As `asyncio.run`, with one call less on the C stack.
                return asyncio.run_until_complete(asyncio.create_task(self._main()))  # pyright: ignore[reportAttributeAccessIssue]
            except MemoryError as error:
                self._note_shortage(error, "the loop", "")
                sleep_ms(_RETRY_MS)

    async def _main(self) -> None:
        # The supervisor is a task like the others, so that its death leaves them running
        # until the hardware watchdog notices.
        self.tasks = {}
        self._start("supervisor", self._watch)
        while True:
            await asyncio.sleep_ms(3_600_000)

    async def _watch(self) -> None:
        uptime, failures = self.uptime, {}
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

    def _note_shortage(self, error: MemoryError, where: str, which: str) -> None:
        """Needs no free heap. The last resort is a restart, since the games are on the flash."""
        self._faults.record(error, where, which)
        self._watchdog.feed()
        if not 0 <= ticks_diff(ticks_ms(), self._shortage_ms) < _RELIEF_MS:
            self._shortages = 0
        self._shortages += 1
        self._shortage_ms = ticks_ms()
        if self._shortages >= _MAX_SHORTAGES:
            try:
                self._quiesce()
            finally:
                self._watchdog.reset(True)

    def _start(self, name: str, body: "Body") -> None:
        self.tasks[name] = None  # first, since a new entry can fail for want of heap
        self.tasks[name] = asyncio.create_task(self._guard(name, body))

    async def _guard(self, name: str, body: "Body") -> None:
        """A task that runs out of heap has not failed, and starts again at once."""
        while True:
            try:
                return await body()
            except MemoryError as error:
                self._note_shortage(error, "task ", name)
            except _FAILURES as error:
                return self._faults.record(error, "task ", name)
            await asyncio.sleep_ms(_RETRY_MS)
