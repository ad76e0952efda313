"""Spending the room that is left on the hard 7x6 positions that games meet most often."""

import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tools.book.file import Reply, moves_of
from tools.book.positions import FULL_SIZE, Position, Solver
from tools.native.engines import capped_engine, native_engine, run
from tools.native.games import Grid, everyone

# Not those of the benchmarks, which would otherwise measure games that the book has seen.
SEEDS = range(1000, 1008)
_GAMES_A_SEED = 2500
_DISCS = range(10, 14)
_HARD_NODES = 30_000  # a proof of more than this keeps a hint waiting for about a second


def met_in_games(book: Path, seed: int) -> Counter[bytes]:
    """How often each position comes up, by its key, between levels and scripted players."""
    players, lots = everyone(native_engine(book), seed), random.Random(seed)
    met: Counter[bytes] = Counter()
    for _ in range(_GAMES_A_SEED):
        pair, grid = lots.choices(players, k=2), Grid(*FULL_SIZE)
        while not grid.over and len(grid.moves) < _DISCS[-1]:
            grid.drop(pair[grid.turn - 1](grid))
            if len(grid.moves) in _DISCS and not grid.over:
                met[FULL_SIZE.position(grid.moves).key] += 1
    return met


def ranked(met: Counter[bytes]) -> list[bytes]:
    """Of two positions that came up equally often, the earlier is likelier to come up again."""
    return sorted(met, key=lambda key: (-met[key], sum(map(int.bit_length, key[1:])), key))


def hard_ones(book: Path, keys: list[bytes]) -> Iterator[tuple[Position, int]]:
    """Those that `perfect` is slow to prove, and so are none of its own, each with a guess."""
    trial, guesser = capped_engine(_HARD_NODES, 16384, False, book), native_engine(book)
    for key in keys:
        moves = moves_of(key)
        trial.start_move(moves, *FULL_SIZE, "perfect", 0)
        run(trial)
        if trial.source == "unproven":
            guesser.start_move(moves, *FULL_SIZE, "medium", 0)
            run(guesser)
            yield Position(key, moves), guesser.column


def reply(solver: Solver, position: Position, guess: int) -> Reply:
    """The guess if it is a best move, and otherwise the most central one that is."""
    outcome = solver.outcome(position)
    children = dict(FULL_SIZE.children(position))
    columns = (col for col in (guess, 3, 2, 4, 1, 5, 0, 6) if col in children)
    best = (col for col in columns if outcome < 0 or -solver.outcome(children[col]) == outcome)
    return Reply(next(best), outcome)
