"""Finds the characters that must not go out raw. Loaded only for text that is not ASCII."""

# Viper has casts of its own, which take any buffer.
# ruff: noqa: F821
# pyright: reportArgumentType=false

from array import array

import micropython
from micropython import const

# The first and last of each run of control and format characters. Tags count as the last run.
_RANGES = const(9)
_HIDDEN = array("H", (
    0x7F, 0x9F, 0xAD, 0xAD, 0x61C, 0x61C, 0x180E, 0x180E, 0x200B, 0x200F, 0x2028, 0x202E,
    0x2060, 0x206F, 0xFEFF, 0xFEFF, 0xFFF9, 0xFFFB,
))  # fmt: skip


def escaped(data: bytes) -> bytes:
    at = 0
    while found := _find_hidden(data, at, len(data)):
        at, size = found >> 3, found & 7
        code = ord(data[at : at + size].decode())
        escape = "\\u%04x" % code
        if size == 4:
            escape = "\\u%04x\\u%04x" % (0xD7C0 + (code >> 10), 0xDC00 | code & 0x3FF)
        data = data[:at] + escape.encode() + data[at + size :]
    return data


@micropython.viper
def _find_hidden(text: object, at: int, end: int) -> int:
    """The next control or format character, as its offset * 8 + its size; or 0."""
    data = ptr8(text)
    hidden = ptr16(_HIDDEN)
    while at < end:
        code = data[at]
        size = 1 if code < 0xC0 else 2 if code < 0xE0 else 3 if code < 0xF0 else 4
        if at + size > end:
            break
        if size > 1:
            code &= 0x7F >> size
            for tail in range(1, size):
                code = code << 6 | data[at + tail] & 0x3F
        code = code if code < 0x10000 else 0xFFFB if code >> 7 == 0x1C00 else 0
        for pair in range(0, 2 * _RANGES, 2):
            if code < hidden[pair]:
                break
            if code <= hidden[pair + 1]:
                return at << 3 | size
        at += size
    return 0
