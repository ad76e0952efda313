"""The REST routes of the puzzles, and of a player's progress."""

from typing import Annotated, Literal

from fastapi import Depends, FastAPI, Path, Query, Request
from pydantic import Field

from connect4 import puzzles
from connect4.web import names
from connect4.web.errors import Refusal
from connect4.web.link import Link
from connect4.web.models import PUZZLES, Answer, Body, Colour, Column, Name, Position, limits
from connect4.web.positions import for_search, grid_after
from connect4.web.thinker import Thinker

_Number = Annotated[int, Path(ge=1, le=PUZZLES)]
_SIZE = {"cols": limits.PANEL_COLS, "rows": limits.PANEL_ROWS}


class Puzzle(Answer):
    position: Position
    discs: int = Field(description="The side to move wins with this many")
    solved: bool


class Listed(Answer):
    number: int
    discs: int
    solved: bool


class Attempt(Body):
    played: list[Column] = Field(
        min_length=1, max_length=41, description="Both sides' columns, ending with the person's"
    )
    helped: bool = Field(False, description="After a hint, a solution brings no harder puzzles")


class Verdict(Answer):
    verdict: Literal["right", "wrong", "solved"]
    reply: int | None = Field(description="The defence, or the column that shows a move wrong")


class Puzzles(Answer):
    solved: int
    count: int
    next: int


class Match(Answer):
    level: str | None
    cols: int
    rows: int
    computer: Colour | None
    yellow: int = Field(description="That colour's wins")
    red: int
    rules: str
    creatures: list[str | None] = Field(description="Yellow's and red's")


class Progress(Answer):
    strength: int = Field(description="Of the level `auto` against this player, from 0 to 100")
    level: str = Field(description="The named level that is nearest to it")
    puzzles: Puzzles
    match: Match | None = Field(description="The knob's, once it has a result")


def add_to(app: FastAPI, link: Link, thinker: Thinker) -> None:
    async def player(
        name: Annotated[Name | None, Query(description="Else whoever is at the knob")] = None,
    ) -> str | None:
        return name and await names.for_board(link, name)

    asked_for = Depends(player)

    @app.get("/puzzle")
    async def list_puzzles(whose: str | None = asked_for) -> list[Listed]:
        """All of them, the easiest first."""
        progress = await link.call("get_progress", whose)
        marks = int.from_bytes(bytes.fromhex(progress["puzzles"]["marks"]), "little")
        return [
            Listed(number=index + 1, discs=discs, solved=bool(marks >> index & 1))
            for index, (_, discs) in enumerate(puzzles.read_all())
        ]

    @app.get("/puzzle/{number}")
    async def get_puzzle(number: _Number, whose: str | None = asked_for) -> Puzzle:
        """They count from 1, the easiest first."""
        puzzle = await link.call("get_puzzle", number - 1, whose)
        position = Position.of_grid(grid_after(puzzle["moves"], **_SIZE))
        return Puzzle(position=position, discs=puzzle["discs"], solved=puzzle["solved"])

    @app.post("/puzzle/{number}")
    async def answer_puzzle(
        request: Request, number: _Number, attempt: Attempt, whose: str | None = asked_for
    ) -> Verdict:
        """Judge the last move of an attempt. The board notes a solved puzzle."""
        puzzle, played = await link.call("get_puzzle", number - 1), attempt.played
        discs = puzzle["discs"]
        if len(played) not in range(1, 2 * discs, 2):
            why = f"played must end with one of the player's {discs} discs"
            raise Refusal(422, "BadArgument", why)
        position = for_search(puzzle["moves"] + played, **_SIZE)
        left = discs - len(played) // 2 - 1
        verdict, reply = await thinker.ask(request, "judge_puzzle", position, discs_left=left)
        if verdict == "wrong" or attempt.helped:
            await link.call("note_stumble", number - 1, whose)
        if verdict == "solved":
            await link.call("answer_puzzle", number - 1, played, whose)  # which needs no search
        return Verdict.model_validate({"verdict": verdict, "reply": reply})

    @app.get("/progress")
    async def get_progress(whose: str | None = asked_for) -> Progress:
        """Of a named player, or else of the knob's."""
        progress = await link.call("get_progress", whose)
        progress["puzzles"]["next"] += 1
        return Progress(**progress)
