"""The REST routes of the puzzles, and of a player's progress."""

from functools import cache
from typing import Annotated, Literal

from fastapi import APIRouter, Path, Request
from pydantic import Field

from connect4 import puzzles
from connect4.web.api import PROBLEMS
from connect4.web.errors import Refusal
from connect4.web.link import Link
from connect4.web.models import PUZZLES, Answer, Body, Colour, Column, Name, Position, limits
from connect4.web.positions import grid_after
from connect4.web.thinker import Thinker, position_of, while_wanted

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


class Progress(Answer):
    strength: int = Field(description="Of the level `auto` against this player, from 0 to 100")
    level: str = Field(description="The named level that is nearest to it")
    puzzles: Puzzles
    match: Match | None = Field(default=None, description="The knob's, once it has a result")


def routes(link: Link, thinker: Thinker) -> APIRouter:
    router = APIRouter(responses=PROBLEMS)

    async def read(number: int) -> dict:
        """The board's puzzle. The first release has none, so it gets this program's."""
        link.require_board()
        if link.version:
            return await link.call("get_puzzle", number - 1)
        moves, discs = _own_puzzles()[number - 1]
        return {"moves": list(moves), "discs": discs, "solved": False}

    async def solved_numbers() -> set[int]:
        link.require_board()
        if not link.version:
            return set()
        kept = (await link.call("get_progress", None))["puzzles"]
        if "marks" in kept:
            bits = int.from_bytes(bytes.fromhex(kept["marks"]), "little")
            return {index + 1 for index in range(PUZZLES) if bits >> index & 1}
        # Firmware 1.1.0 tells only how many there are.
        solved: set[int] = set()
        for number in range(1, PUZZLES + 1):
            if len(solved) < kept["solved"] and (await read(number))["solved"]:
                solved.add(number)
        return solved

    @router.get("/puzzle")
    async def list_puzzles() -> list[Listed]:
        """All of them, the easiest first."""
        solved = await solved_numbers()
        return [
            Listed(number=number, discs=discs, solved=number in solved)
            for number, (_, discs) in enumerate(_own_puzzles(), 1)
        ]

    @router.get("/puzzle/{number}")
    async def get_puzzle(number: _Number) -> Puzzle:
        """They count from 1, the easiest first."""
        puzzle = await read(number)
        position = Position.of_grid(grid_after(puzzle["moves"], **_SIZE))
        return Puzzle(position=position, discs=puzzle["discs"], solved=puzzle["solved"])

    @router.post("/puzzle/{number}")
    async def answer_puzzle(request: Request, number: _Number, attempt: Attempt) -> Verdict:
        """Judge the last move of an attempt."""
        puzzle, played = await read(number), attempt.played
        discs = puzzle["discs"]
        if len(played) not in range(1, 2 * discs, 2):
            why = f"played must end with one of the player's {discs} discs"
            raise Refusal(422, "BadArgument", why)
        try:
            position = position_of(puzzle["moves"] + played, **_SIZE)
        except ValueError as error:
            raise Refusal(422, "BadArgument", str(error)) from None
        left = discs - len(played) // 2 - 1
        work = thinker.ask("judge_puzzle", position, discs_left=left)
        verdict, reply = await while_wanted(request, work)
        if verdict == "solved" and link.version:
            await link.call_long("answer_puzzle", number - 1, played)  # it notes that, unsearched
        return Verdict.model_validate({"verdict": verdict, "reply": reply})

    @router.get("/progress")
    async def get_progress(name: Name | None = None) -> Progress:
        """Of a named player, or else of the knob's."""
        progress = await link.call("get_progress", name)
        progress["puzzles"]["next"] += 1
        return Progress(**progress)

    return router


@cache
def _own_puzzles() -> list[puzzles.Puzzle]:
    return puzzles.read_all()
