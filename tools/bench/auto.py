"""Whether `auto` gives every kind of player an even game, and how soon."""

import argparse
import random
import statistics
from collections.abc import Iterator, Sequence
from typing import Any

from firmware.ai import LEVELS
from firmware.game.player import NEWCOMER, after_game
from tools.bench.report import Figure
from tools.native.engines import native_engine, run
from tools.native.games import Computer, Player, match, play
from tools.native.people import HABITS, person

_PLAYERS = ("random", *HABITS, "easy", "medium", "hard")
_PAIRS = (("random", "hard"), ("careless", "hard"), ("careless", "medium"))
_SEATS = {"first": (1,), "second": (2,), "alternating": (1, 2)}  # the player's, game by game
_GAMES = 100
_TURN, _SHORT_TURN = 50, 19  # the games that a player has before another takes over
_TENTH = 9
_MAX_NODES = 21_000


class Auto:
    """`auto` as a player, with one record for whoever comes to play it."""

    def __init__(self, engine: Any, seed: str, strength: int = NEWCOMER[0]) -> None:
        self._engine = engine
        self._chance = random.Random(seed)
        self.record = strength, 0
        self.most_nodes = 0

    def __call__(self, grid: Any) -> int:
        engine, seed = self._engine, self._chance.getrandbits(30)
        engine.start_move(grid.moves, grid.cols, grid.rows, self.record[0], seed)
        self.most_nodes = max(self.most_nodes, run(engine).nodes)
        return engine.column

    def series(self, name: str, games: int, start: str) -> list[float]:
        """The points that the player of this name takes in each game."""
        player = _player(name, self._engine, self._chance)
        points = []
        for game in range(games):
            seat = _SEATS[start][game % len(_SEATS[start])]
            winner = (play(player, self) if seat == 1 else play(self, player)).winner
            result = 0 if not winner else 1 if winner == seat else -1
            self.record = after_game(self.record, result, False)
            points.append((result + 1) / 2)
        return points


def _player(name: str, engine: Any, chance: random.Random) -> Player:
    if name in LEVELS:
        return Computer(engine, name, chance.getrandbits(30))
    return person(name, engine, chance)


def _even(name: str, shares: Sequence[float]) -> Figure:
    low, high = min(shares), max(shares)
    value = f"{statistics.mean(shares):.0%}, runs from {low:.0%} to {high:.0%}"
    return Figure(name, value, "each run 40 to 60%", low >= 0.4 and high <= 0.6)


def scale(engine: Any) -> Iterator[Figure]:
    for low in range(0, 100, 10):
        share = match(Auto(engine, "high", low + 10), Auto(engine, "low", low), 200)
        yield Figure(f"strength {low + 10} against {low}", f"{share:.0%}", "over 50%", share > 0.5)


def newcomers(engine: Any, runs: int, autos: list[Auto]) -> Iterator[Figure]:
    for name in _PLAYERS:
        for start in _SEATS:
            fresh = [Auto(engine, f"{name} {start} {n}") for n in range(runs)]
            autos += fresh
            series = [auto.series(name, _GAMES, start) for auto in fresh]
            yield _even(f"{name}, {start}", [statistics.mean(s[_TENTH:]) for s in series])


def takeovers(engine: Any, runs: int, autos: list[Auto]) -> Iterator[Figure]:
    """A weak and a strong player take turns at one record."""
    for weak, strong in _PAIRS:
        for start in ("first", "alternating"):
            auto = Auto(engine, f"{weak} {strong} {start}")
            autos.append(auto)
            auto.series(weak, _TURN, start)
            turns = [auto.series(name, _TURN, start) for name in (strong, weak) * runs]
            # Ten games are a small sample, so there are more of these.
            short = [auto.series(name, _SHORT_TURN, start) for name in (strong, weak) * 4 * runs]
            for side, name in enumerate((f"{strong} after {weak}", f"{weak} after {strong}")):
                series = turns[side::2]
                yield _even(f"{name}, {start}", [statistics.mean(s[_TENTH:]) for s in series])
                soon = statistics.mean(p for s in short[side::2] for p in s[_TENTH:])
                yield Figure("  its games 10 to 19", f"{soon:.0%}", "40 to 60%", 0.4 <= soon <= 0.6)


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    engine, runs = native_engine(), 1 if options.quick else 10
    autos: list[Auto] = []
    yield from scale(engine)
    yield from newcomers(engine, runs, autos)
    yield from takeovers(engine, runs, autos)
    most = max(auto.most_nodes for auto in autos)
    yield Figure("most nodes in a reply", f"{most:,}", f"{_MAX_NODES:,}", most <= _MAX_NODES)
