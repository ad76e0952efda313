"""The calls that need the search or the players' progress.

One that can take long is a generator: it yields the milliseconds to wait, and returns its result.
service/calls.py runs it, and may stop it and begin again. So it changes nothing before its end.
"""

from binascii import hexlify

from micropython import const

from firmware.game import errors, record
from firmware.game.errors import check_number, check_text, grid_after
from firmware.game.games import MAX_NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any

    from firmware.game.rules import Grid
    from firmware.states.state import Parts

    Work = Generator[int, None, Any]

_MAX_NODES = const(1_000_000)
_RESULTS = {1: "win", 0: "draw", -1: "loss", None: "unknown", 2: None}


class CoachCalls:
    def __init__(self, parts: "Parts") -> None:
        self._games = parts.games
        self._store = parts.store
        self._questions = parts.questions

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
        found = yield from self._questions.consult(
            self, lambda engine: engine.start_hint(moves, cols, rows), not prove
        )
        self._count_hint(game)
        outcome = found.outcome
        return {"column": found.column, "proven": outcome is not None, "result": _RESULTS[outcome]}

    def note_hint(self, id: str) -> None:
        """Count a hint that the host has worked out."""
        self._games.note_hint(self._games.find(id))

    def analyse(self, moves: list[int], rows: int = 6, cols: int = 7) -> "Work":
        grid = _grid(moves, rows, cols)
        if grid.over:
            raise errors.GameOver("after those moves the game is over")
        found = yield from self._questions.consult(
            self, lambda engine: engine.start_analysis(grid.moves, cols, rows, _MAX_NODES)
        )
        return {
            "result": _RESULTS[found.outcome],
            "best": None if found.source == "unproven" else found.column,
            "columns": [_RESULTS[outcome] for outcome in found.columns],
        }

    def review(self, moves: list[int], rows: int = 6, cols: int = 7) -> "Work":
        from firmware.coach.review import Review

        played = _grid(moves, rows, cols).moves
        review = Review(played, cols, rows)
        yield from review.run(self._questions, self)
        return {
            "notes": (
                dict(review.note(n) or {}, line=review.line(n)) for n in review.teaching_order()
            ),
            "leaders": [review.leader(n) for n in range(len(played) + 1)],
            "deciding": review.deciding_move(),
        }

    def get_puzzle(self, index: int) -> dict:
        moves, discs = _puzzle(index)
        solved = self._store.progress().has_solved(index)
        return {"moves": list(moves), "discs": discs, "solved": solved}

    def answer_puzzle(self, index: int, played: list[int]) -> "Work":
        """`played` has both sides' columns, and ends with the person's."""
        from firmware.coach.puzzles import judge

        moves, discs = _puzzle(index)
        if not isinstance(played, list) or len(played) not in range(1, 2 * discs, 2):
            raise errors.BadArgument(f"played must end with one of the player's {discs} discs")
        grid = _grid(list(moves) + played, 6, 7)
        verdict, reply = yield from judge(self._questions, self, grid, discs - len(played) // 2 - 1)
        if verdict == "solved":
            self._store.note_solved(index)
        return {"verdict": verdict, "reply": reply}

    def get_progress(self, name: str | None = None) -> dict:
        from firmware.game.progress import PUZZLES, nearest_level

        if name is not None:
            check_text("name", name, MAX_NAME)
        progress = self._store.progress()
        strength = progress.record(name)[0]
        solved, match = progress.solved_count(), progress.match
        return {
            "strength": strength,
            "level": nearest_level(strength),
            "puzzles": {
                "solved": solved,
                "count": PUZZLES,
                "next": progress.next_puzzle(),
                "marks": hexlify(bytes(progress.solved)).decode(),
            },
            "match": match and dict(zip("level cols rows computer yellow red".split(), match)),
        }

    def _count_hint(self, asked_about: record.Game) -> None:
        """By now the game may have been read again from the flash, or replaced at the knob."""
        try:
            game = self._games.find(asked_about.id)
        except errors.UnknownGame:
            return
        if game.slot == asked_about.slot:
            self._games.note_hint(game)


def _puzzle(index: int) -> tuple[bytes, int]:
    from firmware.coach import puzzles

    check_number("index", index, 0, puzzles.COUNT - 1)
    try:
        return puzzles.read(index)
    except ValueError as error:
        raise errors.UnknownGame(str(error))


def _grid(moves: list[int], rows: int, cols: int) -> "Grid":
    check_number("for the search, rows", rows, record.MIN_SIZE, record.PANEL_ROWS)
    check_number("for the search, cols", cols, record.MIN_SIZE, record.PANEL_COLS)
    return grid_after(moves, cols, rows)
