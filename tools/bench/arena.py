"""How long `connect4 match` takes, as whole commands."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator

from connect4.engine import cores, solver
from host_sim.paths import ROOT
from tools.native.report import Figure, report

_TARGET_S = 60
_CORES = 2


def _timed(name: str, arguments: str, target_s: int | None = None) -> Figure:
    command = [sys.executable, "-m", "host_sim", "match", *arguments.split(), f"--jobs={_CORES}"]
    before, start = os.times(), time.monotonic()
    subprocess.run(command, cwd=ROOT, capture_output=True, check=True)
    seconds, after = time.monotonic() - start, os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])  # of the children
    value = f"{seconds:.1f} s by the clock, {cpu:.1f} s of CPU"
    if target_s is None:
        return Figure(name, value)
    return Figure(name, value, f"under {target_s} s", seconds < target_s)


def measure() -> Iterator[Figure]:
    solver.prepare()  # so that no command has to compile
    yield Figure("cores used", str(min(_CORES, cores.count())))
    yield _timed("1,000 games of hard against medium", "hard medium --games 1000", _TARGET_S)
    yield _timed("  in order, with a seed", "hard medium --games 1000 --seed 1", _TARGET_S)
    careful = "examples/careful.py easy --games 100 --openings --seed 1"
    yield _timed("100 games of careful.py, from openings", careful)
    yield _timed("  with --grade", careful + " --grade")


def main(argv: list[str]) -> int:
    argparse.ArgumentParser(prog="python -m tools.bench.arena", description=__doc__).parse_args(
        argv
    )
    return report(measure())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
