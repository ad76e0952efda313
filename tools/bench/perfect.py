"""Whether `perfect` is: games against the referee, its book, and the smaller boards."""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

from host_sim import paths
from tools.arm import timing
from tools.book import file
from tools.book.check import wrong_entries
from tools.book.referee import Referee
from tools.native.games import Computer, Grid, Player, Reply, match, open_columns
from tools.native.report import Figure, report
from tools.native.twin import native_engine

# How often the referee plays its best, rather than anywhere.
SKILLS = (1.0, 0.9, 0.75, 0.5, 0.0)
_TIMED_REPLIES = 500
_SMALL_GAMES = 100
_SMALL_DISCS = 5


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


def faults(referee: Referee, replies: list[Reply]) -> list[Reply]:
    """The replies that give up a result, or that claim a wrong one."""
    return [
        reply
        for reply in replies
        if reply.outcome not in (None, truth := referee.outcome(reply.moves))
        or truth >= 0
        and referee.outcome_of(reply.moves, reply.column) != truth
    ]


def games(count: int) -> Iterator[Figure]:
    referee, computer = Referee(), Computer(native_engine(), "perfect", 1)
    for skill in SKILLS:
        share = match(
            computer, opponent(referee, skill, random.Random(skill)), count // len(SKILLS)
        )
        yield Figure(f"points against the referee at {skill:.0%} skill", f"{share:.1%}")
    replies = computer.replies
    wrong = len(faults(referee, replies))
    value = f"{wrong} of {len(replies):,}"
    yield Figure(f"results given up in {count:,} games", value, "0", not wrong)
    sources = Counter(reply.source for reply in replies)
    yield Figure("  by source", ", ".join(f"{n:,} {source}" for source, n in sources.most_common()))
    sample = random.Random(1).sample(replies, min(_TIMED_REPLIES, len(replies)))
    per_node = timing.cycles_per_node("perfect", [reply.moves for reply in sample])
    most = max(reply.effort.nodes for reply in replies)
    yield Figure("  cycles a node; most nodes", f"{per_node:,.0f}; {most:,}")
    times = timing.Spread.of([reply.effort.ms(per_node) for reply in replies])
    met = times.median < 50 and times.most < 500 and times.worst < 1000
    yield Figure("  time to a reply", str(times), "under 50, 500, 1000", met)


def book() -> Iterator[Figure]:
    data = paths.BOOK.read_bytes()
    replies = dict(file.decode(data))
    value = f"{len(replies):,} entries, {len(data) / 1024:.1f} KiB"
    yield Figure("book", value, "under 256", len(data) < 256 * 1024)
    wrong = len(wrong_entries(replies))
    yield Figure("  entries that the referee disputes", str(wrong), "0", not wrong)


def small_board(engine: Any, cols: int, rows: int) -> Figure:
    """Every opening that it can meet, on both sides, and games against `hard` and `easy`."""
    computer = Computer(engine, "perfect", 1)
    turns = [b""] + [bytes([col]) for col in range(cols)]
    for moves in turns:
        grid = Grid(cols, rows, moves)
        grid.drop(computer(grid))
        if len(grid.moves) < _SMALL_DISCS:
            turns += [grid.moves + bytes([col]) for col in open_columns(grid)]
    for level in ("hard", "easy"):
        match(computer, Computer(engine, level, 1), _SMALL_GAMES, cols, rows)
    unproven = [len(reply.moves) for reply in computer.replies if reply.source == "unproven"]
    longest = max(computer.replies, key=lambda reply: reply.effort)
    ms = longest.effort.ms(timing.cycles_per_node("perfect", [longest.moves], cols, rows))
    proven = f"from {max(unproven) + 1} discs" if unproven else "throughout"
    share = 1 - len(unproven) / len(computer.replies)
    name = f"{cols}x{rows}: proven {proven}"
    return Figure(name, f"{share:.1%} of replies; worst {ms:.0f} ms", "under 1000", ms < 1000)


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    yield from book()
    yield from games(options.games)
    engine = native_engine()
    for cols in range(4, 8):
        yield from (small_board(engine, cols, rows) for rows in range(4, 7) if cols * rows < 42)


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.bench.perfect", description=__doc__)
    parser.add_argument("--games", type=int, default=2000, help="against the referee")
    options = parser.parse_args(argv)
    if options.games < 10 or options.games % 10:
        parser.error("--games must be a multiple of 10: five skills, on both sides")
    return report(measure(options))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
