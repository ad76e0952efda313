"""Whether `perfect` is: games against the referee, and against the levels on every size."""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

from host_sim import paths
from tools.arm import timing
from tools.book import file
from tools.book.positions import FULL_SIZE, SIZES, Size
from tools.book.referee import Judge, Referee, referee_for
from tools.native.engines import TABLE_BYTES, native_engine
from tools.native.games import Computer, Player, Reply, everyone, match, open_columns
from tools.native.report import Figure, report

# How often the referee plays its best, rather than anywhere.
SKILLS = (1.0, 0.9, 0.75, 0.5, 0.0)
_GAMES_AGAINST_EACH = 12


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


def longest_reply(replies: list[Reply], most_ms: int) -> Figure:
    worst = max((reply.effort for reply in replies), key=lambda effort: effort.board_ms)
    value = f"{worst.board_ms:.0f} ms; most nodes {max(r.effort.nodes for r in replies):,}"
    return Figure(
        "  longest, with the panel", value, f"at most {most_ms}", worst.board_ms <= most_ms
    )


def _exactness(name: str, referee: Judge, replies: list[Reply]) -> Figure:
    wrong = len(faults(referee, replies))
    unproven = sum(reply.source == "unproven" for reply in replies)
    value = f"{wrong} given up, {unproven} unproven, of {len(replies):,}"
    return Figure(name, value, "none", not wrong and not unproven)


def games(count: int) -> Iterator[Figure]:
    """Half of them with each size of table."""
    referee = Referee()
    for table_bytes in (TABLE_BYTES, TABLE_BYTES // 2):
        computer = Computer(native_engine(table_bytes=table_bytes), "perfect", table_bytes)
        for skill in SKILLS:
            other = opponent(referee, skill, random.Random(skill + table_bytes))
            match(computer, other, count // 2 // len(SKILLS))
        replies = computer.replies
        yield _exactness(f"against the referee, {table_bytes >> 10} KiB table", referee, replies)
        sources = Counter(reply.source for reply in replies).most_common()
        yield Figure("  by source", ", ".join(f"{n:,} {source}" for source, n in sources))
        yield Figure(
            "  time to a reply", str(timing.Spread.of([r.effort.board_ms for r in replies]))
        )
        yield longest_reply(replies, 500)


def book() -> Iterator[Figure]:
    data = paths.BOOK.read_bytes()
    value = f"{len(data) / 1024:.1f} KiB, {len(list(file.replies_in(data))):,} replies"
    yield Figure("book", value, f"at most {file.MOST_BYTES >> 10}", len(data) <= file.MOST_BYTES)


def one_size(size: Size) -> Iterator[Figure]:
    """Against every level and the scripted players, from either side, with the smaller table."""
    engine = native_engine(table_bytes=TABLE_BYTES // 2)
    computer = Computer(engine, "perfect", 2)
    for other in everyone(engine, 1):
        match(computer, other, _GAMES_AGAINST_EACH, *size)
    yield _exactness(f"{size}: against the levels and others", referee_for(*size), computer.replies)
    yield longest_reply(computer.replies, 500 if size == FULL_SIZE else 1000)


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    yield from book()
    yield from games(options.games)
    for size in SIZES:
        yield from one_size(size)


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.bench.perfect", description=__doc__)
    parser.add_argument("--games", type=int, default=2000, help="against the referee")
    options = parser.parse_args(argv)
    if options.games < 20 or options.games % 20:
        parser.error("--games must be a multiple of 20: five skills, two sides, two tables")
    return report(measure(options))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
