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
from firmware.game.errors import check_choice, check_number, check_text, grid_after
from firmware.game.games import MAX_NAME, two_names
from firmware.game.player import PUZZLES, nearest_level
from firmware.game.progress import MATCH_FIELDS
from firmware.game.rules import Grid, number_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.coach.replies import Replies
    from firmware.console.jobs import Work
    from firmware.game.player import Player
    from firmware.screens.screen import Parts
    from firmware.screens.ui import Ui
    from firmware.system.supervisor import Supervisor

_MAX_NODES = const(1_000_000)
_RESULTS = {1: "win", 0: "draw", -1: "loss", None: "unknown", 2: None}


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

    def host_game(
        self, names: list[str], player: int, moves: list[int], rows: int = 6, cols: int = 7
    ) -> dict:
        """Start a game at the knob, in which the caller moves for that player."""
        check_number("player", player, 1, 2)
        game = _hosts_game(record.KNOB, names, moves, rows, cols)
        if game.over:
            raise errors.BadArgument("after those moves the game is over")
        self.games.seat_host(game, player)
        self.ui.call_up("start", game)
        return game.state()

    def show_game(self, names: list[str], moves: list[int], rows: int = 6, cols: int = 7) -> None:
        self.ui.call_up("show", _hosts_game("", names, moves, rows, cols))

    def hint(self, id: str, prove: bool = False) -> "Work":
        """Without `prove`, the best guess will do after a second."""
        game = self.games.find(id)
        if game.over:
            raise errors.GameOver("the game is over")
        if game.computers_turn or not game.turn:
            raise errors.OutOfTurn("it is not a person's turn")
        if type(prove) is not bool:
            raise errors.BadArgument("prove must be true or false")
        _check_size(game.rows, game.cols)
        grid = game.grid()
        found = yield from self._questions.consult(
            object(), lambda engine: engine.start_advice(grid), not prove
        )
        self._count_hint(game)
        column, outcome = number_of(found.column), found.outcome
        return {"column": column, "proven": outcome is not None, "result": _RESULTS[outcome]}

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

    def get_puzzle(self, index: int, name: str | None = None) -> dict:
        moves, discs = _puzzle(index)
        solved = self._solver(name).has_solved(index)
        return {"moves": list(moves), "discs": discs, "solved": solved}

    def answer_puzzle(self, index: int, played: list[int], name: str | None = None) -> "Work":
        """`played` has both sides' columns, and ends with the person's."""
        player = self._solver(name)
        moves, discs = _puzzle(index)
        if not isinstance(played, list) or len(played) not in range(1, 2 * discs, 2):
            raise errors.BadArgument(f"played must end with one of the player's {discs} discs")
        grid = _grid(list(moves) + played, 6, 7)
        left = discs - len(played) // 2 - 1
        verdict, reply = yield from puzzles.judge(self._questions, object(), grid, left)
        if verdict == "wrong":
            player.stumbled_in = index
        elif verdict == "solved":
            player.note_solved(index)
            self._store.save_progress()
        return {"verdict": verdict, "reply": reply}

    def note_stumble(self, index: int, name: str | None = None) -> None:
        """Count a wrong move that the host has judged, or a hint that it has given."""
        _puzzle(index)
        self._solver(name).stumbled_in = index

    def get_progress(self, name: str | None = None) -> dict:
        progress, player = self._store.progress(), self._solver(name)
        strength = (player.record if name is None else progress.record(name))[0]
        return {
            "strength": strength,
            "level": nearest_level(strength),
            "puzzles": {
                "solved": player.solved_count(),
                "count": PUZZLES,
                "next": player.next_puzzle(),
                "marks": hexlify(bytes(player.solved)).decode(),
            },
            "match": progress.match and dict(zip(MATCH_FIELDS, progress.match)),
        }

    def get_players(self) -> list[dict]:
        progress = self._store.progress()
        return [
            {
                "creature": player.creature,
                "name": player.name,
                "at_knob": player.creature == progress.creature,
                "strength": player.record[0],
                "games": player.games,
                "streak": player.streak,
                "cups": player.levels_beaten(),
                "puzzles": player.solved_count(),
            }
            for player in progress.players()
        ]

    def name_player(self, creature: str, name: str | None) -> list[dict]:
        check_choice("creature", creature, record.CREATURES)
        progress = self._store.progress()
        if name is not None:
            check_text("name", name, MAX_NAME)
            if not name.strip():
                raise errors.BadArgument("name must be more than spaces")
            namesake = progress.named(name)
            if namesake and namesake.creature != creature:
                raise errors.BadArgument(f"the {namesake.creature} has that name")
        progress.rename(creature, name)
        self._store.save_progress()
        return self.get_players()

    def remove_player(self, creature: str) -> list[dict]:
        check_choice("creature", creature, record.CREATURES)
        self._store.progress().remove(creature)
        self._store.save_progress()
        return self.get_players()

    def _solver(self, name: str | None) -> "Player":
        """Whose puzzles they are. A guest has those of whoever is at the knob."""
        progress = self._store.progress()
        if name is None:
            return progress.player()
        check_text("name", name, MAX_NAME)
        return progress.named(name) or progress.player()

    def _count_hint(self, asked_about: record.Game) -> None:
        """By now the game may have been read again from the flash, or replaced at the knob."""
        try:
            game = self.games.find(asked_about.id)
        except errors.UnknownGame:
            return
        if game.slot == asked_about.slot:
            self.games.note_hint(game)


def _hosts_game(id: str, names: list[str], moves: list[int], rows: int, cols: int) -> record.Game:
    for name in two_names(names):
        check_text("name", name, MAX_NAME)
    grid, game = _grid(moves, rows, cols), record.Game(id, names, "yellow", cols, rows)
    game.moves, game.given, game.winner = grid.moves, len(grid.moves), grid.winner
    if grid.over:
        game.status = record.WON if grid.winner else record.DRAW
    return game


def _puzzle(index: int) -> tuple[bytes, int]:
    errors.check_solved("a puzzle", Grid)
    check_number("index", index, 0, puzzles.COUNT - 1)
    return puzzles.read(index)


def _grid(moves: list[int], rows: int, cols: int) -> Grid:
    errors.check_solved("the solver", Grid)
    _check_size(rows, cols)
    return grid_after(moves, cols, rows)


def _check_size(rows: int, cols: int) -> None:
    check_number("for the search, rows", rows, record.MIN_SIZE, record.PANEL_ROWS)
    check_number("for the search, cols", cols, record.MIN_SIZE, record.PANEL_COLS)
