"""MicroPython's `asyncio` in virtual time. What the Pico's lacks, this lacks too."""

import heapq
import itertools
import types
from collections.abc import Callable, Coroutine, Generator
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from host_sim.shim.clock import NEVER, Clock, PowerCut
from host_sim.shim.serial import POLLIN

_SWITCH_US = 150  # what running one task for a moment costs


class CancelledError(BaseException):
    pass


class Task:
    def __init__(self, loop: "Loop", coroutine: Coroutine[Any, Any, Any]) -> None:
        self.coroutine = coroutine
        self.ticket = -1  # of its one live entry in the loop's queue
        self.cancelled = False
        self.finished = False
        self.waiter: Task | None = None
        self.error: BaseException | None = None
        self._loop = loop

    def __await__(self) -> Generator[None, None, None]:
        if not self.finished:
            self.waiter = self._loop.current
            yield
        if self.error:
            raise self.error

    def done(self) -> bool:
        return self.finished

    def cancel(self) -> bool:
        if self is self._loop.current:
            raise RuntimeError("can't cancel self")
        if not self.finished:
            self.cancelled = True
            self._loop.schedule(self, 0)
        return not self.finished


@types.coroutine
def _suspend() -> Generator[None, None, None]:
    yield


class Loop:
    def __init__(self, clock: Clock, report: Callable[[BaseException], None]) -> None:
        """`report` prints an exception that ended a task."""
        self.current: Any = None
        self._clock = clock
        self._report = report
        self._tickets = itertools.count()
        self._tasks: list[Task] = []
        self._queue: list[tuple[int, int, Task]] = []
        self._polling: dict[Task, Callable[[], Any]] = {}

    def clear(self) -> None:
        for task in self._tasks:
            with suppress(PowerCut):  # from a `finally` that would take time
                task.coroutine.close()
        self._tasks, self._queue, self._polling = [], [], {}

    def create_task(self, coroutine: Coroutine[Any, Any, Any]) -> Task:
        task = Task(self, coroutine)
        self._tasks.append(task)
        self.schedule(task, 0)
        return task

    def schedule(self, task: Task, delay_ms: int) -> None:
        self._polling.pop(task, None)
        task.ticket = next(self._tickets)
        due_us = (self._clock.us // 1000 + max(0, delay_ms)) * 1000
        heapq.heappush(self._queue, (due_us, task.ticket, task))

    def run_until_complete(self, main: Task) -> None:
        clock = self._clock
        while not main.finished:
            for task in [task for task, is_ready in self._polling.items() if is_ready()]:
                self.schedule(task, 0)
            due_us = self._queue[0][0] if self._queue else NEVER
            if due_us > clock.us:
                clock.idle(due_us)
                continue
            _, ticket, task = heapq.heappop(self._queue)
            if ticket == task.ticket and task in self._tasks:
                clock.spend(_SWITCH_US)
                self._step(task, task is main)

    def module(self) -> SimpleNamespace:
        loop = self

        def sleep_ms(ms: int) -> Any:
            if not isinstance(ms, int):
                raise TypeError("can't convert float to int")
            loop.schedule(loop.current, ms)
            return _suspend()

        def until(is_ready: Callable[[], Any]) -> Any:
            loop._polling[loop.current] = is_ready
            return _suspend()

        class Event:
            def __init__(self) -> None:
                self._is_set = False
                self._waiting: list[tuple[Task, int]] = []

            def set(self) -> None:
                for task, ticket in self._waiting:
                    if task.ticket == ticket:
                        loop.schedule(task, 0)
                self._is_set, self._waiting = True, []

            def clear(self) -> None:
                self._is_set = False

            async def wait(self) -> None:
                if not self._is_set:
                    self._waiting.append((loop.current, loop.current.ticket))
                    await _suspend()

        class Lock:
            def __init__(self) -> None:
                self._owners: list[Task] = []  # the first has it, and the others wait

            async def acquire(self) -> None:
                task = loop.current
                self._owners.append(task)
                try:
                    if len(self._owners) > 1:
                        await until(lambda: self._owners[0] is task)
                except CancelledError:
                    self._owners.remove(task)
                    raise

            def release(self) -> None:
                self._owners.pop(0)

        class ThreadSafeFlag:
            def __init__(self) -> None:
                self._is_set = False

            def set(self) -> None:
                self._is_set = True

            async def wait(self) -> None:
                if not self._is_set:
                    await until(lambda: self._is_set)
                self._is_set = False

        class StreamReader:
            def __init__(self, stream: Any) -> None:
                self._stream = stream

            async def readinto(self, buffer: bytearray) -> int | None:
                self._stream.awaited = True
                await until(lambda: self._stream.ready() & POLLIN)
                self._stream.awaited = False
                return self._stream.readinto(buffer)

        return SimpleNamespace(
            CancelledError=CancelledError,
            Event=Event,
            Lock=Lock,
            StreamReader=StreamReader,
            ThreadSafeFlag=ThreadSafeFlag,
            create_task=self.create_task,
            new_event_loop=self.clear,
            run_until_complete=self.run_until_complete,
            sleep_ms=sleep_ms,
        )

    def _step(self, task: Task, is_main: bool) -> None:
        self.current = task
        try:
            if task.cancelled:
                task.cancelled = False
                task.coroutine.throw(CancelledError())
            else:
                task.coroutine.send(None)
        except (Exception, CancelledError) as ending:
            task.finished = True
            self._tasks.remove(task)
            if task.waiter:
                task.error = None if isinstance(ending, StopIteration) else ending
                self.schedule(task.waiter, 0)
            elif not isinstance(ending, StopIteration | CancelledError):
                if is_main:
                    raise
                self._report(ending)
        finally:
            self.current = None
