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
            await _in_solver(solver_process.start, id, name, position, options)
            end_s = time.monotonic() + (patience_s or _PATIENCE_S)
            while not is_done:
                await self._check_wanted(request, end_s)
                steps, is_done = await _in_solver(solver_process.news, id)
                for step in steps:
                    yield step
        finally:
            self._at_work -= 1
            solver_process.submit(solver_process.drop, id)

    async def _check_wanted(self, request: Request, end_s: float) -> None:
        if await request.is_disconnected():
            raise Refusal(499, "ClientLeft", "nobody is waiting for the answer")
        if self.is_stopping:
            raise Refusal(503, "Stopping", "the server is stopping")
        if time.monotonic() > end_s:
            raise TooHard


async def _in_solver(function: Callable[..., Any], *arguments: object) -> Any:
    try:
        return await asyncio.wrap_future(solver_process.submit(function, *arguments))
    except Exception as error:
        logging.getLogger("connect4").exception("The solver failed")
        raise Refusal(502, "SolverFault", f"the solver failed: {error!r}") from None
