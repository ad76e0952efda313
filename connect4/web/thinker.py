"""Puts the server's questions to the solver, and stops those that nobody waits for."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, TypeVar

from fastapi import Request

from connect4.analysis import Position
from connect4.engine import solver
from connect4.web import solver_process
from connect4.web.errors import Refusal
from connect4.web.models import limits
from connect4.web.solver_process import AT_ONCE, SolverFailed

_PATIENCE_S = 600.0

Result = TypeVar("Result")


class Thinker:
    def __init__(self) -> None:
        self._stops: set[Callable[[], None]] = set()
        solver_process.shared()  # it loads while the board starts

    def stop_all(self) -> None:
        for stop in self._stops:
            stop()

    async def ask(
        self, name: str, position: Position, patience_s: float | None = None, **options: object
    ) -> Any:
        """The answer of that function of the solver. Raises Refusal."""
        try:
            process = solver_process.shared()
            await asyncio.wrap_future(process.prepared)
            async with asyncio.timeout(patience_s or _PATIENCE_S):
                return await self._answer(process, name, position, options)
        except TimeoutError:
            raise TooHard from None
        except solver.Stopped:
            raise Refusal(503, "Stopping", "the server is stopping") from None
        except SolverFailed as error:
            raise Refusal(502, "SolverFault", f"the solver failed: {error}") from None

    async def follow(self, request: Request, name: str, position: Position) -> AsyncIterator[Any]:
        """What the solver has so far, whenever that grows, and last its answer."""
        loop = asyncio.get_running_loop()
        steps: asyncio.Queue[Any] = asyncio.Queue()

        def on_progress(step: object) -> None:
            with contextlib.suppress(RuntimeError):  # the server has ended
                loop.call_soon_threadsafe(steps.put_nowait, step)

        work = while_wanted(request, self.ask(name, position, on_progress=on_progress))
        answer = asyncio.ensure_future(work)
        answer.add_done_callback(lambda _: steps.put_nowait(None))
        try:
            while step := await steps.get():
                yield step
            yield answer.result()
        finally:
            answer.cancel()

    async def _answer(
        self, process: solver_process.SolverProcess, name: str, position: Position, options: dict
    ) -> Any:
        if len(self._stops) >= AT_ONCE:
            raise Refusal(429, "Busy", f"the server works on {AT_ONCE} questions at most")
        id, answer = process.ask(name, position, **options)
        self._stops.add(stop := lambda: process.stop(id))
        try:
            return await asyncio.wrap_future(answer)
        finally:
            self._stops.remove(stop)
            stop()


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
