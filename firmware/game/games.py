"""The game API. Every change of a game goes through `_change`, and every move through `play`."""

from firmware.game import errors, record
from firmware.game.errors import check_choice, check_number, check_text, grid_after
from firmware.game.index import tag_of
from firmware.game.record import KNOB, LEVELS, MAX_ACTIVE, Game
from firmware.game.rules import MAX_MOVES, move_of
from firmware.game.variants import NAMES, RULES, PopOut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, Protocol

    from firmware.game.index import ActiveIndex, Index
    from firmware.game.progress import Progress

    class Store(Protocol):
        """`active` and `past` are whole after `open`."""

        active: ActiveIndex
        past: Index

        @property
        def knob_games(self) -> list[Game]:
            """The unfinished ones, oldest first. This needs no `open`."""
            ...

        @property
        def totals(self) -> dict[str, dict[str, int]]: ...
        def progress(self) -> Progress: ...
        def has_bot(self) -> bool: ...
        def open(self) -> None: ...
        def read(self, slot: int) -> Game | None: ...
        def read_past(self, number: int) -> Game | None: ...
        def save(self, game: Game) -> None:
            """Keep a changed game, or raise and keep nothing. One that is over is numbered."""
            ...


MAX_ID = 40
MAX_NAME = 32
_PAGE_SIZE = 10
_TIME_OUT_S = 24 * 60 * 60


class Games:
    def __init__(self, store: "Store | None" = None) -> None:
        """Without a store, which only a desktop can do, the games are kept in memory."""
        self._seconds = 0
        # Each is called with the game and a word for the change, once that is saved.
        self.listeners: list[Callable[[Game, str], None]] = []
        self.on_fault: Callable[[Exception, str], None] | None = None  # in a listener
        self.calendar: Callable[[], int] | None = None
        if store is None:
            from firmware.cpython import memory  # which no board has

            store = memory.MemoryStore()
            self.listeners.append(memory.Opponent(self.play))
        self._store: Store = store

    def create_game(
        self,
        id: str,
        name: str,
        colour: str,
        rows: int = 6,
        cols: int = 7,
        rules: str = "classic",
    ) -> dict:
        """Start a game that waits for its second player."""
        game = self._new_game(id, [name], colour, rows, cols, rules)
        self._change(game, "created")
        return game.state()

    def join_game(self, id: str, name: str, colour: str, level: str | None = None) -> dict:
        """Seat the second player. Given a level, that player is the computer."""
        game = self._unfinished(id)
        check_text("name", name, MAX_NAME)
        check_choice("colour", colour, record.COLOURS)
        if game.status != record.WAITING:
            raise errors.GameFull("the game already has two players")
        if colour == game.colour:
            raise errors.ColourTaken(f"{colour} is taken: join as {game.colour_of(2)}")
        seat = self._seat(game, level, 2)
        self._change(game, "joined", names=[game.names[0], name], status=record.PLAYING, **seat)
        return game.state()

    def start_game(
        self,
        id: str,
        names: list[str],
        rows: int = 6,
        cols: int = 7,
        level: str | None = None,
        computer: int = 2,
        moves: list[int] | None = None,
        colour: str = "yellow",
        rules: str = "classic",
    ) -> dict:
        """Create and join at once, after any `moves`. `colour` is player 1's."""
        game = self._new_game(id, two_names(names), colour, rows, cols, rules)
        check_number("computer", computer, 1, 2)
        grid = grid_after([] if moves is None else moves, cols, rows, game.rules)
        if grid.over:
            raise errors.BadArgument("after those moves the game is over")
        game.moves, game.given, game.last_grid = grid.moves, len(grid.moves), grid
        self._change(game, "created", **self._seat(game, level, computer))
        return game.state()

    def drop_token(self, id: str, player: int, column: int, move_number: int | None = None) -> str:
        """Play a disc; returns "won", "draw" or "playing".

        Given `move_number` (from 1), the disc is played only as that move of the game.
        """
        return self.rename_and_drop(id, [None, None], player, column, move_number)

    def pop_token(self, id: str, player: int, column: int, move_number: int | None = None) -> str:
        """As `drop_token`, but the player's disc leaves the bottom of that column."""
        game = self._in_turn(id, player, move_number)
        if not issubclass(game.rules, PopOut):
            raise errors.BadArgument(f"the rules {game.rules.NAME} have no pops")
        return self.play(game, move_of(-1 - _column(game, column)))

    def play_move(self, id: str, player: int, move: int, move_number: int | None = None) -> str:
        """As `drop_token`, for any move of the game's rules, numbered as in its `moves`."""
        return self.play(self._in_turn(id, player, move_number), move_of(move))

    def rename_and_drop(
        self,
        id: str,
        names: list[str | None],
        player: int,
        column: int,
        move_number: int | None = None,
    ) -> str:
        """Both or neither. A name of None stays as it is."""
        for name in two_names(names):
            if name is not None:
                check_text("name", name, MAX_NAME)
        game = self._in_turn(id, player, move_number)
        seated = [names[0] or game.names[0], names[1] or game.names[1]]
        return self.play(game, _column(game, column), seated)

    def get_state(self, id: str) -> dict:
        return self.find(id).state()

    get_game = get_state

    def get_past_game(self, number: int) -> dict:
        """A game of the history by its number, since the knob's games share one id."""
        return self.past(number).state()

    def rename_player(self, id: str, player: int, name: str) -> dict:
        game = self._unfinished(id)
        check_number("player", player, 1, len(game.names))
        check_text("name", name, MAX_NAME)
        names = game.names[:]
        names[player - 1] = name
        self._change(game, "renamed", names=names)
        return game.state()

    def stop_game(self, id: str, moves: list[int] | None = None) -> dict:
        """Given `moves`, the game is stopped only if it has just those."""
        game = self._unfinished(id, moves)
        self._change(game, "ended", status=record.STOPPED)
        return game.state()

    def undo(self, id: str, moves: list[int] | None = None) -> dict:
        """Take back one move, or as far as the person's last turn. `moves` as for `stop_game`."""
        game = self._unfinished(id, moves)
        if not game.undoable:
            raise errors.BadArgument("there is no move to take back")
        left = game.moves[: -game.undoable]
        self._change(
            game, "undone", moves=left, given=min(game.given, len(left)), undos=game.undos + 1
        )
        return game.state()

    def list_games(self, page: int = 0, which: str = "all") -> dict:
        """One page of summaries: the active games, then the past ones, each newest first."""
        listing = self.page(page, which)
        listing["games"] = [game.summary() for game in listing["games"]]
        return listing

    def get_totals(self) -> list[dict]:
        """How many games ever ended, by rules, mode, level and result."""
        totals, found = self._store.totals, []
        for kind in sorted(totals, key=_place_in_totals):
            level, _, rules = kind.partition("/")
            for result in sorted(totals[kind]):
                found.append(
                    {
                        "rules": rules or "classic",
                        "mode": "computer" if level else "two_players",
                        "level": level or None,
                        "result": result,
                        "games": totals[kind][result],
                    }
                )
        return found

    # The rest is for the firmware's other parts, and is not public.

    def find(self, id: str) -> Game:
        if not isinstance(id, str):
            raise errors.BadArgument("id must be text")
        game = self._lookup(id)
        if game is None:
            raise errors.UnknownGame("there is no game with that id")
        return game

    def past(self, number: int) -> Game:
        check_number("number", number, 1, 1_000_000_000)
        self._store.open()
        game = self._store.read_past(number)
        if game is None:
            raise errors.UnknownGame(f"the history has no game {number}")
        return game

    def page(self, page: int, which: str) -> "dict[str, Any]":
        """As `list_games`, but `games` yields each game, which is read only when it is reached."""
        check_number("page", page, 0, 1_000_000)
        check_choice("which", which, ("all", "active", "past"))
        store = self._store
        store.open()
        active = 0 if which == "past" else store.active.count
        total = active if which == "active" else active + store.past.count
        places = range(page * _PAGE_SIZE, min(total, (page + 1) * _PAGE_SIZE))
        slots = [store.active.keys[active - 1 - at] for at in places if at < active]
        numbers = [store.past.keys[total - 1 - at] for at in places if at >= active]
        pages = (total + _PAGE_SIZE - 1) // _PAGE_SIZE
        return {"games": self._read(slots, numbers), "page": page, "pages": pages, "total": total}

    def play(
        self, game: Game, move: int, names: list[str] | None = None, is_stand_in: bool = False
    ) -> str:
        """Play for whoever's turn it is. A stand-in is a move that `medium` makes for the bot."""
        grid = game.grid()
        if game.over or grid.over:
            raise errors.GameOver("the game is over")
        if 0 <= move < game.cols and not grid.has_room(move):
            raise errors.ColumnFull("that column is full")
        if why := grid.refusal(move):
            raise errors.BadColumn(why)
        grid = grid.after(move)
        status = record.WON if grid.winner else record.DRAW if grid.over else record.PLAYING
        position = {"moves": grid.moves, "winner": grid.winner, "last_grid": grid}
        if is_stand_in:
            position["stand_ins"] = game.stand_ins + 1
        self._change(game, "moved", status=status, names=names or game.names, **position)
        try:
            self._retire_replaced()
        except MemoryError:
            pass  # the move stands, and the board's `work` tries again
        return status

    def note_hint(self, game: Game) -> None:
        if not game.over:
            self._change(game, "hinted", hints=game.hints + 1)

    def pass_time(self, seconds: int) -> None:
        """Let running time pass. Ends one overdue game at most, to keep the call short."""
        self._seconds += seconds
        index = self._store.active
        for row in range(index.count):
            if self._seconds - index.moved_s[row] >= _TIME_OUT_S:
                game = self._store.read(index.keys[row])
                if not game:
                    return
                if game.id != KNOB:
                    self._change(game, "ended", status=record.TIMED_OUT)
                    return

    def _read(self, slots: list[int], numbers: list[int]) -> "Iterator[Game]":
        for keys, read in ((slots, self._store.read), (numbers, self._store.read_past)):
            for key in keys:
                if game := read(key):
                    yield game

    def _new_game(
        self, id: str, names: list[str], colour: str, rows: int, cols: int, rules: str
    ) -> Game:
        check_text("id", id, MAX_ID)
        for name in names:
            check_text("name", name, MAX_NAME)
        check_choice("colour", colour, record.COLOURS)
        check_number("rows", rows, record.MIN_SIZE, record.MAX_SIZE)
        check_number("cols", cols, record.MIN_SIZE, record.MAX_SIZE)
        check_choice("rules", rules, NAMES)
        if max(cols, rows) < RULES[rules].LINE:
            raise errors.BadArgument(f"no line of {RULES[rules].LINE} fits that board")
        if id == KNOB or self._lookup(id):
            raise errors.IdTaken("that id is taken")
        if self._store.active.count - len(self._store.knob_games) >= MAX_ACTIVE:
            raise errors.TooManyGames(f"{MAX_ACTIVE} games are active: stop one first")
        game = Game(id, names[:], colour, cols, rows)
        game.rules = RULES[rules]
        return game

    def _lookup(self, id: str) -> Game | None:
        store = self._store
        if id == KNOB and store.knob_games:
            return store.knob_games[-1]
        found = self._search(id, store.active, store.read)
        return found or self._search(id, store.past, store.read_past)

    def _search(self, id: str, index: "Index", read: "Callable[[int], Game | None]") -> Game | None:
        self._store.open()
        try:
            tag = tag_of(id)
        except UnicodeError:  # half a character, which only CPython's text can hold
            return None
        for key in index.tagged(tag):
            game = read(key)
            if game and game.id == id:
                return game
        return None

    def _seat(self, game: Game, level: str | None, computer: int) -> "dict[str, Any]":
        """The fields that make that player the computer, if there is a level."""
        if level is None:
            return {}
        if level != record.BOT:
            check_choice("level", level, LEVELS)
        elif game.id != KNOB and not self._store.has_bot():  # at the knob, a level stands in
            raise errors.BadArgument("no /bot.py")
        if not game.fits_panel:
            raise errors.BadArgument("the computer plays up to 7 columns by 6 rows")
        if level in record.CLASSIC_ONLY:
            errors.check_solved("the level " + level, game.rules)
        strength = self._strength(game, 3 - computer) if level == record.AUTO else None
        return {"level": level, "computer": computer, "strength": strength}

    def _strength(self, game: Game, person: int) -> int:
        return self._store.progress().record(game.names[person - 1])[0]

    def _in_turn(self, id: str, player: int, move_number: int | None) -> Game:
        game = self._unfinished(id)
        check_number("player", player, 1, 2)
        if game.status == record.WAITING:
            raise errors.NotStarted("the game is waiting for its second player")
        if move_number is not None:
            check_number("move_number", move_number, 1, MAX_MOVES)
            if move_number != len(game.moves) + 1:
                raise errors.OutOfTurn(f"the game is at move {len(game.moves) + 1}")
        if game.engines_turn:
            raise errors.OutOfTurn("it is the computer's turn")
        if player != game.turn:
            raise errors.OutOfTurn(f"it is player {game.turn}'s turn")
        return game

    def _unfinished(self, id: str, moves: list[int] | None = None) -> Game:
        game = self.find(id)
        if game.over:
            raise errors.GameOver("the game is over")
        if moves is not None and moves != game.numbers():
            raise errors.OutOfTurn("the game has other moves by now")
        return game

    def _change(self, game: Game, change: str, **fields: object) -> None:
        """Set the fields and save the game; or raise, and leave it as it was.

        The way from here to the flash is kept short: the knob's interrupts need room on the stack.
        """
        if self.calendar:
            fields["time"] = self.calendar()
        renames = fields.get("names", game.names) != game.names
        if renames and game.strength is not None and game.id != KNOB:
            fields["rated_name"] = game.rated_name or game.names[2 - game.computer]
        before = {name: getattr(game, name) for name in fields}
        try:
            for name in fields:
                setattr(game, name, fields[name])
            is_saved = self._is_to_be_saved(game, change)
            if is_saved:
                self._store.save(game)
        except BaseException:
            for name in before:
                setattr(game, name, before[name])
            raise
        if is_saved and change in ("created", "joined", "moved") and not game.over:
            index = self._store.active
            index.moved_s[index.row(game.slot)] = self._seconds
        self._tell(game, change)

    def _is_to_be_saved(self, game: Game, change: str) -> bool:
        return True

    def _retire_replaced(self) -> bool:
        """Stop a game that a newer one has replaced, if there is one."""
        return False

    def _tell(self, game: Game, change: str) -> None:
        """The change stands, whatever befalls those who are told of it."""
        for listener in self.listeners:
            try:
                listener(game, change)
            except Exception as error:
                if not self.on_fault:
                    raise
                self.on_fault(error, "telling of a change")


def _column(game: Game, column: int) -> int:
    if type(column) is not int or not 0 <= column < game.cols:
        raise errors.BadColumn(f"column must be a whole number from 0 to {game.cols - 1}")
    return column


def _place_in_totals(kind: str) -> tuple[str, int, str]:
    level, _, rules = kind.partition("/")
    known = ("",) + LEVELS
    return rules, known.index(level) if level in known else len(known), level


def two_names(names: "Any") -> "Any":
    if not isinstance(names, list) or len(names) != 2:
        raise errors.BadArgument("names must be a list of two")
    return names
