"""A program in flash, as the chip addresses it."""

import struct
from collections.abc import Iterable, Iterator
from typing import TypeVar

from connect4.install.errors import InstallError

FLASH_AT = 0x10000000

T = TypeVar("T")


def packed(*words: int) -> bytes:
    return struct.pack(f"<{len(words)}I", *words)


def only(found: Iterable[T], what: str) -> T:
    """The result of a search, which must be beyond doubt."""
    matches = list(found)
    if len(matches) != 1:
        raise InstallError(f"the search for its {what} has {len(matches)} matches, not one")
    return matches[0]


class Rom:
    """Searches follow words that may be no pointers, so all that lies outside reads as zeros."""

    def __init__(self, flash: bytes) -> None:
        self.flash = flash

    def read(self, address: int, count: int) -> bytes:
        start = address - FLASH_AT
        return (self.flash[start : start + count] if start >= 0 else b"").ljust(count, b"\0")

    def words(self, address: int, count: int) -> tuple[int, ...]:
        return struct.unpack(f"<{count}I", self.read(address, 4 * count))

    def word(self, address: int) -> int:
        return self.words(address, 1)[0]

    def find(self, data: bytes, align: int = 1) -> Iterator[int]:
        """Each address at which `data` stands."""
        start = -1
        while (start := self.flash.find(data, start + 1)) >= 0:
            if start % align == 0:
                yield FLASH_AT + start

    def find_words(self, *words: int) -> list[int]:
        return list(self.find(packed(*words), 4))
