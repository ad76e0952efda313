"""Shares the heap among the hosts' calls: a short one at a time, and the long ones as jobs.

The person at the knob comes first. Where a job does not fit beside a screen or another call, it
lets go of its code and starts again later.
"""

import asyncio
from time import ticks_add, ticks_diff, ticks_ms

from micropython import const

from firmware.coach.questions import POLL_MS
from firmware.game import errors
from firmware.system import loader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable, Generator
    from typing import Any

    from firmware.states.state import Parts

_MAX_JOBS = const(4)
# The free heap that is needed: for a review to start, for another job, for the data of any call,
# and for the largest screen or call with its code.
_REVIEW_BYTES = const(17_000)
_JOB_BYTES = const(15_500)
_CALL_BYTES = const(13_000)
_OTHERS_BYTES = const(21_000)
_RETRY_MS = const(500)
_MAX_TRIES = const(8)


class _Job:
    def __init__(
        self, key: object, name: str, params: dict, answer: "Callable[[Any], Awaitable[None]]"
    ) -> None:
        self.key = key
        self.name = name
        self.params = params
        self.answer = answer
        self.work: Generator[int, None, Any] | None = None  # while it runs
        self.tries = 0
        self.due_ms = ticks_ms()  # of the next try
        self.is_cancelled = False

    def stop(self) -> None:
        work, self.work = self.work, None
        if work:
            work.close()


class Calls:
    def __init__(self, parts: "Parts") -> None:
        self.jobs: list[_Job] = []
        self._parts = parts
        self._scope = loader.Scope(True)
        self.is_busy = self._has_claimed = False
        self._wake = asyncio.Event()

    def resume(self) -> None:
        """After Ctrl-C, which ends a call and runs no `finally`."""
        self.is_busy = False

    async def carry_out(self, call: "Callable[[Any], Awaitable[None]]", argument: object) -> None:
        """Run a short call when no other is running, and drop the code that it imports."""
        while self.is_busy:
            await asyncio.sleep_ms(POLL_MS)
        self.is_busy, self._has_claimed = True, False
        try:
            if any(job.work for job in self.jobs):
                self.make_way(_CALL_BYTES)
            with loader.Scope():
                await call(argument)
        finally:
            self.is_busy = False
            loader.tidy_by_itself(bool(self.jobs))

    def claim(self, more_bytes: int = 0) -> None:
        """Call this before a short call loads code or handles much data. Raises Busy."""
        self.make_way()
        if not self._has_claimed and loader.is_short_of(_CALL_BYTES + more_bytes):
            raise errors.Busy(errors.NO_ROOM)  # the screen has the heap, and comes first
        self._has_claimed = True
        loader.tidy_by_itself(True)

    def start(
        self, key: object, name: str, params: dict, answer: "Callable[[Any], Awaitable[None]]"
    ) -> None:
        """Begin that long call of service/coach.py. `answer` gets its result or its error."""
        if len(self.jobs) >= _MAX_JOBS or any(job.key == key for job in self.jobs):
            raise errors.Busy(f"the board works on {_MAX_JOBS} questions at most, each with its id")
        self.jobs.append(_Job(key, name, params, answer))
        self._wake.set()

    def cancel(self, key: object) -> None:
        for job in self.jobs:
            if job.key == key:
                job.is_cancelled = True

    def make_way(self, wanted_bytes: int = _OTHERS_BYTES) -> None:
        """Call this before more code is loaded."""
        if loader.is_short_of(wanted_bytes):
            self.give_way()

    def give_way(self) -> None:
        """Stop the jobs for now. Needs no free heap."""
        try:
            for job in self.jobs:
                if job.work:
                    job.due_ms = ticks_add(ticks_ms(), _RETRY_MS)
                    job.stop()
            self._scope.close()
        except MemoryError:
            pass  # the next call lets go of the rest

    async def run(self) -> None:
        self._wake = asyncio.Event()
        while True:
            if self.jobs:
                await self._serve()
            else:
                self._scope.close()
                loader.tidy_by_itself(self.is_busy)
                self._wake.clear()
                await self._wake.wait()

    async def _serve(self) -> None:
        """Take each job a step further."""
        wait_ms = POLL_MS
        for job in self.jobs[:]:
            try:
                wait_ms = min(wait_ms, self._step(job))
                continue
            except StopIteration as stop:
                result = stop.value
            except MemoryError:
                raise  # the jobs give way, and this task starts again
            except Exception as error:
                result = error
            job.stop()
            await self.carry_out(job.answer, result)
            self.jobs.remove(job)
        await asyncio.sleep_ms(wait_ms)

    def _step(self, job: _Job) -> int:
        """Returns the milliseconds to wait, or raises StopIteration with the result."""
        if job.is_cancelled:
            raise errors.Cancelled("the call was cancelled")
        if not job.work:
            late_ms = ticks_diff(ticks_ms(), job.due_ms)
            if late_ms < (_RETRY_MS if self.is_busy else 0):  # it prefers a moment with no call
                return POLL_MS
            job.tries, job.due_ms = job.tries + 1, ticks_add(ticks_ms(), _RETRY_MS)
            if job.tries > _MAX_TRIES:
                raise errors.Busy(errors.NO_ROOM)
            if loader.is_short_of(_REVIEW_BYTES if job.name == "review" else _JOB_BYTES):
                return POLL_MS
        with self._scope:
            if not job.work:
                from firmware.service.coach import CoachCalls

                job.work = getattr(CoachCalls(self._parts), job.name)(**job.params)
            return next(job.work)  # pyright: ignore[reportArgumentType]
