"""The book as bytes: pages of 512, each ending in its CRC-32, started from the page's number.

A position's key is a byte for the size, then one for each column: a 1, and a bit for each disc from
the bottom, 1 for red. Of a position and its mirror image, the lower key stands for both.

- The first page has `C4BK`, the version, the numbers of the other pages, and each size's discs.
- Pages of results hold no keys. A hash of the key picks a page, and five of its bits for each bit
  of the answer, which is their parity. So a result takes one or two bits, and more bits mark the
  prepared moves. parity.c solves for a page's bits.
- Pages of replies are sorted by key. An entry is a byte with the length that it shares with the key
  before (3 bits), the result (2) and the column (3), and then the rest of its key.
"""

import ctypes
import struct
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from host_sim.runtime import load_pure
from tools.book.positions import SIZES, Size, native_library

FORMAT = load_pure("firmware.ai.book")
PAGE_BYTES: int = FORMAT.PAGE_BYTES
MOST_BYTES = 296 * 1024  # with littlefs's own pointers, 75 blocks of 4 KiB
_DATA_BYTES = PAGE_BYTES - 4
_HEADER = struct.Struct("<5sHH12s")
_MOST_BITS = 4010  # of a page's 4,056: with more, its equations seldom have a solution
_LOWEST_UNPLANNED = 4


class Reply(NamedTuple):
    column: int
    outcome: int


@dataclass
class Contents:
    """All by key. A position that `planned` lacks may read either way."""

    depths: dict[Size, int] = field(default_factory=dict)
    results: dict[bytes, int] = field(default_factory=dict)
    planned: dict[bytes, bool] = field(default_factory=dict)
    replies: dict[bytes, Reply] = field(default_factory=dict)


def encode(contents: Contents, results: list[bytes]) -> bytes:
    """`results` are the `result_pages`, which take a while to make."""
    replies = reply_pages(contents.replies)
    depths = bytes(contents.depths.get(size, 0) for size in SIZES)
    header = _HEADER.pack(FORMAT.MAGIC, len(results), len(replies), depths)
    pages = (page.ljust(_DATA_BYTES, b"\xff") for page in (header, *results, *replies))
    return b"".join(
        page + struct.pack("<I", zlib.crc32(page, number)) for number, page in enumerate(pages)
    )


def result_pages(contents: Contents) -> list[bytes]:
    """As few as hold the results, when each goes to the page that its digest names."""
    records = []
    for key, outcome in contents.results.items():
        bits = (0, FORMAT.DRAWN, FORMAT.WON)[outcome + 1]
        matter = FORMAT.WON if outcome == 1 else FORMAT.WON | FORMAT.DRAWN
        if key in contents.planned:
            bits |= 0 if contents.planned[key] else _LOWEST_UNPLANNED
            matter |= FORMAT.UNPLANNED if contents.planned[key] else _LOWEST_UNPLANNED
        records.append((FORMAT.digest(key, 256), matter.bit_count(), key + bytes([bits, matter])))
    fill = native_library("parity.c").fill
    # Pages fill unevenly, so the fullest is some 5% above the mean.
    for pages in count(1 + sum(size for _, size, _ in records) * 105 // 100 // _MOST_BITS):
        loads = [0] * pages
        for digest, size, _ in records:
            loads[digest % pages] += size
        if max(loads) > _MOST_BITS:
            continue
        shares: list[list[bytes]] = [[] for _ in loads]
        for digest, _, record in records:
            shares[digest % pages].append(record)
        made = [ctypes.create_string_buffer(_DATA_BYTES) for _ in loads]
        if all(fill(p, b"".join(sorted(s)), len(s)) for p, s in zip(made, shares, strict=True)):
            return [page.raw for page in made]
    raise AssertionError


def reply_pages(replies: Mapping[bytes, Reply]) -> list[bytes]:
    pages: list[bytes] = []
    before = b""
    for key, (column, outcome) in sorted(replies.items()):
        code = 8 * (outcome + 1) + column
        shared = next(n for n in range(8) if key[n : n + 1] != before[n : n + 1])
        if pages and len(pages[-1]) + 9 - shared < _DATA_BYTES:
            pages[-1] += bytes([shared << 5 | code]) + key[shared:]
        else:
            pages.append(bytes([code]) + key)
        before = key
    return pages


def damaged_pages(book: bytes) -> list[int]:
    """Those that fail their checksum or are missing. Without a header, just page 0."""

    def sound(number: int) -> bool:
        page = book[number * PAGE_BYTES : (number + 1) * PAGE_BYTES]
        return page[_DATA_BYTES:] == struct.pack("<I", zlib.crc32(page[:_DATA_BYTES], number))

    if not (book.startswith(FORMAT.MAGIC) and sound(0)):
        return [0]
    _, results, replies, _ = _HEADER.unpack_from(book)
    return [number for number in range(1 + results + replies) if not sound(number)]


def replies_in(book: bytes) -> Iterator[tuple[bytes, Reply]]:
    """The keys and replies of a book, which is taken to be sound."""
    _, results, replies, _ = _HEADER.unpack_from(book)
    key = b""
    for number in range(1 + results, 1 + results + replies):
        at = number * PAGE_BYTES
        while (code := book[at]) != 255:
            end = at + 9 - (code >> 5)
            key, at = key[: code >> 5] + book[at + 1 : end], end
            yield key, Reply(code & 7, (code >> 3 & 3) - 1)


def moves_of(key: bytes) -> bytes:
    """A game that leads to the position."""
    columns = [[int(bit) for bit in f"{column:b}"[1:]] for column in key[1:]]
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
