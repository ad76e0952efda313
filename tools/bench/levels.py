"""How strong, varied and quick each level is."""

import argparse
import random
import sys
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from host_sim.runtime import load_pure
from tools.arm import timing
from tools.bench.perfect import longest_reply
from tools.book.referee import Referee
from tools.native import pons
from tools.native.engines import native_engine
from tools.native.games import Computer, Grid, match, play, win_or_block
from tools.native.report import Figure, report

LEVELS: tuple[str, ...] = load_pure("firmware.ai").LEVELS
_GAMES = 200
_TIMED_REPLIES = 200
_LINES, _REPLAYS = 20, 20


def ladder(engine: Any) -> Iterator[Figure]:
    players = {level: Computer(engine, level, 1) for level in LEVELS}
    share = match(win_or_block(random.Random(1)), players["beginner"], _GAMES)
    yield Figure("win-or-block against beginner", f"{share:.1%}", "at least 50%", share >= 0.5)
    for lower, upper in pairwise(LEVELS):
        share = match(players[upper], players[lower], _GAMES)
        yield Figure(f"{upper} against {lower}", f"{share:.1%}", "at least 70%", share >= 0.7)
    for level, player in players.items():
        sample = random.Random(1).sample(player.replies, _TIMED_REPLIES)
        per_node = timing.cycles_per_node(level, [reply.moves for reply in sample])
        times = timing.Spread.of([reply.effort.ms(per_node) for reply in player.replies])
        yield Figure(f"{level}: replies in those games", str(times))
        yield longest_reply(player.replies, 500)


def repeats(engine: Any, level: str, lines: int, replays: int) -> int:
    """How often the first player's moves of a won game win again, played blindly."""
    winner, computer = Computer(engine, "perfect", 2), Computer(engine, level, 2)
    count = 0
    for _ in range(lines):
        line = play(winner, computer).moves[::2]
        for _ in range(replays):
            grid = Grid(7, 6)
            for col in line:
                if grid.over or not grid.has_room(col):
                    break
                grid.drop(col)
                if not grid.over:
                    grid.drop(computer(grid))
            count += grid.winner == 1
    return count


def variety(engine: Any) -> Iterator[Figure]:
    for level in LEVELS[:-1]:
        again = repeats(engine, level, _LINES, _REPLAYS)
        yield Figure(f"{level}: a winning line wins again", f"{again} of {_LINES * _REPLAYS}")


def keeping(engine: Any, sets: dict[str, pons.Positions]) -> Iterator[Figure]:
    """A lost position has no result to keep, so it does not count."""
    referee = Referee()
    positions = [(moves, result) for each in sets.values() for moves, result in each if result >= 0]
    for level in LEVELS:
        computer = Computer(engine, level, 3)
        kept = sum(
            referee.outcome_of(moves, computer(Grid(7, 6, moves))) == result
            for moves, result in positions
        )
        value = f"{kept} of {len(positions)}, {kept / len(positions):.1%}"
        yield Figure(f"{level}: keeps Pons's wins and draws", value)
        sample = [moves for moves, _ in positions[:: max(1, len(positions) // _TIMED_REPLIES)]]
        per_node = timing.cycles_per_node(level, sample)
        times = timing.Spread.of([reply.effort.ms(per_node) for reply in computer.replies])
        yield Figure("  replies there", str(times))


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    engine = native_engine()
    yield from ladder(engine)
    yield from variety(engine)
    if options.pons:
        yield from keeping(engine, options.pons)
    else:
        yield Figure("results kept in Pons's sets", "not measured: no --pons")


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.bench.levels", description=__doc__)
    pons.add_option(parser)
    return report(measure(parser.parse_args(argv)))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
