"""How time and memory grow with a file's games, and how soon a long line is refused."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from connect4.notation import tagged
from connect4.notation.games import Game
from firmware.game.rules import Grid
from tools.bench.report import Figure


def _games(count: int) -> str:
    chance, texts = random.Random(1), []
    for _ in range(count):
        grid = Grid(7, 6)
        while not grid.over:
            grid.drop(chance.choice(grid.legal()))
        first, second = chance.sample(("Ann", "Bo", "Cy", "Di"), 2)
        texts.append(tagged.write(Game(grid.moves, names=(first, second))))
    return "".join(texts)


def _summarise(text: str, status: int) -> tuple[float, float]:
    """The command's seconds of processor time, and its peak in MB."""
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "games")).write_text(text, "utf-8")
        command = [sys.executable, "-m", "connect4", "review", "--summary", "--file", file]
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, ended, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(ended) != status:
        raise OSError(f"review did not exit with {status}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    few = 30 if options.quick else 300
    (short, small), (long, large) = (_summarise(_games(few * times), 0) for times in (1, 10))
    name = f"{few} and {few * 10:,} games"
    yield Figure(f"{name}: time", f"{short:.1f} s, {long:.1f} s", "11 times", long <= 11 * short)
    yield Figure(
        f"{name}: memory", f"{small:.0f} MB, {large:.0f} MB", "5% more", large <= 1.05 * small
    )
    seconds, _ = _summarise("4 " * 5_000_000, 2)
    yield Figure("refusing a line of 10 MB", f"{seconds:.2f} s", "1 s", seconds <= 1)
