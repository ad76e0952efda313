"""The REST routes of the puzzles, and of a player's progress."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path, Request
from pydantic import Field

from connect4.web.api import PROBLEMS
from connect4.web.coach import while_wanted
from connect4.web.link import Link
from connect4.web.models import Answer, Body, Column, Name, Position, limits
from connect4.web.positions import grid_after
from host_sim.runtime import load_pure

_Number = Annotated[int, Path(ge=1, le=load_pure("firmware.game.progress").PUZZLES)]


class Puzzle(Answer):
    position: Position
    discs: int = Field(description="The side to move wins with this many")
    solved: bool


class Attempt(Body):
    played: list[Column] = Field(
        min_length=1, max_length=41, description="Both sides' columns, ending with the person's"
    )


class Verdict(Answer):
    verdict: Literal["right", "wrong", "solved"]
    reply: int | None = Field(description="The defence, or the column that shows a move wrong")


class Puzzles(Answer):
    solved: int
    count: int
    next: int


class Progress(Answer):
    strength: int = Field(description="Of the level `auto` against this player, from 0 to 100")
    level: str = Field(description="The named level that is nearest to it")
    puzzles: Puzzles


def routes(link: Link) -> APIRouter:
    router = APIRouter(responses=PROBLEMS)

    @router.get("/puzzle/{number}")
    async def get_puzzle(number: _Number) -> Puzzle:
        """They count from 1, the easiest first."""
        puzzle = await link.call("get_puzzle", number - 1)
        grid = grid_after(puzzle["moves"], limits.PANEL_ROWS, limits.PANEL_COLS)
        return Puzzle(
            position=Position.of_grid(grid), discs=puzzle["discs"], solved=puzzle["solved"]
        )

    @router.post("/puzzle/{number}")
    async def answer_puzzle(request: Request, number: _Number, attempt: Attempt) -> Verdict:
        """Judge the last move of an attempt."""
        work = link.call_long("answer_puzzle", number - 1, attempt.played)
        return Verdict(**await while_wanted(request, work))

    @router.get("/progress")
    async def get_progress(name: Name | None = None) -> Progress:
        """Of a named player, or else of the knob's."""
        progress = await link.call("get_progress", name)
        progress["puzzles"]["next"] += 1
        return Progress(**progress)

    return router
