"""MicroPython's own benchmarks on the emulated Pico, beside a physical Pico's scores."""

import argparse
import math
import re
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from connect4.install.errors import InstallError
from connect4.install.image import Image
from tools.emulator.board import stock_image
from tools.emulator.pico import Pico
from tools.native.report import Figure, report

_RUN = b"\nbm_run(100, 100)\n"  # N and M, the sizes at which the physical Pico was scored
_PATIENCE_MS = 60_000


def read_scores(path: Path) -> dict[str, float]:
    """From lines of a benchmark's name and its score. The first line may be a heading."""
    scores = {}
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        try:
            name, text = line.split()
            if not 0 < float(text) < math.inf:
                raise ValueError
            scores[name] = float(text)
        except ValueError:
            if number > 1 and line.strip():
                raise InstallError(f"{path}, line {number}: expected a name and a score.") from None
    if not scores:
        raise InstallError(f"{path} has no scores.")
    return scores


def score(image: Image, script: bytes, flash_cache: bool) -> float:
    """As MicroPython's runner reckons it: the benchmark's units of work in a second."""
    with Pico(image.with_files({"/main.py": script}), 6, None, flash_cache) as pico:
        while b">>>" not in pico.usb and pico.now_ms < _PATIENCE_MS:
            pico.wait(200)
        said = pico.usb.decode(errors="replace")
    found = re.match(r"(\d+) (\d+) ", said)
    if not found:
        raise InstallError(f"The benchmark failed on the emulated Pico:\n{said[-600:]}")
    return 1e6 * int(found[2]) / int(found[1])


def _summary(ratios: list[float]) -> str:
    return f"{statistics.geometric_mean(ratios):.2f}, from {min(ratios):.2f} to {max(ratios):.2f}"


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    if not options.perfbench and not options.scores:
        yield Figure("MicroPython's benchmarks", "not run: give PERFBENCH=DIR and SCORES=FILE")
        return
    if not options.perfbench or not options.scores:
        raise InstallError("Give both PERFBENCH=DIR and SCORES=FILE.")
    physical = read_scores(options.scores)
    runner = (options.perfbench / "benchrun.py").read_bytes() + _RUN
    scripts = {name: (options.perfbench / f"{name}.py").read_bytes() + runner for name in physical}
    image = stock_image(options.image)
    cached, uncached = [], []
    yield Figure("speed against the physical Pico", "with the flash cache; with no waiting")
    for name, script in scripts.items():
        cached.append(score(image, script, True) / physical[name])
        uncached.append(score(image, script, False) / physical[name])
        yield Figure(name, f"{cached[-1]:.2f}; {uncached[-1]:.2f}")
    yield Figure("geometric mean, with the flash cache", _summary(cached))
    yield Figure("geometric mean, with no waiting", _summary(uncached))


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="make bench ARGS=perfbench", description=__doc__)
    parser.add_argument("--perfbench", type=Path, help="MicroPython's folder tests/perf_bench")
    parser.add_argument("--scores", type=Path, help="a physical Pico's scores, by name, one a line")
    parser.add_argument("--image", type=Path, help="MicroPython's UF2 for a Pico (else downloaded)")
    return report(measure(parser.parse_args(argv)))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
