"""A game as files hold it, and the names under which they hold its facts."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from connect4.notation import move_strings
from connect4.notation.move_strings import Setup
from firmware.game.record import COLOURS, MAX_SIZE, MIN_SIZE
from firmware.game.rules import Grid, move_of
from firmware.game.variants import RULES

RESULTS = {1: "1-0", 2: "0-1", 0: "1/2-1/2", None: "*"}  # by winner

# Each fact's tags or headers, in small letters and without spaces or marks.
_SPELLINGS = {
    "moves": "moves move movestring movelist movesequence sequence movetext pgn position pos",
    "yellow": "yellow yellowplayer playeryellow yellowname",
    "red": "red redplayer playerred redname",
    "first": "first firstplayer player1 playerone playera player1name p1 white",
    "second": "second secondplayer player2 playertwo playerb player2name p2 black",
    "starts": "starts starter startedby whostarts whostarted firstcolour firstcolor",
    "date": "date datetime dateplayed playedon timestamp",
    "result": "result outcome",
    "winner": "winner",
    "rules": "rules variant",
    "size": "size boardsize",
    "given": "given givenmoves",
    "board": "fen",
}
_FACTS = {word: fact for fact, words in _SPELLINGS.items() for word in words.split()}
_UNKNOWN = ("", "?", "????.??.??")
_WINNERS = {"1-0": 1, "1": 1, "0-1": 2, "2": 2, "-1": 2}
_DRAWS = "1/2-1/2 1/2 ½-½ ½ 0.5-0.5 0,5-0,5 0.5 0,5 draw drawn tie".split()
_STAND_IN = "Medium for the bot"


class Game(NamedTuple):
    """A legal game, finished or not. Player 1 moves first."""

    moves: bytes  # as its rules have them
    cols: int = 7
    rows: int = 6
    rules: type[Grid] = Grid
    names: tuple[str, str] = ("", "")  # of player 1 and 2; empty if not known
    colour: str = "yellow"  # player 1's
    date: str = ""  # as the file has it
    winner: int | None = None  # 0 for a draw, None without a result
    given: int = 0  # how many of the moves it was started with
    place: str = ""  # in its file, such as "Line 12"

    @classmethod
    def of_state(cls, state: dict[str, Any]) -> "Game":
        """From the API's state. Its date is in this computer's time: 2026-03-01 19:30:00."""
        players = state["players"]
        winner = state["winner"] if state["status"] in ("won", "draw") else None
        names = [*(player["name"] for player in players), ""]
        if winner and state["stand_ins"] and players[winner - 1]["computer"]:
            names[winner - 1] = _STAND_IN  # the win is not the bot's
        time = state["time"] and datetime.fromtimestamp(state["time"] // 1000)
        return cls(
            bytes(map(move_of, state["moves"])),
            state["cols"],
            state["rows"],
            RULES[state["rules"]],
            (names[0], names[1]),
            players[0]["colour"],
            str(time or ""),
            winner,
            state["given_moves"],
            f"Game {state['number']}",
        )

    @property
    def move_string(self) -> str:
        return move_strings.write(self.moves, self.cols, self.rules)

    def colour_of(self, player: int) -> str:
        return COLOURS[(COLOURS.index(self.colour) + player - 1) % 2]

    def name_of(self, player: int) -> str:
        """The colour stands in for a name that is not known."""
        return self.names[player - 1] or self.colour_of(player).title()

    def facts(self) -> dict[str, str]:
        """All but the moves and the result, as `from_facts` reads them."""
        names = {self.colour_of(player): self.names[player - 1] for player in (1, 2)}
        return {
            "Date": self.date,
            "Yellow": names["yellow"],
            "Red": names["red"],
            "Starts": self.colour,
            "Rules": self.rules.NAME,
            "Size": f"{self.cols}x{self.rows}",
            "Given": str(self.given),
        }


class BadGame(NamedTuple):
    """It stands in the place of a game that cannot be read."""

    place: str
    cause: str
    text: str = ""  # what stood there, if showing it helps

    def __str__(self) -> str:
        shown = self.text if len(self.text) <= 100 else self.text[:100] + "..."
        return f"{self.place}, {shown!r}: {self.cause}" if shown else f"{self.place}: {self.cause}"

    @classmethod
    def of_error(cls, place: str, error: ValueError, text: str = "") -> "BadGame":
        is_zero = isinstance(error, move_strings.CountsFromZero)
        return cls(place, f"{error}{'; --zero-based reads all input so' * is_zero}", text)


def fact_named(label: str) -> str | None:
    """The fact that a tag or a header stands for. A note in brackets does not count."""
    return _FACTS.get(_bare(label.partition("(")[0]))


def from_facts(facts: Iterable[tuple[str, str]], moves: str, setup: Setup, place: str) -> Game:
    """`setup` holds where the facts are silent. A ValueError says what is wrong."""
    known: dict[str, str] = {}
    for fact, value in facts:
        value = value.strip()
        if value not in _UNKNOWN and known.setdefault(fact, value) != value:
            raise ValueError(f"{fact!r} is given twice: {known[fact][:40]!r} and {value[:40]!r}")
    if "board" in known:
        raise ValueError("it starts from a board, which hides the order of the moves")
    setup = _setup(known, setup)
    colour = _starting_colour(known)
    reading = move_strings.read(moves, setup, may_have_score=False)
    game = played(reading.moves, setup, place)._replace(colour=colour, date=known.get("date", ""))
    game = game._replace(names=_names(known, game), given=_given(known, game))
    results = known.get("winner", ""), known.get("result", ""), reading.result
    _check_winner(game, with_result(game._replace(winner=None), *results).winner)
    return with_result(game, *results)


def played(moves: bytes, setup: Setup, place: str) -> Game:
    """Raises ValueError for a move that the rules refuse."""
    grid = setup.rules(setup.cols, setup.rows)
    for number, move in enumerate(moves, 1):
        if why := grid.refusal(move):
            raise ValueError(f"move {number} cannot be played: {why}")
        grid.drop(move)
    winner = grid.winner if grid.over else None
    return Game(moves, setup.cols, setup.rows, setup.rules, winner=winner, place=place)


def with_result(game: Game, *results: str) -> Game:
    """Where the moves do not end the game, the first result that can be read counts."""
    winners = {**_WINNERS, **dict.fromkeys(_DRAWS, 0)}
    for word_for in (game.name_of, game.colour_of):
        winners |= {word_for(player).casefold(): player for player in (1, 2)}
    for result in results:
        if game.winner is None:
            word = re.sub(r" (wins|won)$", "", result.casefold())
            word = re.sub(r"(?<=[\d½]) ?[-–:] ?(?=[\d½])", "-", word)
            game = game._replace(winner=winners.get(word))
    return game


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _setup(known: dict[str, str], setup: Setup) -> Setup:
    if size := known.get("size"):
        found = re.fullmatch(r"(\d\d?)\s*[xX×*]\s*(\d\d?)", size)
        if not (found and all(MIN_SIZE <= int(side) <= MAX_SIZE for side in found.groups())):
            sides = f"each from {MIN_SIZE} to {MAX_SIZE}"
            raise ValueError(f"the size {size[:20]!r} is not columns x rows, {sides}")
        setup = setup._replace(cols=int(found[1]), rows=int(found[2]))
    if name := known.get("rules"):
        rules = {_bare(word): each for each in RULES.values() for word in (each.NAME, each.TITLE)}
        rules |= dict.fromkeys(("standard", "connect4", "connectfour"), Grid)
        if _bare(name) not in rules:
            raise ValueError(f"the rules {name[:40]!r} are none of {', '.join(RULES)}")
        setup = setup._replace(rules=rules[_bare(name)])
    return setup


def _starting_colour(known: dict[str, str]) -> str:
    """It may be given by its player's name."""
    starts = known.get("starts", "yellow").casefold()
    named = [colour for colour in COLOURS if known.get(colour, "").casefold() == starts]
    if starts not in COLOURS and len(named) != 1:
        raise ValueError(f"yellow or red starts, not {starts[:20]!r}")
    return starts if starts in COLOURS else named[0]


def _check_winner(game: Game, stated: int | None) -> None:
    """If the other side began, each player would be judged by the other's moves."""
    if game.winner and stated and stated != game.winner and any(game.names):
        said, shown = (game.name_of(player)[:40] for player in (stated, game.winner))
        raise ValueError(
            f"its result says that {said!r} won, but by its moves {shown!r} did; "
            "mend the result, or say who began"
        )


def _names(known: dict[str, str], game: Game) -> tuple[str, str]:
    names = []
    for player, seat in enumerate(("first", "second"), 1):
        found = {known.get(seat), known.get(game.colour_of(player))} - {None}
        if len(found) > 1:
            raise ValueError(f"two players move {seat}; call them First and Second")
        names.append(found.pop() if found else "")
    return names[0], names[1]


def _given(known: dict[str, str], game: Game) -> int:
    given = known.get("given", "0")
    if not (re.fullmatch(r"\d{1,3}", given) and int(given) <= len(game.moves)):
        raise ValueError(f"{given[:20]!r} of its {len(game.moves)} moves cannot have been given")
    return int(given)
