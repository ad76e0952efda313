"""Every call that a person or a program can make, beside those of the games and of a host.

One that can take long is a generator: it yields the milliseconds to wait, and returns its result.
jobs.py runs it. Several can run at once, so each gives its questions an owner of their own.
"""

import asyncio
from binascii import hexlify

from micropython import const

from firmware.coach import puzzles
from firmware.coach.review import Review
from firmware.console.host import Host
from firmware.console.jobs import Jobs
from firmware.game import errors, record
from firmware.game.errors import check_number, check_text, grid_after
from firmware.game.games import MAX_NAME
from firmware.game.progress import PUZZLES, nearest_level

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.coach.replies import Replies
    from firmware.console.jobs import Work
    from firmware.game.rules import Grid
    from firmware.screens.screen import Parts
    from firmware.screens.ui import Ui
    from firmware.system.supervisor import Supervisor

_MAX_NODES = const(1_000_000)
_RESULTS = {1: "win", 0: "draw", -1: "loss", None: "unknown", 2: None}
_MATCH_FIELDS = ("level", "cols", "rows", "computer", "yellow", "red")


class Calls:
    """The one way into the firmware. Typed commands and JSON-RPC are thin layers over this."""

    def __init__(
        self, parts: "Parts", ui: "Ui", replies: "Replies", supervisor: "Supervisor"
    ) -> None:
        self.parts = parts
        self.ui = ui
        self.supervisor = supervisor
        self.games = parts.games
        self.host = Host(parts, ui)
        self.jobs = Jobs()
        self._store = parts.store
        self._questions = parts.questions
        self._replies = replies

    async def begin(self) -> None:
        """Comes before each call."""
        await self.settle()
        self._replies.attend()

    async def settle(self) -> None:
        """Let the games finish what was put off, so that no call has to do it all at once."""
        while self.games.work():
            await asyncio.sleep_ms(0)

    def cancel(self, id: object) -> None:
        """Give up the caller's long call with that id, if it is still running."""
        self.jobs.cancel((self.host.caller, str(id)))

    def list_games(self, page: int = 0, which: str = "all") -> dict:
        """As that of `Games`, but each summary is made only when it is reached."""
        listing = self.games.page(page, which)
        listing["games"] = (game.summary() for game in listing["games"])
        return listing

    def get_settings(self) -> dict:
        settings, panel = self.parts.settings, self.parts.panel
        return {
            "values": settings.values,
            "problems": settings.problems + panel.problems,
            "max_brightness": panel.max_brightness,
            "has_bot": self._store.has_bot(),
        }

    def set_settings(self, changes: dict) -> bool:
        """All or none. Says whether they reached the flash."""
        if not isinstance(changes, dict):
            raise errors.BadArgument("changes must be an object")
        settings = self.parts.settings
        try:
            changes = settings.checked(changes)
        except ValueError as error:
            raise errors.BadArgument(str(error))
        settings.put(changes)
        return settings.save()

    def hint(self, id: str, prove: bool = False) -> "Work":
        """Without `prove`, the best guess will do after a second."""
        game = self.games.find(id)
        if game.over:
            raise errors.GameOver("the game is over")
        if game.computers_turn or not game.turn:
            raise errors.OutOfTurn("it is not a person's turn")
        if type(prove) is not bool:
            raise errors.BadArgument("prove must be true or false")
        moves, cols, rows = game.moves, game.cols, game.rows
        _grid([], rows, cols)
        found = yield from self._questions.consult(
            object(), lambda engine: engine.start_hint(moves, cols, rows), not prove
        )
        self._count_hint(game)
        outcome = found.outcome
        return {"column": found.column, "proven": outcome is not None, "result": _RESULTS[outcome]}

    def note_hint(self, id: str) -> None:
        """Count a hint that the host has worked out."""
        self.games.note_hint(self.games.find(id))

    def analyse(self, moves: list[int], rows: int = 6, cols: int = 7) -> "Work":
        grid = _grid(moves, rows, cols)
        if grid.over:
            raise errors.GameOver("after those moves the game is over")
        found = yield from self._questions.consult(
            object(), lambda engine: engine.start_analysis(grid.moves, cols, rows, _MAX_NODES)
        )
        return {
            "result": _RESULTS[found.outcome],
            "best": None if found.source == "unproven" else found.column,
            "columns": [_RESULTS[outcome] for outcome in found.columns],
        }

    def review(self, moves: list[int], rows: int = 6, cols: int = 7) -> "Work":
        played = _grid(moves, rows, cols).moves
        review = Review(played, cols, rows)
        yield from review.run(self._questions, review)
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
        moves, discs = _puzzle(index)
        if not isinstance(played, list) or len(played) not in range(1, 2 * discs, 2):
            raise errors.BadArgument(f"played must end with one of the player's {discs} discs")
        grid = _grid(list(moves) + played, 6, 7)
        left = discs - len(played) // 2 - 1
        verdict, reply = yield from puzzles.judge(self._questions, object(), grid, left)
        if verdict == "solved":
            self._store.note_solved(index)
        return {"verdict": verdict, "reply": reply}

    def get_progress(self, name: str | None = None) -> dict:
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
            "match": match and dict(zip(_MATCH_FIELDS, match)),
        }

    def _count_hint(self, asked_about: record.Game) -> None:
        """By now the game may have been read again from the flash, or replaced at the knob."""
        try:
            game = self.games.find(asked_about.id)
        except errors.UnknownGame:
            return
        if game.slot == asked_about.slot:
            self.games.note_hint(game)


def _puzzle(index: int) -> tuple[bytes, int]:
    check_number("index", index, 0, puzzles.COUNT - 1)
    return puzzles.read(index)


def _grid(moves: list[int], rows: int, cols: int) -> "Grid":
    check_number("for the search, rows", rows, record.MIN_SIZE, record.PANEL_ROWS)
    check_number("for the search, cols", cols, record.MIN_SIZE, record.PANEL_COLS)
    return grid_after(moves, cols, rows)
