"""Writing the file that firmware/coach/puzzles.py reads."""

from binascii import crc32
from collections.abc import Sequence

from connect4.puzzles import Puzzle, digits

MAX_MOVES = 38


def encode(puzzles: Sequence[Puzzle]) -> bytes:
    content = b"C4PZ\x01"
    for index, (moves, discs) in enumerate(puzzles):
        record = bytes([discs]) + bytes.fromhex(digits(moves).ljust(MAX_MOVES, "0"))
        content += record + crc32(record, index).to_bytes(4, "little")
    return content
