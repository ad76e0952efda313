"""The book as bytes, in the format that firmware/ai/book.py describes."""

import struct
import zlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from host_sim.runtime import load_pure

_format = load_pure("firmware.ai.book")


class Reply(NamedTuple):
    column: int
    outcome: int

    def mirrored(self, really: bool) -> "Reply":
        return Reply(6 - self.column, self.outcome) if really else self


def key_of(moves: bytes) -> tuple[bytes, bool]:
    """The key of a position, and whether it is that of the mirror image."""
    key = bytearray(7)
    mirrored = _format.write_key(key, moves, len(moves))
    return bytes(key), mirrored


def columns_of(key: bytes) -> list[list[int]]:
    """The discs of each column from the bottom up: 0 for yellow, 1 for red."""
    return [[int(bit) for bit in f"{column:b}"[1:]] for column in key]


def moves_of(key: bytes) -> bytes:
    """A game that leads to the position."""
    columns = columns_of(key)
    discs = sum(map(len, columns))
    dead_ends: set[bytes] = set()

    def complete(moves: bytes) -> bytes | None:
        if len(moves) == discs:
            return moves
        if bytes(sorted(moves)) not in dead_ends:
            for col, column in enumerate(columns):
                if column[moves.count(col) :][:1] == [len(moves) % 2]:
                    if game := complete(moves + bytes([col])):
                        return game
            dead_ends.add(bytes(sorted(moves)))
        return None

    moves = complete(b"")
    if moves is None:
        raise ValueError(f"No game leads to the position with the key {key.hex()}.")
    return moves


def encode(replies: Mapping[bytes, Reply]) -> bytes:
    entries = b"".join(
        key + bytes([column + 8 * (outcome + 1)])
        for key, (column, outcome) in sorted(replies.items())
    )
    most_discs = max((sum(map(len, columns_of(key))) for key in replies), default=0)
    header = struct.pack(
        _format.HEADER, _format.MAGIC, _format.VERSION, most_discs, len(replies), 0
    )[:-4]
    return header + struct.pack("<I", zlib.crc32(entries + header)) + entries


def decode(book: bytes) -> Iterator[tuple[bytes, Reply]]:
    """The keys and replies of a book, which is taken to be sound."""
    for start in range(_format.HEADER_BYTES, len(book), _format.ENTRY_BYTES):
        reply = book[start + 7]
        yield book[start : start + 7], Reply(reply & 7, (reply >> 3) - 1)
