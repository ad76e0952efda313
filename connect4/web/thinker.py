"""Runs the desktop solver in threads, so that the event loop never waits for a search."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from fastapi import Request

from connect4.analysis import Position, solver
from connect4.web.errors import Refusal
from connect4.web.models import limits

_AT_ONCE = 6  # so that a hint need not wait for four analyses
_PATIENCE_S = 600.0

Result = TypeVar("Result")


class Thinker:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(_AT_ONCE, "search")
        self._running: set[threading.Event] = set()

    def open(self) -> None:
        self._prepared = asyncio.get_running_loop().run_in_executor(self._pool, solver.prepare)

    def stop_all(self) -> None:
        for stop in self._running:
            stop.set()

    def close(self) -> None:
        self.stop_all()
        self._pool.shutdown(wait=False, cancel_futures=True)

    async def run(
        self, search: Callable[[threading.Event], Result], patience_s: float | None = None
    ) -> Result:
        """`search` gets an event, which is set as soon as this wait ends for any reason."""
        await asyncio.shield(self._prepared)
        if len(self._running) >= _AT_ONCE:
            raise Refusal(429, "Busy", f"the server works on {_AT_ONCE} questions at most")
        stop = threading.Event()
        self._running.add(stop)
        try:
            async with asyncio.timeout(patience_s or _PATIENCE_S):
                return await asyncio.get_running_loop().run_in_executor(self._pool, search, stop)
        except TimeoutError:
            raise TooHard from None
        except solver.Stopped:
            raise Refusal(503, "Stopping", "the server is stopping") from None
        finally:
            stop.set()
            self._running.remove(stop)


class TooHard(Refusal):
    def __init__(self) -> None:
        super().__init__(504, "TooHard", "the search has found no answer in time")


def position_of(moves: Any, cols: int, rows: int) -> Position:
    """Refuses a size that the search does not take."""
    if cols > limits.PANEL_COLS or rows > limits.PANEL_ROWS:
        size = f"{limits.PANEL_COLS} columns by {limits.PANEL_ROWS} rows"
        raise Refusal(422, "BadArgument", f"the search takes up to {size}")
    return Position(list(moves), cols, rows)


async def while_wanted(request: Request, work: Awaitable[Result]) -> Result:
    """The work's result. It is dropped as soon as the client leaves."""

    async def leaving() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    result, left = asyncio.ensure_future(work), asyncio.ensure_future(leaving())
    try:
        await asyncio.wait([result, left], return_when=asyncio.FIRST_COMPLETED)
        if not result.done():
            raise Refusal(499, "ClientLeft", "nobody is waiting for the answer")
        return result.result()
    finally:
        result.cancel()
        left.cancel()
