"""The search's results and nodes on Pascal Pons's test sets, which are not part of this project."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from connect4.install.errors import InstallError
from connect4.notation.position import parse_moves
from tools.bench.report import Figure
from tools.book.referee import sign
from tools.native.engines import UNLIMITED, native_engine, run

# The mean nodes of Pons's own weak solver.
_SETS = {"Test_L3_R1": 29, "Test_L2_R1": 533, "Test_L2_R2": 20_210, "Test_L1_R1": 22_230}


def read(path: Path) -> list[tuple[bytes, int]]:
    """Each position's moves, and its outcome for the side to move."""
    positions = []
    for number, line in enumerate(path.read_text("utf-8", "replace").splitlines(), 1):
        try:
            moves, score = line.split()
            positions.append((parse_moves(moves), sign(int(score))))
        except ValueError as error:
            problem = f"{path}, line {number}, is not moves and a score: {error}"
            raise InstallError(problem) from None
    if not positions:
        raise InstallError(f"{path} is empty.")
    return positions


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    if not options.pons:
        yield Figure("Pons's sets", "not run: give PONS=DIR")
        return
    engine = native_engine()
    for name, bar in _SETS.items():
        positions, nodes, right = read(options.pons / name), 0, 0
        for moves, outcome in positions:
            engine.start_solve(moves, 7, 6, UNLIMITED, False)
            nodes += run(engine).nodes
            right += engine.outcome == outcome
        count = len(positions)
        yield Figure(f"{name}: right", f"{right} of {count}", "all", right == count)
        yield Figure("  mean nodes", f"{nodes / count:,.0f}", f"below {bar:,}", nodes / count < bar)
