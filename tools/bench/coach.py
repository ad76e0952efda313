"""How right and how quick hints are, over games between levels and casual players."""

import argparse
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from tools.bench.report import Figure
from tools.book.referee import Referee
from tools.native.engines import Effort, native_engine
from tools.native.games import mixed_games


class Hint(NamedTuple):
    column: int
    outcome: int | None
    guess_ms: float
    proof_ms: float  # infinite if there is none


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


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    engine, referee = native_engine(), Referee()
    games = mixed_games(engine, 100 if options.quick else 1000, 1)
    turns = Counter(moves[:count] for moves in games for count in range(len(moves)))
    found = {moves: hint(engine, moves) for moves in turns}
    total = turns.total()
    given_up = false_proofs = 0
    for moves, (column, outcome, _, _) in found.items():
        truth = referee.outcome(moves)
        worse = truth >= 0 and referee.outcome_of(moves, column) != truth
        given_up += worse * turns[moves]
        false_proofs += outcome is not None and (worse or outcome != truth)
    name = "hints that give up a result"
    yield Figure(name, f"{given_up} of {total:,}", "under 1 in 1,000", 1000 * given_up < total)
    yield Figure("  false proofs", str(false_proofs), "none", not false_proofs)
    slowest = max(each.guess_ms for each in found.values())
    yield Figure("  longest wait for a guess", f"{slowest:.0f} ms", "under 1000", slowest < 1000)
    for seconds, target in ((1, 0.97), (10, 0.995)):
        share = sum(turns[m] for m in turns if found[m].proof_ms <= 1000 * seconds) / total
        name = f"  proven within {seconds} s"
        yield Figure(name, f"{share:.2%}", f"{target:.1%}", share >= target)
