"""How right and how quick hints and analyses are, over games between levels and casual players."""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from tools.arm.timing import Effort, run
from tools.book.referee import Referee
from tools.native.engines import TABLE_BYTES, native_engine
from tools.native.games import everyone, play
from tools.native.report import Figure, report

_FULL = 2


class Hint(NamedTuple):
    column: int
    outcome: int | None
    guess_ms: float
    proof_ms: float  # infinite if there is none


def positions(games: int, seed: int) -> Counter[bytes]:
    """Every turn of that many games, each between two players drawn by lot."""
    players, lots = everyone(native_engine(), seed), random.Random(seed)
    pairs = (lots.choices(players, k=2) for _ in range(games))
    played = (play(first, second).moves for first, second in pairs)
    return Counter(moves[:count] for moves in played for count in range(len(moves)))


def hint(engine: Any, moves: bytes) -> Hint:
    engine.start_hint(moves, 7, 6)
    guess_ms = proof_ms = float("inf")
    steps, done = 0, False
    while not done:
        done, steps = engine.step(), steps + 1
        if engine.has_guess and guess_ms == float("inf"):
            guess_ms = Effort(engine.nodes, steps).board_ms
        if engine.outcome is not None and proof_ms == float("inf"):
            proof_ms = Effort(engine.nodes, steps).board_ms
    return Hint(engine.column, engine.outcome, guess_ms, proof_ms)


def analyses(referee: Referee, turns: Counter[bytes]) -> Iterator[Figure]:
    engine = native_engine()
    early = [moves for moves in turns if len(moves) <= 9]
    right, worst = 0, 0.0
    for moves in early:
        engine.start_analysis(moves, 7, 6, 0)
        worst = max(worst, run(engine).board_ms)
        truth = [referee.outcome_of(moves, c) if moves.count(c) < 6 else _FULL for c in range(7)]
        right += engine.columns == truth
    value = f"{right:,} of {len(early):,} positions"
    yield Figure("up to 9 discs: every column right", value, "all", right == len(early))
    yield Figure("  longest", f"{worst:.0f} ms", "at most 100", worst <= 100)


def hints(referee: Referee, turns: Counter[bytes], table_bytes: int) -> Iterator[Figure]:
    engine = native_engine(table_bytes=table_bytes)
    found = {moves: hint(engine, moves) for moves in turns}
    total = turns.total()
    given_up = false_proofs = 0
    for moves, (column, outcome, _, _) in found.items():
        truth = referee.outcome(moves)
        worse = truth >= 0 and referee.outcome_of(moves, column) != truth
        given_up += worse * turns[moves]
        false_proofs += outcome is not None and (worse or outcome != truth)
    name = f"hints, {table_bytes >> 10} KiB table: results given up"
    yield Figure(name, f"{given_up} of {total:,}", "under 1 in 1,000", 1000 * given_up < total)
    yield Figure("  false proofs", str(false_proofs), "none", not false_proofs)
    slowest = max(each.guess_ms for each in found.values())
    yield Figure("  longest wait for a guess", f"{slowest:.0f} ms", "under 1000", slowest < 1000)
    for seconds, target in ((1, 0.97), (10, 0.995)):
        share = (
            sum(turns[m] for m, each in found.items() if each.proof_ms <= 1000 * seconds) / total
        )
        yield Figure(
            f"  proven within {seconds} s", f"{share:.2%}", f"{target:.1%}", share >= target
        )


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    referee, turns = Referee(), positions(options.games, 1)
    yield from analyses(referee, turns)
    for table_bytes in (TABLE_BYTES, TABLE_BYTES // 2):
        yield from hints(referee, turns, table_bytes)


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.bench.coach", description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    options = parser.parse_args(argv)
    if options.games < 1:
        parser.error("--games must be at least 1")
    return report(measure(options))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
