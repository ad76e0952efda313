"""MicroPython's own benchmarks on the emulated Pico, beside a physical Pico's scores."""

import argparse
import math
import re
import statistics
from collections.abc import Iterator
from pathlib import Path

from connect4.install.errors import InstallError
from connect4.install.image import Image
from tools.bench.report import Figure
from tools.emulator.board import stock_image
from tools.emulator.pico import Pico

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


def score(image: Image, script: bytes) -> float:
    """As MicroPython's runner reckons it: the benchmark's units of work in a second."""
    with Pico(image.with_files({"/main.py": script}), 6, None) as pico:
        while b">>>" not in pico.usb and pico.now_ms < _PATIENCE_MS:
            pico.wait(200)
        said = pico.usb.decode(errors="replace")
    found = re.match(r"(\d+) (\d+) ", said)
    if not found:
        raise InstallError(f"The benchmark failed on the emulated Pico:\n{said[-600:]}")
    return 1e6 * int(found[2]) / int(found[1])


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    if not (options.perfbench and options.scores):
        yield Figure("MicroPython's benchmarks", "not run: give PERFBENCH=DIR and SCORES=FILE")
        return
    physical = read_scores(options.scores)
    runner = (options.perfbench / "benchrun.py").read_bytes() + _RUN
    image, ratios = stock_image(options.image), []
    for name in physical:
        script = (options.perfbench / f"{name}.py").read_bytes() + runner
        ratios.append(score(image, script) / physical[name])
        yield Figure(f"{name}: speed to a physical Pico's", f"{ratios[-1]:.2f}")
    yield Figure("geometric mean", f"{statistics.geometric_mean(ratios):.2f}")
