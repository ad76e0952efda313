"""Reading Pascal Pons's test sets, which are not part of this project."""

import argparse
from pathlib import Path

from connect4.notation.position import parse_moves
from tools.book.referee import sign

SETS = ("Test_L3_R1", "Test_L2_R1", "Test_L2_R2", "Test_L1_R1")
Positions = list[tuple[bytes, int]]  # the moves, and the outcome for the side to move


def add_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--pons", type=_folder, default={}, metavar="DIR", help="a folder with " + ", ".join(SETS)
    )


def _folder(text: str) -> dict[str, Positions]:
    return {name: read(Path(text, name)) for name in SETS}


def read(path: Path) -> Positions:
    try:
        lines = path.read_text("utf-8").splitlines()
    except (OSError, UnicodeError) as error:
        raise argparse.ArgumentTypeError(f"cannot read {path}: {error}") from None
    positions = []
    for number, line in enumerate(lines, 1):
        try:
            moves, score = line.split()
            positions.append((parse_moves(moves), sign(int(score))))
        except ValueError as error:
            problem = f"{path}, line {number}, is not moves and a score: {error}"
            raise argparse.ArgumentTypeError(problem) from None
    if not positions:
        raise argparse.ArgumentTypeError(f"{path} is empty")
    return positions
