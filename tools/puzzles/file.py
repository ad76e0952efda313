"""Writing the module that firmware/coach/puzzles.py reads."""

from collections.abc import Sequence

from connect4.puzzles import Puzzle, digits
from host_sim import paths

PATH = paths.FIRMWARE / "coach" / "puzzle_data.py"
MAX_MOVES = 30

_HEAD = '''"""From `make puzzles`. Each is a byte of discs, and 30 hex digits: moves, then 0s."""

# fmt: off
RECORDS = (
'''
_LITERAL_WIDTH = 96


def source(puzzles: Sequence[Puzzle]) -> str:
    lines = [b""]
    for byte in b"".join(_record(*puzzle) for puzzle in puzzles):
        if len(repr(lines[-1] + bytes([byte]))) > _LITERAL_WIDTH:
            lines.append(b"")
        lines[-1] += bytes([byte])
    return _HEAD + "".join(f"    {line!r}\n" for line in lines) + ")\n"


def _record(moves: bytes, discs: int) -> bytes:
    if len(moves) > MAX_MOVES:
        raise ValueError(f"The puzzle {digits(moves)} has more than {MAX_MOVES} moves.")
    return bytes([discs]) + bytes.fromhex(digits(moves).ljust(MAX_MOVES, "0"))
