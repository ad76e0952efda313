"""`make stress`: power cuts, wear, load, fuzzing and the soak. Name parts to run only those."""

import argparse
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tools.check import find_micropython
from tools.stress import formats, load, power_cuts, soak
from tools.unix import launch

Line = tuple[str, bool]
_FULL = 200
_EVENTS = 1_000_000
_GROWTH_BYTES = 2048  # the totals gain kinds of result, and a list keeps the room it once had


def cuts() -> Iterator[Line]:
    for history, count in ((0, 4000), (_FULL - 5, 8000)):
        result = power_cuts.cut_everywhere(count, history)
        where = f"{result.cuts} cuts in {result.games} games, from a history of {history}"
        yield f"{where}: {len(result.faults)} faults {result.faults[:3] or ''}", not result.faults


def wear() -> Iterator[Line]:
    result = power_cuts.wear(2000, _FULL)
    text = (
        f"{result.erases_per_move:.2f} erases a move; the flash lasts {result.life_in_games:,.0f} "
        f"games by its most erased block"
    )
    yield text, result.erases_per_move < 0.5


def competition() -> Iterator[Line]:
    for tables in (1, 32):
        result = load.compete(tables, 10_000, 10_000)
        text = (
            f"{tables} at a time: {result.attempts} attempts ({result.moves} legal) and "
            f"{result.reads} reads; {len(result.faults)} illegal states"
        )
        yield text, not result.faults


def files() -> Iterator[Line]:
    found = formats.faults(2000)
    yield f"2000 boots on spoilt files: {len(found)} faults {found[:2] or ''}", not found
    found = formats.lost_games(5000)
    yield f"5000 spoilt files of games: {len(found)} lost another {found[:2] or ''}", not found


def monkey() -> Iterator[Line]:
    micropython = find_micropython()
    if not micropython:
        yield "not run: MicroPython's unix port is missing; see `make setup`", False
        return
    with tempfile.TemporaryDirectory() as folder:
        program = launch.build(Path(folder, "program"))
        output = launch.run(micropython, program, Path(folder, "flash"), "monkey", _EVENTS, 1)
    found = re.findall(r"^fault .*", output, re.M)
    heap = [int(used) for used in re.findall(r"^heap \d+ (\d+)", output, re.M)]
    gap = min(int(size) for size in re.findall(r"^gap \d+ (\d+)", output, re.M))
    text = (
        f"{_EVENTS:,} events: {len(found)} faults"
        f"{found[:6] or ''}; bytes in use at rest, after each fifth: {heap}"
        f"; the largest gap never fell under {gap}"
    )
    yield text, not found and heap[-1] <= heap[0] + _GROWTH_BYTES and f"heap {_EVENTS} " in output


def main(argv: list[str]) -> int:
    parts = {part.__name__: part for part in (cuts, wear, competition, files, monkey)}
    parts["soak"] = lambda: soak.lines(options)
    parser = argparse.ArgumentParser(prog="make stress", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    soak.add_options(parser)
    options = parser.parse_args(argv)
    chosen = options.parts or list(parts)
    if unknown := set(chosen) - set(parts):
        parser.error(f"there is no part {unknown.pop()}; the parts are {', '.join(parts)}")
    failed = False
    for name in chosen:
        for text, passed in parts[name]():
            print(f"{'ok    ' if passed else 'FAILED'} {name}: {text}", flush=True)
            failed |= not passed
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
