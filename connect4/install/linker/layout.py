"""What an image tells picotool and the boot ROM of itself, in the formats of the Pico SDK."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from connect4.install.errors import InstallError
from connect4.install.linker.rom import FLASH_AT, Rom, only

_HEADERS_END = FLASH_AT + 4096

# pico/binary_info: between two markers, the start and the end of a list of pointers to entries.
_INFO_START, _INFO_END = 0x7188EBF2, 0xE71AA390
_NUMBER = struct.Struct("<H2sII")  # type, tag, ID, value
_PROGRAM_END = (5, b"RP", 0x68F465DE)
_DEVICE = struct.Struct("<H2sIIIIH")  # type, tag, name, address, size, more, flags
_BLOCK_DEVICE, _WRITABLE = 7, 2
_MOST_ENTRIES = 4096

# boot/picobin.h: a ring of blocks. Each is a marker, items, the way to the next, and a marker.
_BLOCK_START, _LAST_ITEM, _HAS_LONG_SIZE = 0xFFFFDED3, 0xFF, 0x80
_SEALS = {0x09: "a signature", 0x47: "a hash", 0x4B: "a hash", 0x0A: "a partition table"}


class Layout(NamedTuple):
    program_end: int
    room_end: int  # where the first filesystem starts, which may be a read-only one
    files_at: int
    files_bytes: int


def read(rom: Rom) -> Layout:
    markers = (at for at in rom.find_words(_INFO_START) if at < _HEADERS_END)
    header = only((at for at in markers if rom.word(at + 16) == _INFO_END), "binary info")
    first, end = rom.words(header + 4, 2)
    ends, devices, writable = [], [], []
    for entry in map(rom.word, range(first, end, 4)[:_MOST_ENTRIES]):
        *key, value = _NUMBER.unpack(rom.read(entry, _NUMBER.size))
        if tuple(key) == _PROGRAM_END:
            ends.append(value)
        kind, tag, _, address, size, _, flags = _DEVICE.unpack(rom.read(entry, _DEVICE.size))
        if kind == _BLOCK_DEVICE:
            devices.append(address)
            if tag == b"MP" and flags & _WRITABLE:
                writable.append((address, size))
    files_at, files_bytes = only(writable, "filesystem's place")
    return Layout(only(ends, "program's end"), min(devices), files_at, files_bytes)


def _item_types(rom: Rom) -> Iterator[int]:
    block = next((at for at in rom.find_words(_BLOCK_START) if at < _HEADERS_END), None)
    seen = set()
    while block and block not in seen:
        seen.add(block)
        at = block + 4
        while (head := rom.word(at)) & 0xFF != _LAST_ITEM:
            words = head >> 8 & (0xFFFF if head & _HAS_LONG_SIZE else 0xFF)
            if not words or rom.word(block) != _BLOCK_START:
                raise InstallError("its blocks for the boot ROM are damaged")
            yield head & 0xFF
            at += 4 * words
        block = (block + rom.word(at + 4)) & 0xFFFFFFFF


def require_unsealed(rom: Rom) -> None:
    """An RP2350 does not start a program that was changed after it was hashed or signed."""
    types = set(_item_types(rom))
    for kind, seal in _SEALS.items():
        if kind in types:
            raise InstallError(f"it has {seal}, so nothing can be added to it")
