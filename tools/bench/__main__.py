"""`make bench`: every figure of strength, speed and memory, each beside its target."""

import argparse
import importlib
import sys
from pathlib import Path

from tools.bench import builds, web
from tools.bench.report import report

# Each but the last is a module with a `measure`, which takes the options and yields figures.
_PARTS = (
    "search levels variants perfect auto coach review solver files "
    "board instant room bot panels perfbench web"
).split()


def _run(part: str, options: argparse.Namespace) -> int:
    if part == "web":
        return web.main([])
    return report(importlib.import_module(f"tools.bench.{part}").measure(options))


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(_PARTS))
    parser.add_argument("--quick", action="store_true", help="a tenth of the games: shares scatter")
    parser.add_argument("--pons", type=Path, help="a folder of Pascal Pons's test sets")
    parser.add_argument("--perfbench", type=Path, help="MicroPython's folder tests/perf_bench")
    parser.add_argument("--scores", type=Path, help="a physical Pico's scores on those benchmarks")
    builds.add_options(parser)
    options = parser.parse_args(argv)
    if unknown := set(options.parts) - set(_PARTS):
        parser.error(f"there is no part {unknown.pop()}; the parts are {', '.join(_PARTS)}")
    short = []
    for part in options.parts or _PARTS:
        print(f"\n== {part}", flush=True)
        if _run(part, options):
            short.append(part)
    if short:
        print("\nMissed a target or could not run: " + ", ".join(short), file=sys.stderr)
    return int(bool(short))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
