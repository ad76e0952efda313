"""The desktop's solver beside bitbully with its book, on random positions. Times are CPU time."""

import argparse
import json
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from connect4.analysis import Position
from connect4.engine import prover, solver
from host_sim import paths
from tools.bench.report import Figure
from tools.book.referee import Referee
from tools.native.engines import native_engine
from tools.native.games import mixed_games

_MOST_DISCS = 18
_HARD = "444441111177"
# Each with the seconds that it may take.
_COMMANDS = (
    ("analyse 6666762245", 2),
    ("analyse 44533267112", 2),
    ("review 4444325624633256167321", 3),
    ("match hard medium --games 1000 --jobs 2", 60),
    ("match hard medium --games 1000 --jobs 2 --seed 1", 60),
)
# From a small process in between, since on Linux a child's peak starts at its parent's size.
_PEAK_MEMORY = """
import resource, subprocess, sys
command = [sys.executable, "-m", "host_sim", "analyse", sys.argv[1]]
subprocess.run(command, capture_output=True, check=True)
unit = 1 if sys.platform == "darwin" else 1024
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit)
"""


def random_position(chance: random.Random, discs: int) -> Position:
    """Any moves, except that none lets a four be made."""
    position = Position()
    while len(position.moves) < discs:
        then = map(position.after, chance.sample(position.playable, len(position.playable)))
        quiet = (each for each in then if not any(each.after(c).winner for c in each.playable))
        position = next(quiet, Position())
    return position


def as_referee(found: dict[str, Any], discs: int) -> dict[int, int]:
    """An analysis as bitbully scores it: the winner's unplayed discs plus one, with a sign."""
    signs = {"win": 1, "loss": -1}
    return {
        col: 0 if result == "draw" else signs[result] * ((44 - discs - found["plies"][col]) // 2)
        for col, result in enumerate(found["columns"])
        if result
    }


def _timed(function: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return function(), time.process_time() - start


def _ratio(name: str, times: list[tuple[float, float]], target: float) -> Figure:
    ours, theirs = zip(*times, strict=True)
    ratio = sum(ours) / sum(theirs)
    value = f"{sum(ours):.2f} s to {sum(theirs):.2f} s, {ratio:.2f} times"
    value += f"; longest {1000 * max(ours):.1f} ms to {1000 * max(theirs):.1f}"
    return Figure(name, value, f"at most {target}", ratio <= target)


def beside_bitbully(positions: list[Position]) -> Iterator[Figure]:
    """bitbully gives no line, so both our times are held against the same one of its."""
    referee = Referee()
    bare, few_discs, lined = [], [], []
    differing = wrong = 0
    for position in positions:
        found, ours_s = _timed(partial(solver.analyse, position, with_line=False))
        truth, theirs_s = _timed(partial(referee.scores, bytes(position.moves)))
        bare.append((ours_s, theirs_s))
        if 6 <= len(position.moves) <= 11:
            few_discs.append((ours_s, theirs_s))
        differing += as_referee(found, len(position.moves)) != truth
    yield _ratio("every column with its distance", bare, 0.3)
    yield _ratio("  6 to 11 discs", few_discs, 1.0)
    yield Figure("  answers that differ", f"{differing} of {len(positions)}", "none", not differing)
    prover._idle.clear()  # or they would remember the opening from the first round
    for position, (_, theirs_s) in zip(positions, bare, strict=True):
        found, ours_s = _timed(partial(solver.analyse, position))
        lined.append((ours_s, theirs_s))
        wrong += not _line_ends_as_said(position, found)
    yield _ratio("with the line too", lined, 0.7)
    yield Figure("  lines that end otherwise", str(wrong), "none", not wrong)


def _line_ends_as_said(position: Position, found: dict[str, Any]) -> bool:
    line = found["line"]
    end = Position(position.moves + line)
    winner = {"win": position.turn, "loss": 3 - position.turn, "draw": 0}[found["result"]]
    length = found["plies"][line[0]] or 42 - len(position.moves)
    return (end.over, end.winner, len(line)) == (True, winner, length)


def reviews(games: int) -> Iterator[Figure]:
    unexplained = unknown = 0
    longest_s = 0.0
    for moves in mixed_games(native_engine(), games, 1):
        review, seconds = _timed(partial(solver.review, Position(moves)))
        longest_s = max(longest_s, seconds)
        notes = solver.report(review)["notes"]
        unexplained += sum(note["better"] is None for note in notes if note["gave_up"])
        unknown += len(moves) - solver.judged(review)
    yield Figure(f"longest review of {games} games", f"{longest_s:.2f} s")
    yield Figure("  moves not judged", str(unknown), "none", not unknown)
    yield Figure("  mistakes with no better move", str(unexplained), "none", not unexplained)


def _python(*arguments: str) -> str:
    return subprocess.check_output([sys.executable, *arguments], cwd=paths.ROOT, text=True)


def whole_commands() -> Iterator[Figure]:
    for command, limit in _COMMANDS:
        start = time.monotonic()
        found = json.loads(_python("-m", "host_sim", *command.split(), "--json"))
        seconds = time.monotonic() - start
        met = seconds <= limit and "unknown" not in found.get("columns", ())
        yield Figure(command, f"{seconds:.2f} s by the clock", f"{limit} s", met)
    megabytes = int(_python("-c", _PEAK_MEMORY, _HARD)) / 1e6
    yield Figure("memory of one analysis", f"{megabytes:.0f} MB", "under 500 MB", megabytes < 500)


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    solver.prepare()
    chance, count = random.Random(1), 200 if options.quick else 2000
    positions = [random_position(chance, n % (_MOST_DISCS + 1)) for n in range(count)]
    yield from whole_commands()
    yield from beside_bitbully(positions)
    yield from reviews(count // 10)
