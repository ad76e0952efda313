"""Print `MOVES N` for each puzzle, easiest first: the side to move wins with its Nth disc."""

import argparse

from host_sim.runtime import load_pure

Puzzle = tuple[bytes, int]  # the moves so far, and the discs to win with


def read_all() -> list[Puzzle]:
    """By the firmware's own reader."""
    puzzles = load_pure("firmware.coach.puzzles")
    return [puzzles.read(index) for index in range(puzzles.COUNT)]


def digits(moves: bytes) -> str:
    return "".join(str(col + 1) for col in moves)


def main(options: argparse.Namespace) -> int:
    for moves, discs in read_all():
        print(digits(moves), discs)
    return 0
