"""The game API. Every move, whoever makes it, goes through `Games.play`."""

from firmware.ai import LEVELS
from firmware.game import errors, record
from firmware.game.record import Game
from firmware.game.text import is_valid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from firmware.game.memory import MemoryStore
    from firmware.storage.store import FlashStore

KNOB = "knob"
MAX_ACTIVE = 32
MAX_ID = 40
MAX_NAME = 32
PAGE_SIZE = 10
TIME_OUT_S = 24 * 60 * 60


class Games:
    def __init__(self, store: "FlashStore | MemoryStore | None" = None) -> None:
        if store is None:
            from firmware.game.memory import MemoryStore

            store = MemoryStore()
        self._store = store
        # Each is called with the game and a word for the change, once that is saved.
        self.listeners: list[Callable[[Game, str], None]] = []
        self.calendar: Callable[[], int] | None = None
        self.active = store.load()
        # The knob's new game, until a person's disc makes it replace the unfinished one.
        self._offered: Game | None = None
        self._retire_replaced()

    def create_game(self, id: str, name: str, colour: str, rows: int = 6, cols: int = 7) -> dict:
        """Start a game that waits for its second player."""
        check_text("id", id, MAX_ID)
        check_text("name", name, MAX_NAME)
        _check_choice("colour", colour, record.COLOURS)
        _check_number("rows", rows, record.MIN_SIZE, record.MAX_SIZE)
        _check_number("cols", cols, record.MIN_SIZE, record.MAX_SIZE)
        if id == KNOB or self._lookup(id):
            raise errors.IdTaken("that id is taken")
        if sum(game.id != KNOB for game in self.active) >= MAX_ACTIVE:
            raise errors.TooManyGames(f"{MAX_ACTIVE} games are active: stop one first")
        game = Game(id, [name], colour, cols, rows)
        self.active.append(game)
        self._changed(game, "created")
        return game.state()

    def join_game(self, id: str, name: str, colour: str, level: str | None = None) -> dict:
        """Seat the second player. Given a level, that player is the computer."""
        game = self._unfinished(id)
        check_text("name", name, MAX_NAME)
        _check_choice("colour", colour, record.COLOURS)
        if game.status != record.WAITING:
            raise errors.GameFull("the game already has two players")
        if colour == game.colour:
            raise errors.ColourTaken(f"{colour} is taken: join as {game.colour_of(2)}")
        if level is not None:
            _check_choice("level", level, LEVELS)
            if not game.fits_panel:
                raise errors.BadArgument("the computer plays up to 7 columns by 6 rows")
            game.level, game.computer = level, 2
        game.names, game.status = [game.names[0], name], record.PLAYING
        self._changed(game, "joined")
        return game.state()

    def drop_token(self, id: str, player: int, column: int, move_number: int | None = None) -> str:
        """Play a disc; returns "won", "draw" or "playing".

        Given `move_number` (from 1), the disc is played only as that move of the game.
        """
        game = self._unfinished(id)
        _check_number("player", player, 1, 2)
        if game.status == record.WAITING:
            raise errors.NotStarted("the game is waiting for its second player")
        if move_number is not None:
            _check_number("move_number", move_number, 1, record.MAX_SIZE**2)
            if move_number != len(game.moves) + 1:
                raise errors.OutOfTurn(f"the game is at move {len(game.moves) + 1}")
        if game.computers_turn:
            raise errors.OutOfTurn("it is the computer's turn")
        if player != game.turn:
            raise errors.OutOfTurn(f"it is player {game.turn}'s turn")
        return self.play(game, column)

    def get_state(self, id: str) -> dict:
        return self.find(id).state()

    def get_game(self, id: str) -> dict:
        return self.get_state(id)

    def get_past_game(self, number: int) -> dict:
        """A game of the history by its number, since the knob's games share one id."""
        return self.past(number).state()

    def rename_player(self, id: str, player: int, name: str) -> dict:
        game = self._unfinished(id)
        _check_number("player", player, 1, len(game.names))
        check_text("name", name, MAX_NAME)
        game.names[player - 1] = name
        self._changed(game, "renamed")
        return game.state()

    def stop_game(self, id: str) -> dict:
        game = self._unfinished(id)
        self._end(game, record.STOPPED)
        return game.state()

    def list_games(self, page: int = 0, which: str = "all") -> dict:
        """One page of summaries: the active games, then the past ones, each newest first."""
        games, pages, total = self.page(page, which)
        summaries = [game.summary() for game in games]
        return {"games": summaries, "page": page, "pages": pages, "total": total}

    def get_totals(self) -> list[dict]:
        """How many games ever ended, by mode, level and result."""
        totals = self._store.totals
        return [
            {
                "mode": "computer" if level else "two_players",
                "level": level or None,
                "result": result,
                "games": totals[level][result],
            }
            for level in ("",) + LEVELS
            for result in sorted(totals.get(level, {}))
        ]

    # The rest serves the firmware's other parts, and is not public.

    def find(self, id: str) -> Game:
        if not isinstance(id, str):
            raise errors.BadArgument("id must be text")
        game = self._lookup(id)
        if game is None:
            raise errors.UnknownGame("there is no game with that id")
        return game

    def past(self, number: int) -> Game:
        _check_number("number", number, 1, 1_000_000_000)
        game = self._store.past(number)
        if game is None:
            raise errors.UnknownGame(f"the history has no game {number}")
        return game

    def page(self, page: int, which: str) -> "tuple[Iterator[Game], int, int]":
        """Its games, each read only when it is reached; then the number of pages, and of games."""
        _check_number("page", page, 0, 1_000_000)
        _check_choice("which", which, ("all", "active", "past"))
        entries: list[Game | int] = []
        if which != "active":
            entries += self._store.numbers()
        if which != "past":
            entries += self.active
        entries.reverse()
        total, entries = len(entries), entries[page * PAGE_SIZE : (page + 1) * PAGE_SIZE]
        games = (self._store.past(entry) if isinstance(entry, int) else entry for entry in entries)
        return (game for game in games if game), (total + PAGE_SIZE - 1) // PAGE_SIZE, total

    def play(self, game: Game, column: int) -> str:
        """Play for whoever's turn it is."""
        if type(column) is not int or not 0 <= column < game.cols:
            raise errors.BadColumn(f"column must be a whole number from 0 to {game.cols - 1}")
        grid = game.grid()
        if game.over or grid.over:
            raise errors.GameOver("the game is over")
        if not grid.has_room(column):
            raise errors.ColumnFull("that column is full")
        grid.drop(column)
        if game is self._offered and not (game.computers_turn and self.resumable()):
            self.active.append(game)
            self._offered = None
        status = record.WON if grid.winning else record.DRAW if grid.over else record.PLAYING
        game.moves, game.status = grid.moves, status
        self._changed(game, "moved")
        self._retire_replaced()
        return status

    def offer(self, cols: int, rows: int, level: str | None = None, computer: int = 0) -> Game:
        """A new game for the knob."""
        names = ["Computer" if computer == n + 1 else ("Yellow", "Red")[n] for n in range(2)]
        game = self._offered = Game(KNOB, names, "yellow", cols, rows)
        game.level, game.computer = level, computer
        self._changed(game, "created")
        return game

    def withdraw(self) -> None:
        """Forget the knob's new game, if no person has played in it."""
        game, self._offered = self._offered, None
        if game:
            self._tell(game, "withdrawn")

    def resumable(self) -> Game | None:
        """The knob's unfinished game."""
        for game in self.active:
            if game.id == KNOB and game.moves:
                return game
        return None

    def undoable(self, game: Game) -> int:
        """How many moves an undo takes back: one, or as far as the person's last turn."""
        count = 2 if game.computer and not game.computers_turn else 1
        return count if count <= len(game.moves) and not game.over else 0

    def undo(self, game: Game) -> None:
        count = self.undoable(game)
        if count:
            game.moves, game.undos = game.moves[:-count], game.undos + 1
            self._changed(game, "undone")

    def note_hint(self, game: Game) -> None:
        game.hints += 1
        self._changed(game, "hinted")

    def catch_up(self) -> None:
        """Finish what a Ctrl-C cut short, or what was put off to let a disc fall sooner."""
        for game in [game for game in self.active if game.over]:
            self._changed(game, "ended")
        self._retire_replaced()
        self._store.catch_up()

    def pass_time(self, seconds: int) -> None:
        """Let running time pass. Ends one overdue game at most, to keep the call short."""
        overdue = None
        for game in self.active:
            if game.id != KNOB:
                game.idle_s += seconds
                if game.idle_s >= TIME_OUT_S:
                    overdue = game
        if overdue:
            self._end(overdue, record.TIMED_OUT)

    def _lookup(self, id: str) -> Game | None:
        if id == KNOB and self._offered:
            return self._offered
        for game in self.active:
            if game.id == id:
                return game
        for number in reversed(self._store.numbers(id)):
            game = self._store.past(number)
            if game and game.id == id:
                return game
        return None

    def _unfinished(self, id: str) -> Game:
        game = self.find(id)
        if game.over:
            raise errors.GameOver("the game is over")
        return game

    def _retire_replaced(self) -> None:
        # The new game is saved first, so a power cut leaves both games rather than neither.
        for game in [game for game in self.active if game.id == KNOB][:-1]:
            self._end(game, record.STOPPED)

    def _end(self, game: Game, status: str) -> None:
        game.status = status
        self._changed(game, "ended")

    def _changed(self, game: Game, change: str) -> None:
        if change == "moved" or change == "joined":
            game.idle_s = 0
        if self.calendar:
            game.time = self.calendar()
        if game is not self._offered:
            if game.over:
                self.active.remove(game)
            self._store.save(game, hurry=game.id == KNOB and change == "moved")
        elif game.over:
            self._offered = None
        self._tell(game, change)

    def _tell(self, game: Game, change: str) -> None:
        for listener in self.listeners:
            listener(game, change)


def check_text(what: str, text: object, limit: int) -> None:
    if not isinstance(text, str) or not text:
        raise errors.BadArgument(f"{what} must be text of 1 to {limit} characters")
    if len(text) > limit:
        raise errors.TooLong(f"{what} is longer than {limit} characters")
    if not is_valid(text):
        raise errors.BadArgument(f"{what} is not valid Unicode")


def _check_number(what: str, number: object, low: int, high: int) -> None:
    if type(number) is not int or not low <= number <= high:
        raise errors.BadArgument(f"{what} must be a whole number from {low} to {high}")


def _check_choice(what: str, choice: object, choices: tuple[str, ...]) -> None:
    if choice not in choices:
        raise errors.BadArgument(f"{what} must be one of: {', '.join(choices)}")
