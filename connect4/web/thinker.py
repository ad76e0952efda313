"""Puts the server's questions to the solver, and stops those that nobody waits for."""

import asyncio
import itertools
import logging
import time
from collections.abc import AsyncGenerator, Callable
from typing import Any

from fastapi import Request

from connect4.analysis import Position
from connect4.web import solver_process
from connect4.web.errors import Refusal, TooHard
from connect4.web.solver_process import AT_ONCE

_PATIENCE_S = 600.0
_LOOK_S = 0.1

_ids = itertools.count()


class Thinker:
    def __init__(self) -> None:
        self.is_stopping = False
        self._at_work = 0
        solver_process.process()  # it loads while the board starts

    async def ask(self, request: Request, name: str, position: Position, **options: Any) -> Any:
        """The answer of that function of the solver. Raises Refusal."""
        steps = [step async for step in self.follow(request, name, position, **options)]
        return steps[-1]

    async def follow(
        self,
        request: Request,
        name: str,
        position: Position,
        patience_s: float | None = None,
        **options: Any,
    ) -> AsyncGenerator[Any]:
        """What the solver has so far, whenever that grows, and last its answer."""
        if self._at_work >= AT_ONCE:
            raise Refusal(429, "Busy", f"the server works on {AT_ONCE} questions at most")
        id, is_done = next(_ids), False
        self._at_work += 1
        try:
            await self._in_solver(request, solver_process.start, id, name, position, options)
            end_s = time.monotonic() + (patience_s or _PATIENCE_S)
            while not is_done:
                if time.monotonic() > end_s:
                    raise TooHard
                steps, is_done = await self._in_solver(request, solver_process.news, id)
                for step in steps:
                    yield step
        finally:
            self._at_work -= 1
            solver_process.submit(solver_process.drop, id)

    async def _in_solver(self, request: Request, function: Callable, *arguments: object) -> Any:
        """A call may have to wait there while the search is compiled."""
        call = asyncio.wrap_future(solver_process.submit(function, *arguments))
        try:
            while not call.done():
                if await request.is_disconnected():
                    raise Refusal(499, "ClientLeft", "nobody is waiting for the answer")
                if self.is_stopping:
                    raise Refusal(503, "Stopping", "the server is stopping")
                await asyncio.wait([call], timeout=_LOOK_S)
        finally:
            call.cancel()
        if error := call.exception():
            logging.getLogger("connect4").error("The solver failed", exc_info=error)
            raise Refusal(502, "SolverFault", f"the solver failed: {error!r}")
        return call.result()
