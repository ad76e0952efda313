"""Print `MOVES N` for each puzzle, easiest first: the side to move wins with its Nth disc."""

import argparse
import sys
from pathlib import Path

from host_sim import paths
from host_sim.runtime import load_pure

FILE = paths.FIRMWARE / "ai" / "puzzles.bin"

Puzzle = tuple[bytes, int]  # the moves so far, and the discs to win with


def read_all(path: Path) -> list[Puzzle]:
    """By the firmware's own reader, which raises a ValueError if the file is damaged."""
    puzzles = load_pure("firmware.coach.puzzles")
    return [puzzles.read(index, str(path)) for index in range(puzzles.COUNT)]


def digits(moves: bytes) -> str:
    return "".join(str(col + 1) for col in moves)


def main(argv: list[str]) -> int:
    argparse.ArgumentParser(prog="connect4 puzzles", description=__doc__).parse_args(argv)
    try:
        puzzles = read_all(FILE)
    except ValueError as error:
        print(f"{FILE}: {error}.", file=sys.stderr)
        return 1
    for moves, discs in puzzles:
        print(digits(moves), discs)
    return 0
