"""Games between two players, each a level or somebody's own function."""

import random
from collections.abc import Callable, Iterator
from typing import Any

from connect4.analysis.engine import SEED_BITS, check_level, reply
from connect4.analysis.position import Position

Bot = Callable[[Position], int]
Player = Bot | str

GAMES = 20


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
    return tally(list(play_games(player, opponent, games, Position("", cols, rows), seed)))


def play_games(
    player: Player, opponent: Player, games: int, start: Position, seed: int | None
) -> Iterator[Position]:
    """The last position of each game."""
    if not isinstance(games, int) or games < 1:
        raise ValueError(f"games is a whole number from 1 up, not {games!r}")
    seeds = random.Random(seed)
    bots = [_as_bot(each, seeds) for each in (player, opponent)]
    for game in range(games):
        position = start
        while not position.over:
            position = _move(bots[(game + position.turn - 1) % 2], position)
        yield position


def tally(games: list[Position]) -> dict[str, Any]:
    wins = sum(game.winner == 1 + number % 2 for number, game in enumerate(games))
    draws = sum(not game.winner for game in games)
    losses = len(games) - wins - draws
    return {"wins": wins, "draws": draws, "losses": losses, "games": list(map(str, games))}


class BadMove(ValueError):
    """A bot chose something that cannot be played."""


def _as_bot(player: Player, seeds: random.Random) -> Bot:
    if callable(player):
        return player
    check_level(player)
    return lambda at: reply(at.moves, at.cols, at.rows, player, seeds.getrandbits(SEED_BITS))


def _move(bot: Bot, position: Position) -> Position:
    name = getattr(bot, "__name__", "the bot")
    try:
        column = bot(position)
    except Exception as error:
        error.add_note(f"{name} was given {position!r}")
        raise
    try:
        return position.after(column)
    except ValueError:
        raise BadMove(
            f"{name} returned {column!r} for {position!r}; "
            f"the playable columns, counted from 0, are {position.playable}"
        ) from None
