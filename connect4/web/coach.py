"""The REST routes of the coach: hints, analysis and review."""

import contextlib
from collections.abc import AsyncIterator
from typing import Annotated, Any, Literal

from fastapi import Depends, FastAPI, Query, Request
from fastapi.responses import StreamingResponse
from pydantic import Field

from connect4.web.errors import Refusal
from connect4.web.hints import Hints
from connect4.web.models import (
    JSON_LINES,
    MAX_MOVE_STRING,
    NDJSON,
    Answer,
    Position,
    Rules,
    Size,
    limits,
)
from connect4.web.positions import CLASSIC, check_solved, for_search, grid_after
from connect4.web.thinker import Thinker

Result = Literal["win", "draw", "loss", "unknown"]
_PLIES = "Both sides' moves until the game ends, with this one. Null for a draw or an unknown"


class Hint(Answer):
    column: int = Field(description="Or another move, as in a record's `moves`")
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
    why: str = Field(description="As in `connect4 review`")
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


_Moves = Annotated[str, Query(max_length=MAX_MOVE_STRING, description="A move string")]


def _grid(
    moves: _Moves = "",
    rows: Size = limits.PANEL_ROWS,
    cols: Size = limits.PANEL_COLS,
    rules: Rules = CLASSIC,
) -> Any:
    return grid_after(moves, rows, cols, rules)


def _game(
    moves: _Moves = "",
    rows: Size = limits.PANEL_ROWS,
    cols: Size = limits.PANEL_COLS,
    rules: Rules = CLASSIC,
) -> Any:
    check_solved(rules)
    return for_search(grid_after(moves, rows, cols, is_game=True).moves, cols, rows)


_Grid = Annotated[Any, Depends(_grid)]
_Game = Annotated[Any, Depends(_game)]


def _unfinished(grid: _Grid) -> Any:
    check_solved(grid.NAME)
    position = for_search(grid.moves, grid.cols, grid.rows)
    if position.over:
        raise Refusal(409, "GameOver", "after those moves the game is over")
    return position


_Unfinished = Annotated[Any, Depends(_unfinished)]


def add_to(app: FastAPI, hints: Hints, thinker: Thinker) -> None:
    @app.post("/game/{id:path}/hint")
    async def hint(request: Request, id: str, prove: bool = False) -> Hint:
        """The best column. Without `prove`, a guess will do after some seconds.

        Under other rules than the classic ones it is always a guess.
        """
        return Hint(**await hints.give(request, id, prove))

    @app.get("/position")
    async def get_position(grid: _Grid) -> Position:
        """The board after some moves."""
        return Position.of_grid(grid)

    @app.get("/hint")
    async def hint_at(request: Request, position: _Unfinished) -> Hint:
        """The best column after some moves. It counts in no game."""
        return Hint(**await thinker.ask(request, "hint", position))

    @app.get("/analysis")
    async def analyse(request: Request, position: _Unfinished) -> Analysis:
        """Each column's result with best play, and its distance."""
        return Analysis(**await thinker.ask(request, "analyse", position))

    @app.get("/review")
    async def review(request: Request, game: _Game) -> Review:
        """The mistakes of a game, finished or not. A drawn board is refused: it has no order."""
        return Review.of(await thinker.ask(request, "review", game), game.cols)

    async def review_lines(request: Request, game: _Game) -> AsyncIterator[Any]:
        """A dependency, so that the search is dropped however the answer ends."""
        async with contextlib.aclosing(thinker.follow(request, "review", game)) as steps:
            first = await anext(steps)  # a refusal up to here has its own status
            yield _lines(first, steps, game.cols)

    @app.get("/review/steps", response_class=StreamingResponse, responses=JSON_LINES)
    async def review_in_steps(lines: Annotated[Any, Depends(review_lines)]) -> StreamingResponse:
        """A line of JSON for the review so far. The last is the whole review, or a refusal."""
        return StreamingResponse(lines, media_type=NDJSON)


async def _lines(first: dict, later: AsyncIterator[dict], cols: int) -> AsyncIterator[str]:
    yield Review.of(first, cols).model_dump_json(by_alias=True) + "\n"
    try:
        async for step in later:
            yield Review.of(step, cols).model_dump_json(by_alias=True) + "\n"
    except Refusal as refusal:
        yield refusal.as_json() + "\n"
