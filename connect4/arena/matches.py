"""Games between two players, each a level or somebody's own function."""

import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from connect4.engine.search import SEED_BITS, check_level, reply
from connect4.notation.position import Position, ms_until
from firmware.game.player import NEWCOMER, after_game
from firmware.game.position import MOVE_MS
from firmware.game.record import AUTO

Bot = Callable[[Position], int]
Player = Bot | str
Reply = Callable[[list[int], int, int, str | int, int], int]

GAMES = 20
_SPARE_S = 0.1  # of a move time, for a bot to unwind its search and for the answer to arrive


class BadMove(ValueError):
    """A bot chose something that cannot be played."""


class Forfeit(Exception):
    """The bot to move loses the game."""


class Game(NamedTuple):
    """A game of a series. Side 0 is the player, and side 1 the opponent."""

    number: int
    start: Position
    end: Position  # if it is not over, the side to move has forfeited
    both_forfeited: bool = False

    def side_at(self, discs: int) -> int:
        """The side that moves after so many discs."""
        return (self.number + discs) % 2

    @property
    def loser(self) -> int | None:
        is_draw = self.end.over and not self.end.winner
        return None if is_draw else self.side_at(len(self.end.moves))

    def result(self, side: int) -> int:
        """1, 0 or -1."""
        if self.both_forfeited:
            return -1
        if self.loser is None:
            return 0
        return -1 if self.loser == side else 1


class Series:
    """Two players. Levels draw their seeds from one stream, and `auto` learns from each game."""

    def __init__(self, players: Sequence[Player], seed: int | None, reply: Reply = reply) -> None:
        for player in players:
            if not callable(player) and player != AUTO:
                check_level(player)
        self.seeds = random.Random(seed)
        self._players = players
        self._reply = reply
        # What `auto` on each side knows of the other.
        self._records: list[tuple[int, int]] = [NEWCOMER, NEWCOMER]

    def play(
        self, number: int, start: Position, follow: Callable[[Game], object] = lambda game: None
    ) -> Game:
        """`follow` sees the game at its start, and after each move."""
        game = Game(number, start, start)
        follow(game)
        while not game.end.over:
            try:
                column = self._choose(game.side_at(len(game.end.moves)), game.end)
            except Forfeit:
                break
            game = Game(number, start, game.end.after(column))
            follow(game)
        for side in (0, 1):
            self._records[side] = after_game(self._records[side], -game.result(side), False)
        return game

    def _choose(self, side: int, position: Position) -> int:
        player = self._players[side]
        if callable(player):
            return ask(player, position)
        level = self._records[side][0] if player == AUTO else player
        seed = self.seeds.getrandbits(SEED_BITS)
        return self._reply(position.moves, position.cols, position.rows, level, seed)


def match(
    player: Player,
    opponent: Player,
    games: int = GAMES,
    cols: int = 7,
    rows: int = 6,
    seed: int | None = None,
) -> dict[str, Any]:
    """The `wins`, `draws` and `losses` of `player`, and the `games` as move strings.

    `player` moves first in the first game, and then in every other one.
    """
    start = Position("", cols, rows)
    if not isinstance(games, int) or games < 1:
        raise ValueError(f"games is a whole number from 1 up, not {games!r}")
    series = Series((player, opponent), seed)
    return tally([series.play(number, start) for number in range(games)])


def tally(games: Sequence[Game]) -> dict[str, Any]:
    results = [game.result(0) for game in games]
    return {
        "wins": results.count(1),
        "draws": results.count(0),
        "losses": results.count(-1),
        "games": [str(game.end) for game in games],
    }


def ask(bot: Bot, position: Position, move_time: float | None = None) -> int:
    """The bot's column, as a plain number that can be played."""
    name = getattr(bot, "__name__", "the bot")
    seconds = max(move_time - _SPARE_S, move_time / 2) if move_time else MOVE_MS / 1000
    try:
        column = bot(position.timed(partial(ms_until, time.monotonic() + seconds)))
    except (Exception, SystemExit) as error:
        error.add_note(f"{name} was given {position!r}")
        raise
    try:
        return position.after(column).moves[-1]
    except ValueError:
        raise BadMove(
            f"{name} returned {column!r} for {position!r}; "
            f"the playable columns, counted from 0, are {position.playable}"
        ) from None
