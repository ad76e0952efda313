"""The opening book, read a page at a time from the flash. tools/book/file.py has its format.

It has two parts. The results say win, draw or loss for every early position of each size. The
replies give a best move for some later positions that take long to solve.
"""

# Viper has casts of its own, and turns the buffers into pointers.
# ruff: noqa: F821
# pyright: reportArgumentType=false

from binascii import crc32

import micropython
from micropython import const

MAGIC = b"C4BK\2"  # the last byte is the version
PAGE_BYTES = const(512)
_SOUND = const(0x2144DF1C)  # the CRC-32 of any bytes that end in their own CRC-32
_SALT = const(507)  # the last byte before the CRC; the builder tried values until the page solved
_NO_MORE = const(255)  # ends a page of replies
_UNREADABLE = const("the book cannot be read: ")

# The bytes of the header page.
_RESULT_PAGES = const(5)
_REPLY_PAGES = const(7)
_DEPTHS = const(9)
_HEADER_BYTES = const(21)

# The bits of a result.
WON = const(1)
DRAWN = const(2)
UNPLANNED = const(0xFC)  # all clear where `perfect` has a reply ready for whatever may follow

# What a lookup gives in place of a result or a reply, which are bytes.
ABSENT = const(256)
_EARLIER = const(257)
_LATER = const(258)


def _size_number(cols: int, rows: int) -> int:
    """From 0 for 4x4 to 11 for 7x6."""
    return 3 * (cols - 4) + rows - 4


def _write_key(key: bytearray, moves: bytes | bytearray, count: int, cols: int, rows: int) -> bool:
    """Put the key of the position after `count` moves in `key`. True if it is the mirror's.

    A key is the size's number, then a byte for each column: a 1, and a bit for each disc from the
    bottom up, 1 for red. Of a position and its mirror image, the lower key stands for both.
    """
    key[0] = _size_number(cols, rows)
    for col in range(1, 8):
        key[col] = 1
    for index in range(count):
        col = moves[index] + 1
        key[col] = key[col] << 1 | index & 1
    mirrored = False
    for left in range(1, cols // 2 + 1):
        right = cols + 1 - left
        if mirrored or key[left] > key[right]:
            key[left], key[right] = key[right], key[left]
            mirrored = True
        elif key[left] < key[right]:
            break
    return mirrored


@micropython.viper
def digest(key: ptr8, salt: int) -> int:
    """30 bits that depend on all of the key."""
    key = ptr8(key)
    for index in range(8):
        salt = (salt + key[index]) * 0x2C9277B5 & 0x3FFFFFFF
        salt ^= salt >> 15
    return salt


@micropython.viper
def _result_in(page: ptr8, state: int) -> int:
    """Eight bits, each the parity of five bits of the page, which the key's digest picks."""
    page = ptr8(page)
    result = 0
    for bit in range(8):
        for _ in range(5):
            state = (state + 1) * 0x2C9277B5 & 0x3FFFFFFF
            state ^= state >> 15
            pick = (state >> 13) * (8 * _SALT) >> 17
            result ^= (page[pick >> 3] >> (pick & 7) & 1) << bit
    return result


@micropython.viper
def _reply_in(page: ptr8, key: ptr8) -> int:
    """The five bits of the key's reply, or ABSENT, or on which side of this page it may be."""
    page = ptr8(page)
    key = ptr8(key)
    at = 0
    same = 0  # how many of the key's first bytes the entry before this one had
    while page[at] != _NO_MORE:
        shared = page[at] >> 5
        if shared < same:
            return ABSENT
        if shared == same:
            while page[at + 1 + same - shared] == key[same]:
                same += 1
                if same == 8:
                    return page[at] & 31
            if page[at + 1 + same - shared] > key[same]:
                return ABSENT if at else _EARLIER
        at += 9 - shared
    return _LATER


class Book:
    """No call reads more than one page. What a damaged page held is simply not found.

    `fault` says what was last wrong with the file. It stays None until the book is used.
    """

    def __init__(self, path: str) -> None:
        self._page = bytearray(PAGE_BYTES)
        self._key = bytearray(8)
        self._header = bytearray(_HEADER_BYTES)  # all 0 unless the file can be used
        self._low = self._high = 0  # the pages that may still hold the reply
        self.fault: str | None = None
        self.column: int | None = None  # the reply, once it is found
        self.outcome = 0  # that it gets
        self._file = None
        self._why_no_file = ""
        try:
            self._file = open(path, "rb")
        except OSError as error:
            self._why_no_file = _UNREADABLE + str(error)

    def open(self) -> bool:
        """Read the header, if that is still to do. True if it was."""
        if self._header[0] or self.fault:
            return False
        if self._read(0) and self._page.startswith(MAGIC):
            for index in range(_HEADER_BYTES):  # a slice would allocate
                self._header[index] = self._page[index]
        elif self._page.startswith(MAGIC[:4]) and not self._page.startswith(MAGIC):
            self.fault = f"the book is version {self._page[4]}, not {MAGIC[4]}"
        elif not self.fault:
            self.fault = "the book is damaged: it has no header"
        return True

    def depth(self, cols: int, rows: int) -> int:
        """The results cover the positions of up to this many discs. 0 without a book."""
        return self._header[_DEPTHS + _size_number(cols, rows)]

    def choose(self, moves: bytearray, count: int, cols: int, rows: int) -> bool:
        """Name the position that `result` and `seek_reply` are about.

        True if the book has its mirror image instead, which a reply's column then belongs to.
        """
        self._low = 1 + self._number(_RESULT_PAGES)
        self._high = self._low + self._number(_REPLY_PAGES)
        self.column = None
        return _write_key(self._key, moves, count, cols, rows)

    def result(self) -> int:
        """Its bits, or ABSENT. It must be within the depth, and have no win on the spot."""
        if not self._read(1 + digest(self._key, 256) % self._number(_RESULT_PAGES)):
            return ABSENT
        return _result_in(self._page, digest(self._key, self._page[_SALT]))

    def seek_reply(self) -> bool:
        """One step of a search. At False it is over, and `column` has the reply or is None."""
        middle = (self._low + self._high) >> 1
        if self._low == self._high or not self._read(middle):
            return False
        found = _reply_in(self._page, self._key)
        if found == _EARLIER:
            self._high = middle
        elif found == _LATER:
            self._low = middle + 1
        else:
            self._high = self._low
            if found != ABSENT:
                self.column, self.outcome = found % 8, found // 8 - 1
        return True

    def _number(self, at: int) -> int:
        return self._header[at] | self._header[at + 1] << 8

    def _read(self, number: int) -> bool:
        if self._file is None:
            self.fault = self._why_no_file
            return False
        try:
            self._file.seek(number * PAGE_BYTES)
            whole = self._file.readinto(self._page) == PAGE_BYTES
        except OSError as error:
            self.fault = _UNREADABLE + str(error)
            return False
        if whole and crc32(self._page, number) == _SOUND:
            return True
        self.fault = f"the book is damaged at page {number}"
        return False
