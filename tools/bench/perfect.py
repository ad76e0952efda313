"""Whether `perfect` is: games against the referee, and against the levels on every size."""

import argparse
import random
from collections.abc import Iterator
from typing import Any

from tools.bench.report import Figure
from tools.book.positions import FULL_SIZE, SIZES
from tools.book.referee import Judge, Referee, referee_for
from tools.native.engines import native_engine
from tools.native.games import Computer, Player, Reply, everyone, match, open_columns

# How often the referee plays its best, rather than anywhere.
SKILLS = (1.0, 0.9, 0.75, 0.5, 0.0)


def opponent(referee: Referee, skill: float, chance: random.Random) -> Player:
    """Its best is a quickest win or a slowest loss; or, half the time, any move of that result."""

    def choose(grid: Any) -> int:
        if chance.random() >= skill:
            return chance.choice(open_columns(grid))
        if chance.random() < 0.5:
            values = referee.scores(grid.moves)
        else:
            values = {col: referee.outcome_of(grid.moves, col) for col in open_columns(grid)}
        return chance.choice(sorted(col for col in values if values[col] == max(values.values())))

    return choose


def faults(referee: Judge, replies: list[Reply]) -> list[Reply]:
    """The replies that give up a result, or that claim a wrong one."""
    return [
        reply
        for reply in replies
        if reply.outcome not in (None, truth := referee.outcome(reply.moves))
        or truth >= 0
        and referee.outcome_of(reply.moves, reply.column) != truth
    ]


def longest_reply(name: str, replies: list[Reply], most_ms: int) -> Figure:
    worst_ms = max(reply.effort.board_ms for reply in replies)
    value = f"{worst_ms:.0f} ms; most nodes {max(reply.effort.nodes for reply in replies):,}"
    return Figure(f"{name}: longest reply, modelled", value, str(most_ms), worst_ms <= most_ms)


def _judged(name: str, referee: Judge, replies: list[Reply], most_ms: int) -> Iterator[Figure]:
    wrong = len(faults(referee, replies))
    unproven = sum(reply.source == "unproven" for reply in replies)
    value = f"{wrong} given up, {unproven} unproven, of {len(replies):,}"
    yield Figure(f"{name}: results", value, "none", not wrong and not unproven)
    yield longest_reply(name, replies, most_ms)


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    engine, referee = native_engine(), Referee()
    computer = Computer(engine, "perfect", 1)
    for skill in SKILLS:
        other = opponent(referee, skill, random.Random(skill))
        match(computer, other, 40 if options.quick else 400)
    yield from _judged("bitbully", referee, computer.replies, 500)
    for size in SIZES:
        computer = Computer(engine, "perfect", 2)
        for other in everyone(engine, 1):
            match(computer, other, 2 if options.quick else 12, *size)
        most_ms = 500 if size == FULL_SIZE else 1000
        yield from _judged(str(size), referee_for(*size), computer.replies, most_ms)
