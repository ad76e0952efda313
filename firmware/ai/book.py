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
    from io import BufferedReader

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
        self._entries = self._most_discs = self._unchecked = self._crc = 0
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
                self._open()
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

    def _open(self) -> None:
        self._file = open(self._path, "rb")
        self._header = self._file.read(HEADER_BYTES)
        if len(self._header) < HEADER_BYTES or self._header[:4] != MAGIC:
            raise ValueError("it has no header")
        _, version, self._most_discs, self._entries, _ = struct.unpack(HEADER, self._header)
        if version != VERSION:
            raise ValueError(f"it is version {version}, not {VERSION}")
        self._unchecked = self._entries * ENTRY_BYTES
        self._high = self._entries

    def _check(self, file: "BufferedReader") -> None:
        size = file.readinto(self._chunk)
        self._unchecked -= size
        if size:
            self._crc = crc32(memoryview(self._chunk)[:size], self._crc)
        if self._unchecked < 0 or self._unchecked and not size:
            raise ValueError("it has the wrong length")
        if not size:
            if crc32(self._header[:-4], self._crc) != struct.unpack(HEADER, self._header)[4]:
                raise ValueError("its checksum is wrong")
            self._sound = True

    def _probe(self, file: "BufferedReader") -> bool:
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
