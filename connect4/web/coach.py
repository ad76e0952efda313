"""The REST routes of the coach: hints, undo, analysis and review."""

import asyncio
from collections.abc import Awaitable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request
from pydantic import Field

from connect4.web.api import PROBLEMS, Since
from connect4.web.errors import Refusal
from connect4.web.games import Games
from connect4.web.link import Link
from connect4.web.models import MAX_MOVE_STRING, Answer, Position, Record, Size, limits
from connect4.web.positions import grid_after
from connect4.web.reports import Reports

Result = Literal["win", "draw", "loss", "unknown"]


class Hint(Answer):
    column: int
    proven: bool = Field(description="Whether no other column does better")
    result: Result = Field(description="For the player to move")


class Analysis(Answer):
    result: Result = Field(description="For the player to move")
    best: int | None
    columns: list[Result | None] = Field(description="Null for a full column")


class Note(Answer):
    move: int = Field(description="From 1")
    why: str
    gave_up: Literal["win", "draw"] | None
    better: int | None
    line: list[str] = Field(description="The cells of the four that was overlooked")


class Review(Answer):
    notes: list[Note] = Field(description="The most instructive first")
    leaders: list[int | None] = Field(
        description="After 0, 1, ... moves: who wins with best play, 0 for a draw, null if unknown"
    )
    deciding: int | None = Field(description="The last move that changed the result")


def _grid(
    moves: Annotated[str, Query(max_length=MAX_MOVE_STRING, description="A move string")] = "",
    rows: Size = limits.PANEL_ROWS,
    cols: Size = limits.PANEL_COLS,
) -> Any:
    return grid_after(moves, rows, cols)


_Grid = Annotated[Any, Depends(_grid)]


def routes(link: Link, reports: Reports, games: Games) -> APIRouter:
    router = APIRouter(responses=PROBLEMS)

    @router.post("/game/{id:path}/undo")
    async def undo(id: str, since: Since = None) -> Record:
        """Take back the last move, or against the computer, the person's last move."""
        return Record.of(await games.undo(id, since), link.unsaved)

    @router.post("/game/{id:path}/hint")
    async def hint(request: Request, id: str, prove: bool = False) -> Hint:
        """The best guess within a second, or with `prove`, the answer once it is known."""
        await reports.game(id)
        return Hint(**await while_wanted(request, link.call_long("hint", id, prove)))

    @router.get("/position")
    async def get_position(grid: _Grid) -> Position:
        """The board after some moves."""
        return Position.of_grid(grid)

    @router.get("/analysis")
    async def analyse(request: Request, grid: _Grid) -> Analysis:
        """Each column's result with best play."""
        work = link.call_long("analyse", list(grid.moves), grid.rows, grid.cols)
        return Analysis(**await while_wanted(request, work))

    @router.get("/review")
    async def review(request: Request, grid: _Grid) -> Review:
        """The mistakes of a game, finished or not."""
        work = link.call_long("review", list(grid.moves), grid.rows, grid.cols)
        found = await while_wanted(request, work)
        for note in found["notes"]:
            note["line"] = [f"{cell // grid.cols}_{cell % grid.cols}" for cell in note["line"]]
        return Review(**found)

    return router


async def while_wanted(request: Request, work: Awaitable[Any]) -> Any:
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
