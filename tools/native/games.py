"""Seeded games between the levels and other players."""

import random
from collections.abc import Callable, Iterator
from copy import copy
from typing import Any, NamedTuple

from host_sim.runtime import load_pure
from tools.native.engines import Effort, run

Grid = load_pure("firmware.game.rules").Grid
Player = Callable[[Any], int]  # given a Grid, it returns a column


class Reply(NamedTuple):
    moves: bytes
    column: int
    source: str
    outcome: int | None
    effort: Effort


class Computer:
    """A level as a player, which keeps a record of its replies."""

    def __init__(self, engine: Any, level: str, seed: int) -> None:
        self._engine = engine
        self._level = level
        self._seeds = random.Random(f"{level} {seed}")
        self.replies: list[Reply] = []

    def __call__(self, grid: Any) -> int:
        engine = self._engine
        seed = self._seeds.getrandbits(30)
        engine.start_move(grid.moves, grid.cols, grid.rows, self._level, seed)
        effort = run(engine)
        self.replies.append(Reply(grid.moves, engine.column, engine.source, engine.outcome, effort))
        return engine.column


def open_columns(grid: Any) -> list[int]:
    return [col for col in range(grid.cols) if grid.has_room(col)]


def completing(grid: Any, player: int) -> list[int]:
    """The columns in which a disc of `player` would make a line now, by the plain rules."""
    if player != grid.turn:
        grid = copy(grid)
        grid.moves = grid.moves[:-1]  # from here on only its length counts, for the turn
    return [col for col in open_columns(grid) if grid.after(col).winner]


def win_or_block(chance: random.Random) -> Player:
    """Takes a win, else blocks a threat, else plays anywhere."""
    return lambda grid: chance.choice(
        completing(grid, grid.turn) or completing(grid, 3 - grid.turn) or open_columns(grid)
    )


def casual(chance: random.Random) -> Player:
    """Takes a win, overlooks one threat in five, and otherwise leans towards the middle."""

    def choose(grid: Any) -> int:
        urgent = completing(grid, grid.turn)
        if not urgent and chance.random() < 0.8:
            urgent = completing(grid, 3 - grid.turn)
        columns = urgent or open_columns(grid)
        return chance.choices(columns, [min(col + 1, grid.cols - col) for col in columns])[0]

    return choose


def everyone(engine: Any, seed: int) -> list[Player]:
    """The levels, and two scripted players."""
    chance = random.Random(seed)
    levels = [Computer(engine, level, seed) for level in load_pure("firmware.ai").LEVELS]
    return [*levels, casual(chance), win_or_block(chance)]


def mixed_games(engine: Any, count: int, seed: int) -> Iterator[bytes]:
    """The moves of 7x6 games, each between two of `everyone` drawn by lot."""
    players, lots = everyone(engine, seed), random.Random(seed)
    for _ in range(count):
        first, second = lots.choices(players, k=2)
        yield play(first, second).moves


def play(first: Player, second: Player, cols: int = 7, rows: int = 6) -> Any:
    """The Grid at the end of a game."""
    grid = Grid(cols, rows)
    while not grid.over:
        grid.drop((first if grid.turn == 1 else second)(grid))
    return grid


def match(player: Player, other: Player, games: int, cols: int = 7, rows: int = 6) -> float:
    """The share of the points that `player` takes, moving first in every other game."""
    points = 0.0
    for game in range(games):
        pair = (other, player) if game % 2 else (player, other)
        winner = play(*pair, cols, rows).winner
        points += winner == 1 + game % 2 if winner else 0.5
    return points / games
