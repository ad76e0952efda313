"""The REST routes of the coach: hints, undo, analysis and review."""

import json
from collections.abc import AsyncIterator
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import StreamingResponse
from pydantic import Field

from connect4.web.api import PROBLEMS, Since
from connect4.web.errors import Refusal
from connect4.web.games import Games
from connect4.web.hints import Hints
from connect4.web.link import Link
from connect4.web.models import MAX_MOVE_STRING, Answer, Position, Record, Size, limits
from connect4.web.positions import grid_after
from connect4.web.thinker import Thinker, position_of, while_wanted

Result = Literal["win", "draw", "loss", "unknown"]
_PLIES = "Both sides' moves until the game ends, with this one. Null for a draw or an unknown"

# FastAPI would say that a route's refusals have the media type of its answer.
_JSON_PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {
        "description": problem["description"],
        "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}},
    }
    for status, problem in PROBLEMS.items()
}


class Hint(Answer):
    column: int
    proven: bool = Field(description="Whether no other column does better")
    result: Result = Field(description="For the player to move")
    plies: int | None = Field(description=_PLIES)


class Analysis(Answer):
    result: Result = Field(description="For the player to move")
    best: int | None
    columns: list[Result | None] = Field(description="Null for a full column")
    plies: list[int | None] = Field(description=_PLIES)
    line: list[int] = Field(description="Columns to the end: the winner hurries, the loser delays")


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
    judged: int = Field(description="For how many moves the result is known, before and after")

    @classmethod
    def of(cls, found: dict, cols: int) -> "Review":
        """From the solver's report, which may be of an unfinished review."""
        for note in found["notes"]:
            note["line"] = [f"{cell // cols}_{cell % cols}" for cell in note["line"]]
        return cls(**found)


class _JsonLines(StreamingResponse):
    media_type = "application/x-ndjson"


_Moves = Annotated[str, Query(max_length=MAX_MOVE_STRING, description="A move string")]


def _grid(
    moves: _Moves = "", rows: Size = limits.PANEL_ROWS, cols: Size = limits.PANEL_COLS
) -> Any:
    return grid_after(moves, rows, cols)


def _game(
    moves: _Moves = "", rows: Size = limits.PANEL_ROWS, cols: Size = limits.PANEL_COLS
) -> Any:
    return grid_after(moves, rows, cols, is_game=True)


_Grid = Annotated[Any, Depends(_grid)]
_Game = Annotated[Any, Depends(_game)]


def _unfinished(grid: _Grid) -> Any:
    position = position_of(grid.moves, grid.cols, grid.rows)
    if position.over:
        raise Refusal(409, "GameOver", "after those moves the game is over")
    return position


_Unfinished = Annotated[Any, Depends(_unfinished)]


def routes(link: Link, games: Games, hints: Hints, thinker: Thinker) -> APIRouter:
    router = APIRouter(responses=PROBLEMS)

    @router.post("/game/{id:path}/undo")
    async def undo(id: str, since: Since = None) -> Record:
        """Take back the last move, or against the computer, the person's last move."""
        return Record.of(await games.undo(id, since), link.unsaved)

    @router.post("/game/{id:path}/hint")
    async def hint(request: Request, id: str, prove: bool = False) -> Hint:
        """The best column. Without `prove`, a guess will do after some seconds."""
        return Hint(**await while_wanted(request, hints.give(id, prove)))

    @router.get("/position")
    async def get_position(grid: _Grid) -> Position:
        """The board after some moves."""
        return Position.of_grid(grid)

    @router.get("/hint")
    async def hint_at(request: Request, position: _Unfinished) -> Hint:
        """The best column after some moves. It counts in no game."""
        return Hint(**await while_wanted(request, thinker.ask("hint", position)))

    @router.get("/analysis")
    async def analyse(request: Request, position: _Unfinished) -> Analysis:
        """Each column's result with best play, and its distance."""
        return Analysis(**await while_wanted(request, thinker.ask("analyse", position)))

    @router.get("/review")
    async def review(request: Request, grid: _Game) -> Review:
        """The mistakes of a game, finished or not."""
        game = position_of(grid.moves, grid.cols, grid.rows)
        return Review.of(await while_wanted(request, thinker.ask("review", game)), game.cols)

    @router.get("/review/steps", response_class=_JsonLines, responses=_JSON_PROBLEMS)
    async def review_in_steps(request: Request, grid: _Game) -> _JsonLines:
        """A line of JSON for the review so far. The last is the whole review, or a refusal."""
        steps = thinker.follow(request, "review", position_of(grid.moves, grid.cols, grid.rows))
        first = await anext(steps)  # a refusal up to here has its own status

        def line(step: dict) -> str:
            return Review.of(step, grid.cols).model_dump_json(by_alias=True) + "\n"

        async def lines() -> AsyncIterator[str]:
            yield line(first)
            try:
                async for step in steps:
                    yield line(step)
            except Refusal as refusal:
                yield json.dumps({"error": refusal.name, "detail": refusal.detail}) + "\n"

        return _JsonLines(lines())

    return router
