"""The calls that need the search or the players' progress. Loaded on demand.

One that can take long is a generator: it yields the milliseconds to wait, and returns its result.
`start` runs such a call beside all others.
"""

import asyncio

from micropython import const

from firmware.game import errors, record
from firmware.game.checks import check_number, check_text, grid_after
from firmware.game.games import MAX_NAME
from firmware.system import loader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable, Generator
    from typing import Any

    from firmware.game.rules import Grid
    from firmware.states.ui import Ui

    Work = Generator[int, None, Any]

_MAX_JOBS = const(4)
_MAX_NODES = const(1_000_000)
_RESULTS = {1: "win", 0: "draw", -1: "loss", None: "unknown", 2: None}


class CoachCalls:
    def __init__(self, ui: "Ui", jobs: "dict[object, CoachCalls]") -> None:
        self._games = ui.games
        self._coach = ui.coach
        self._jobs = jobs
        self._modules = {}  # so that jobs share them, even after the loader has dropped them

    def start(
        self,
        key: object,
        work: "Work",
        deliver: "Callable[[Any], Awaitable[None]]",
        refuse: "Callable[[Exception], None]",
    ) -> None:
        """Taking `key` out of the jobs cancels this one."""
        if len(self._jobs) >= _MAX_JOBS or key in self._jobs:
            raise errors.Busy(f"the board works on {_MAX_JOBS} questions at most, each with its id")
        self._jobs[key] = self
        try:
            asyncio.create_task(self._run(key, work, deliver, refuse))
        except MemoryError:
            del self._jobs[key]
            raise

    def hint(self, id: str, prove: bool = False) -> "Work":
        """Without `prove`, the best guess will do after a second."""
        game = self._games.find(id)
        if game.over:
            raise errors.GameOver("the game is over")
        if game.computers_turn or not game.turn:
            raise errors.OutOfTurn("it is not a person's turn")
        if type(prove) is not bool:
            raise errors.BadArgument("prove must be true or false")
        moves, cols, rows = game.moves, game.cols, game.rows
        _grid([], rows, cols)
        self._games.note_hint(game)
        found = yield from self._coach.consult(
            object(), lambda engine: engine.start_hint(moves, cols, rows), not prove
        )
        outcome = found.outcome
        return {"column": found.column, "proven": outcome is not None, "result": _RESULTS[outcome]}

    def analyse(self, moves: list[int], rows: int = 6, cols: int = 7) -> "Work":
        grid = _grid(moves, rows, cols)
        if grid.over:
            raise errors.GameOver("after those moves the game is over")
        found = yield from self._coach.consult(
            object(), lambda engine: engine.start_analysis(grid.moves, cols, rows, _MAX_NODES)
        )
        return {
            "result": _RESULTS[found.outcome],
            "best": None if found.source == "unproven" else found.column,
            "columns": [_RESULTS[outcome] for outcome in found.columns],
        }

    def review(self, moves: list[int], rows: int = 6, cols: int = 7) -> "Work":
        played = _grid(moves, rows, cols).moves
        review = self._load("coach.review").Review(played, cols, rows)
        yield from review.run(self._coach, object())
        return {
            "notes": (dict(review.note(n), line=review.line(n)) for n in review.teaching_order()),
            "leaders": [review.leader(n) for n in range(len(played) + 1)],
            "deciding": review.deciding_move(),
        }

    def get_puzzle(self, index: int) -> dict:
        moves, discs = self._puzzle(index)
        solved = self._games.progress().has_solved(index)
        return {"moves": list(moves), "discs": discs, "solved": solved}

    def answer_puzzle(self, index: int, played: list[int]) -> "Work":
        """`played` has both sides' columns, and ends with the person's."""
        moves, discs = self._puzzle(index)
        if not isinstance(played, list) or len(played) not in range(1, 2 * discs, 2):
            raise errors.BadArgument(f"played must end with one of the player's {discs} discs")
        grid = _grid(list(moves) + played, 6, 7)
        judge = self._load("coach.puzzles").judge
        verdict, reply = yield from judge(self._coach, object(), grid, discs - len(played) // 2 - 1)
        if verdict == "solved":
            self._games.note_solved(index)
        return {"verdict": verdict, "reply": reply}

    def get_progress(self, name: str | None = None) -> dict:
        if name is not None:
            check_text("name", name, MAX_NAME)
        progress = self._games.progress()
        strength, count = progress.record(name)[0], self._load("game.progress").PUZZLES
        solved = sum(bin(byte).count("1") for byte in progress.solved)
        return {
            "strength": strength,
            "level": self._load("game.strength").nearest_level(strength),
            "puzzles": {"solved": solved, "count": count, "next": progress.next_puzzle()},
        }

    def _puzzle(self, index: int) -> tuple[bytes, int]:
        check_number("index", index, 0, self._load("game.progress").PUZZLES - 1)
        try:
            return self._load("coach.puzzles").read(index)
        except ValueError as error:
            raise errors.UnknownGame(str(error))

    def _load(self, name: str) -> "Any":
        module = self._modules[name] = self._modules.get(name) or loader.load(name)
        return module

    async def _run(
        self,
        key: object,
        work: "Work",
        deliver: "Callable[[Any], Awaitable[None]]",
        refuse: "Callable[[Exception], None]",
    ) -> None:
        try:
            while key in self._jobs:
                await asyncio.sleep_ms(next(work))
            work.close()
            raise errors.Cancelled("the call was cancelled")
        except StopIteration as stop:
            result = stop.value
        except Exception as error:
            result = error
        while True:
            try:
                refuse(result) if isinstance(result, Exception) else await deliver(result)
                break
            except MemoryError as error:
                result = error
                await asyncio.sleep_ms(50)
        self._jobs.pop(key, None)


def _grid(moves: list[int], rows: int, cols: int) -> "Grid":
    check_number("for the search, rows", rows, record.MIN_SIZE, record.PANEL_ROWS)
    check_number("for the search, cols", cols, record.MIN_SIZE, record.PANEL_COLS)
    return grid_after(moves, cols, rows)
