"""`make bench`: every speed and memory figure, each beside its target."""

import argparse
import importlib
import sys

# Each part is a module with a `main`, and takes these of the options.
_PARTS = {
    "search": ("pons", "image"),
    "levels": ("pons",),
    "perfect": (),
    "coach": (),
    "review": ("image",),
    "solver": (),
    "arena": (),
    "auto": (),
    "puzzles": (),
    "board": ("image", "image_w", "rotary"),
    "instant": ("image", "image_w", "rotary"),
    "room": ("image", "image_w", "rotary"),
    "bot": ("image", "rotary"),
    "panels": ("image", "image_w", "rotary"),
    "perfbench": ("perfbench", "scores", "image"),
    "web": (),
}


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(_PARTS))
    parser.add_argument("--pons", help="a folder of Pascal Pons's test sets")
    parser.add_argument("--perfbench", help="MicroPython's folder tests/perf_bench")
    parser.add_argument("--scores", help="a physical Pico's scores on those benchmarks")
    parser.add_argument("--image", help="MicroPython's UF2 for a Pico (else downloaded)")
    parser.add_argument("--image-w", help="the same for a Pico W")
    parser.add_argument("--rotary", help="a copy of micropython-rotary (else downloaded)")
    options = vars(parser.parse_args(argv))
    if unknown := set(options["parts"]) - set(_PARTS):
        parser.error(f"there is no part {unknown.pop()}; the parts are {', '.join(_PARTS)}")
    short = []
    for part in options["parts"] or _PARTS:
        print(f"\n== {part}", flush=True)
        given = [f"--{n.replace('_', '-')}={options[n]}" for n in _PARTS[part] if options[n]]
        if importlib.import_module(f"tools.bench.{part}").main(given):
            short.append(part)
    if short:
        print("\nMissed a target or could not run: " + ", ".join(short), file=sys.stderr)
    return int(bool(short))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
