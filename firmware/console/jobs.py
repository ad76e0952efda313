"""Runs the long calls side by side, a step at a time, while the board goes on."""

import asyncio

from micropython import const

from firmware.coach.questions import POLL_MS
from firmware.game import errors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable, Generator
    from typing import Any

    Work = Generator[int, None, Any]  # yields the milliseconds to wait, and returns its result
    Answer = Callable[[Any], Awaitable[None]]  # is given that result, or the error

_MAX_JOBS = const(4)


class _Job:
    def __init__(self, key: object, work: "Work", answer: "Answer") -> None:
        self.key = key
        self.work = work
        self.answer = answer
        self.is_cancelled = False

    def step(self) -> int:
        if self.is_cancelled:
            self.work.close()
            raise errors.Cancelled("the call was cancelled")
        return next(self.work)


class Jobs:
    def __init__(self) -> None:
        self.running: list[_Job] = []
        self._wake = asyncio.Event()

    def start(self, key: object, work: "Work", answer: "Answer") -> None:
        if len(self.running) >= _MAX_JOBS or any(job.key == key for job in self.running):
            raise errors.Busy(f"the board works on {_MAX_JOBS} questions at most, each with its id")
        self.running.append(_Job(key, work, answer))
        self._wake.set()

    def cancel(self, key: object) -> None:
        for job in self.running:
            if job.key == key:
                job.is_cancelled = True

    async def run(self) -> None:
        self._wake = asyncio.Event()
        while True:
            self._wake.clear()
            if not self.running:
                await self._wake.wait()
            wait_ms = POLL_MS
            for job in self.running[:]:
                wait_ms = min(wait_ms, await self._serve(job))
            await asyncio.sleep_ms(wait_ms)

    async def _serve(self, job: _Job) -> int:
        """Returns the milliseconds until its next step."""
        try:
            return job.step()
        except StopIteration as stop:
            result = stop.value
        except Exception as error:
            result = error
        self.running.remove(job)
        await job.answer(result)
        return 0
