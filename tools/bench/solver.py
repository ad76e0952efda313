"""The desktop's solver beside bitbully with its book, on fresh positions. Times are CPU time."""

import argparse
import json
import random
import statistics
import subprocess
import sys
import time
from array import array
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from connect4.analysis import Position
from connect4.engine import cores, kernels, opening, scores, solver
from connect4.engine.prover import ALL_COLUMNS, borrowed
from host_sim import paths
from host_sim.runtime import load_pure
from tools.book.referee import Referee
from tools.native.engines import TABLE_BYTES, native_engine, twin_functions
from tools.native.games import everyone, play
from tools.native.report import Figure, report

_MOST_DISCS = 18
_BANDS = (range(0, 6), range(6, 12), range(12, 15), range(15, 19))
_RACE_NODES = 2_000_000
_RACE_HEATS = 10
_OPENINGS_CHECKED = 200
_GAMES = 200
_HARD = "444441111177"
# Each with the seconds that it may take.
_COMMANDS = (
    ("analyse 6666762245", 2),
    ("analyse 44533267112", 2),
    ("review 4444325624633256167321", 3),
)
_PEAK_MEMORY = """
import resource, sys
from connect4.analysis import analyse
analyse(sys.argv[1])
unit = 1 if sys.platform == "darwin" else 1024
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit)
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


def beside_bitbully(positions: list[Position]) -> Iterator[Figure]:
    referee = Referee()
    ours, theirs = [0.0] * (_MOST_DISCS + 1), [0.0] * (_MOST_DISCS + 1)
    differing = bad_lines = 0
    whole_times = []
    for position in positions:
        discs = len(position.moves)
        found, seconds = _timed(partial(solver.analyse, position, with_line=False))
        ours[discs] += seconds
        truth, seconds = _timed(partial(referee.scores, bytes(position.moves)))
        theirs[discs] += seconds
        differing += as_referee(found, discs) != truth
    for position in positions:
        found, seconds = _timed(partial(solver.analyse, position))
        whole_times.append(seconds)
        line = found["line"]
        end = Position(position.moves + line)
        winner = {"win": position.turn, "loss": 3 - position.turn, "draw": 0}[found["result"]]
        length = found["plies"][line[0]] or 42 - len(position.moves)
        bad_lines += (end.over, end.winner, len(line)) != (True, winner, length)

    ratio = sum(ours) / sum(theirs)
    value = f"{sum(ours):.1f} s to {sum(theirs):.1f} s, {ratio:.2f} times"
    yield Figure("every column with its distance", value, "at most 1.0", ratio <= 1)
    for band in _BANDS:
        count = sum(len(position.moves) in band for position in positions)
        mine, other = (1000 * sum(each[discs] for discs in band) / count for each in (ours, theirs))
        yield Figure(f"  {band[0]} to {band[-1]} discs: mean", f"{mine:.1f} ms to {other:.1f} ms")
    yield Figure("  with the line too", f"{sum(whole_times) / sum(theirs):.2f} times")
    yield Figure("    median; most", _median_and_most(whole_times))
    yield Figure("  answers that differ", f"{differing} of {len(positions)}", "none", not differing)
    yield Figure("  lines that end otherwise", str(bad_lines), "none", not bad_lines)


def opening_against_search(chance: random.Random) -> Figure:
    """A position's score in the file must be that of its best column, which is searched for."""
    wrong = 0
    for _ in range(_OPENINGS_CHECKED):
        moves = bytes(random_position(chance, opening.DISCS).moves)
        with borrowed(7, 6, lambda nodes: None) as prover:
            looked_up = scores.of_position(prover, moves)
            looked_up.find_exact()
            score = looked_up.possible[0]
            reached = [
                prover.column_reaching(moves, goal, ALL_COLUMNS) for goal in (score, score + 1)
            ]
        wrong += reached[0] is None or reached[1] is not None
    value = f"{wrong} of {_OPENINGS_CHECKED}"
    return Figure("opening scores that our search disputes", value, "none", not wrong)


def reviews(chance: random.Random) -> Iterator[Figure]:
    players, times = everyone(native_engine(), chance.randrange(10**6)), []
    mistakes = unexplained = unknown = 0
    for _ in range(_GAMES):
        game = Position(play(chance.choice(players), chance.choice(players)).moves)
        review, seconds = _timed(partial(solver.review, game))
        times.append(seconds)
        notes = [note for note in solver.report(review)["notes"] if note["gave_up"]]
        mistakes += len(notes)
        unexplained += sum(note["better"] is None for note in notes)
        unknown += len(game.moves) - solver.judged(review)
    yield Figure(f"reviews of {_GAMES} games: median; most", _median_and_most(times))
    yield Figure("  moves not judged", str(unknown), "none", not unknown)
    value = f"{unexplained} of {mistakes}"
    yield Figure("  mistakes with no better move", value, "none", not unexplained)


def _median_and_most(times: list[float]) -> str:
    return f"{statistics.median(times):.3f} s; {max(times):.2f} s"


def beside_c() -> Figure:
    """The first nodes of the empty board's proof, in turns, with the Pico's table."""
    kernel = load_pure(kernels.KERNEL)

    def heat(functions: kernels.Functions) -> float:
        stack, table = array("I", bytes(4 * kernel.STACK_WORDS)), bytearray(TABLE_BYTES)
        stack[kernel.SLOT_BITS] = (TABLE_BYTES // 8).bit_length() - 1
        functions["rank_cells"](stack, 7, 6, 0, 0)
        room = functions["load"](stack, bytearray(1), 0, 7, 6) & ALL_COLUMNS
        functions["set_question"](stack, kernel.DRAW, kernel.DRAW + 1, 0, room)
        return _timed(lambda: functions["advance"](stack, table, _RACE_NODES, 1))[1]

    heats = [(heat(kernels.compiled()), heat(twin_functions())) for _ in range(_RACE_HEATS)]
    ours, twin = (_RACE_NODES / min(times) / 1e6 for times in zip(*heats, strict=True))
    value = f"{ours:.1f} to {twin:.1f} million, {ours / twin:.2f} times"
    return Figure("nodes a second, to the same in C", value, "at least 0.9", ours >= 0.9 * twin)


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


def measure(count: int, seed: int) -> Iterator[Figure]:
    solver.prepare()
    chance = random.Random(seed)
    yield Figure("solver", f"{count} positions, seed {seed}, {cores.count()} cores")
    yield from whole_commands()
    yield beside_c()
    yield from beside_bitbully(
        [random_position(chance, n % (_MOST_DISCS + 1)) for n in range(count)]
    )
    yield opening_against_search(chance)
    yield from reviews(chance)


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.bench.solver", description=__doc__)
    parser.add_argument("--positions", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="else a new one")
    options = parser.parse_args(argv)
    if options.positions <= _MOST_DISCS:
        parser.error(f"it takes at least {_MOST_DISCS + 1} positions, one for each number of discs")
    return report(measure(options.positions, options.seed))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
