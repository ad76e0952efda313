"""The opening book, searched where it lies in flash.

    header   "C4BK", version (2 bytes), the most discs in any entry (2), entries (4), and the
             CRC-32 of the entries followed by those 12 bytes (4); all little-endian
    entries  8 bytes each, sorted: a key, then the reply's column + 8 * (outcome + 1)

A key has a byte for each column: a 1, then a bit for each disc from the bottom up, 1 for red.
Of a position and its mirror image, only the one with the lower key is kept.
"""

import struct
from binascii import crc32

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

MAGIC = b"C4BK"
VERSION = const(1)
HEADER = "<4sHHII"
HEADER_BYTES = const(16)
ENTRY_BYTES = const(8)

_CHUNK_BYTES = const(1024)
_PROBES_A_STEP = const(3)


def write_key(key: bytearray, moves: bytes | bytearray, count: int) -> bool:
    """Put the key of the position after `count` moves in `key`. True if it is the mirror's."""
    for col in range(7):
        key[col] = 1
    for index in range(count):
        col = moves[index]
        key[col] = key[col] << 1 | index & 1
    col = 0
    while col < 3 and key[col] == key[6 - col]:
        col += 1
    if key[col] <= key[6 - col]:
        return False
    for col in range(3):
        key[col], key[6 - col] = key[6 - col], key[col]
    return True


class Book:
    """`find` a position, then `step` until done. The first time, that checks the whole file.

    `column` is then the reply, or -1, and `outcome` its result for the side to move. `fault` says
    what is wrong with a book that cannot be used.
    """

    def __init__(self, path: str) -> None:
        self._path = path
        self._file = None
        self._key = bytearray(ENTRY_BYTES)
        self._entry = bytearray(ENTRY_BYTES)
        self._chunk = bytearray(_CHUNK_BYTES)
        self._header = b""
        self._entries = self._most_discs = self._checked = self._crc = 0
        self._sound = self._mirrored = False
        self._discs = self._low = self._high = 0
        self.fault: str | None = None
        self.column = -1
        self.outcome = 0

    def find(self, moves: bytearray, count: int) -> "Book":
        self._mirrored = write_key(self._key, moves, count)
        self._discs = count
        self._low = 0
        self._high = self._entries
        self.column = -1
        return self

    def step(self) -> bool:
        if self.fault:
            return True
        try:
            if self._file is None:
                self._file = open(self._path, "rb")
            elif not self._sound:
                self._check(self._file)
            else:
                return self._discs > self._most_discs or self._probe(self._file)
        except OSError as error:
            self.fault = "the book cannot be read: " + str(error)
        except ValueError as error:
            self.fault = "the book is damaged: " + str(error)
        if self.fault and self._file:
            self._file.close()
        return False

    def _check(self, file: "BinaryIO") -> None:
        """Go on through the file. Ctrl-C may come at any point, so progress is noted last."""
        file.seek(self._checked)
        size = file.readinto(self._chunk) or 0
        data = memoryview(self._chunk)[:size]
        if not self._checked:
            self._read_header(bytes(data[:HEADER_BYTES]))
            data = data[HEADER_BYTES:]
        if size:
            self._crc, self._checked = crc32(data, self._crc), self._checked + size
        elif self._checked != HEADER_BYTES + self._entries * ENTRY_BYTES:
            raise ValueError("it has the wrong length")
        elif crc32(self._header[:-4], self._crc) != struct.unpack(HEADER, self._header)[4]:
            raise ValueError("its checksum is wrong")
        else:
            self._high = self._entries
            self._sound = True

    def _read_header(self, header: bytes) -> None:
        if len(header) < HEADER_BYTES or header[:4] != MAGIC:
            raise ValueError("it has no header")
        _, version, self._most_discs, self._entries, _ = struct.unpack(HEADER, header)
        if version != VERSION:
            raise ValueError(f"it is version {version}, not {VERSION}")
        self._header = header

    def _probe(self, file: "BinaryIO") -> bool:
        """Go on with the binary search."""
        entry = self._entry
        for _ in range(_PROBES_A_STEP):
            if self._low == self._high:
                return True
            middle = (self._low + self._high) >> 1
            file.seek(HEADER_BYTES + middle * ENTRY_BYTES)
            if file.readinto(entry) != ENTRY_BYTES:
                raise ValueError("it has become shorter")
            reply = entry[7]
            entry[7] = 0
            if entry == self._key:
                self.column = 6 - (reply & 7) if self._mirrored else reply & 7
                self.outcome = (reply >> 3) - 1
                return True
            if entry < self._key:
                self._low = middle + 1
            else:
                self._high = middle
        return False
