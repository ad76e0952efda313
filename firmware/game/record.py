"""One game: its rules, size, players and moves. Everything else follows from those."""

from firmware import ai
from firmware.game.rules import Grid, number_of

KNOB = "knob"
AUTO = "auto"
LEVELS = (AUTO,) + ai.LEVELS  # those that are built in
BOT = "bot"  # a level too, while the flash has this file:
BOT_PATH = "/bot.py"
BOT_FOLDER = "/bot_files"  # has what `connect4 bot` found beside it
HOST = "host"  # in place of a level: a program on a computer sends that side's moves
CLASSIC_ONLY = ("perfect", BOT)  # the levels that know no other rules
COLOURS = ("yellow", "red")
CREATURES = ("cat", "frog", "fish", "duck", "rabbit", "crab")  # one for each player of a set
NOBODY = (None, None)
MIN_SIZE = 4
MAX_SIZE = 12
PANEL_COLS = 7
PANEL_ROWS = 6
HISTORY_LENGTH = 200
MAX_ACTIVE = 32
ACTIVE_ROWS = 48  # also the knob's game, and any excess that a failing flash has left

WAITING = "waiting"
PLAYING = "playing"
WON = "won"
DRAW = "draw"
STOPPED = "stopped"
TIMED_OUT = "timed_out"
STATUSES = (WAITING, PLAYING, WON, DRAW, STOPPED, TIMED_OUT)


class Game:
    rated_name: str | None = None  # after a rename: whose strength `auto` plays at
    rules: type[Grid] = Grid
    creatures: tuple[str | None, ...] = NOBODY  # of player 1 and 2, where the knob has asked
    winner = 0
    stand_ins = 0  # the moves that `medium` has made for the bot, also those taken back
    last_grid: Grid | None = None  # spares building it again

    def __init__(self, id: str, names: list[str], colour: str, cols: int, rows: int) -> None:
        """`colour` is player 1's, who moves first."""
        self.id = id
        self.names = names
        self.colour = colour
        self.cols = cols
        self.rows = rows
        self.moves = b""
        self.status = PLAYING if len(names) == 2 else WAITING
        self.computer = 0  # the player that the computer is, if any
        self.level: str | None = None
        self.strength: int | None = None  # of the level `auto`, for the whole game
        self.given = 0  # how many of the moves it was started with
        self.hints = 0
        self.undos = 0
        self.time: int | None = None  # of the last change, where a host has told the time
        self.number = 0  # its place in the history, once it is over
        self.slot = 0  # names it while it is active; slots count up

    @property
    def is_classic(self) -> bool:
        return self.rules.NAME == Grid.NAME

    @property
    def over(self) -> bool:
        return self.status != PLAYING and self.status != WAITING

    @property
    def turn(self) -> int:
        """The player to move, or 0 when nobody is."""
        return 1 + len(self.moves) % 2 if self.status == PLAYING else 0

    @property
    def last_mover(self) -> int:
        return 2 - len(self.moves) % 2

    @property
    def undoable(self) -> int:
        """How many moves an undo takes back."""
        if self.level == HOST:  # it counts on the moves that it has seen
            return 0
        count = 2 if self.computer and not self.computers_turn else 1
        return count if count <= len(self.moves) and not self.over else 0

    @property
    def computers_turn(self) -> bool:
        return self.computer != 0 and self.turn == self.computer

    @property
    def engines_turn(self) -> bool:
        """Whether the board itself has to find the next move."""
        return self.computers_turn and self.level != HOST

    @property
    def playing_level(self) -> str | int:
        """A name or a strength. A later firmware may have stored a level that this one lacks."""
        if self.strength is not None:
            return self.strength
        return self.level if self.level == BOT or self.level in ai.LEVELS else "medium"

    @property
    def dots(self) -> int:
        """The level as the panel shows it: 1 to 5, for a strength 1 to 8, and for others none."""
        level = self.playing_level
        if isinstance(level, int):
            return 1 + level * 7 // 100
        return 0 if self.level in (BOT, HOST) else ai.DOTS[ai.LEVELS.index(level)]

    @property
    def fits_panel(self) -> bool:
        return self.cols <= PANEL_COLS and self.rows <= PANEL_ROWS

    @property
    def credited(self) -> int:
        """The winner, unless that is a bot for which `medium` had to move."""
        return 0 if self.stand_ins and self.winner == self.computer else self.winner

    @property
    def result(self) -> str:
        """How an ended game is counted in the totals."""
        if self.status != WON:
            return self.status
        if not self.credited:
            return "stand_in_won"
        if self.computer:
            return "computer_won" if self.winner == self.computer else "person_won"
        return self.colour_of(self.winner) + "_won"

    def colour_of(self, player: int) -> str:
        return COLOURS[(COLOURS.index(self.colour) + player - 1) % 2]

    def grid(self) -> Grid:
        """Others have the same one, so leave it as it is."""
        if not self.last_grid or self.last_grid.moves != self.moves:
            self.last_grid = self.rules(self.cols, self.rows, self.moves)
        return self.last_grid

    def grid_at(self, count: int) -> Grid:
        """After so many of its moves."""
        return self.rules(self.cols, self.rows, self.moves[:count])

    def numbers(self) -> list[int]:
        """The moves as the API has them."""
        return list(self.moves if self.is_classic else map(number_of, self.moves))

    def summary(self) -> dict:
        players = [
            {"name": name, "colour": self.colour_of(n + 1), "computer": self.computer == n + 1}
            for n, name in enumerate(self.names)
        ]
        for player, creature in zip(players, self.creatures):
            if creature:
                player["creature"] = creature
        return {
            "id": self.id,
            "number": self.number or None,
            "rules": self.rules.NAME,
            "rows": self.rows,
            "cols": self.cols,
            "players": players,
            "level": self.level,
            "strength": self.strength,
            "rated_name": self.rated_name,
            "given_moves": self.given,
            "move_count": len(self.moves),
            "turn": self.turn,
            "status": self.status,
            "winner": self.winner,
            "hints": self.hints,
            "undos": self.undos,
            "stand_ins": self.stand_ins,
            "time": self.time,
        }

    def state(self) -> dict:
        grid, cols = self.grid(), self.cols
        state = self.summary()
        state["moves"] = self.numbers()
        state["board"] = [list(grid.cells[i : i + cols]) for i in range(0, len(grid.cells), cols)]
        state["winning_cells"] = [[i // cols, i % cols] for i in grid.winning]
        return state


def count_result(totals: dict[str, dict[str, int]], game: Game) -> None:
    """Add an ended game to totals kept by level, then by result.

    Two players have the empty level. Other rules than the classic ones follow it, after a slash.
    """
    kind = (game.level or "") + ("" if game.is_classic else "/" + game.rules.NAME)
    results = totals.setdefault(kind, {})
    results[game.result] = results.get(game.result, 0) + 1
