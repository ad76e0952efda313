"""JSON's escapes, on the way in and out. Text in plain ASCII never loads this."""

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


def joined(data: bytes, text: bytes) -> bytes:
    """Check the escapes, and put each pair of halves together as UTF-8.

    `text` is `data` with its escaped quotes and backslashes blanked out.
    """
    whole, copied, at = bytearray(), 0, text.find(b"\\")
    while at >= 0:
        if text[at + 1] not in (47, 98, 102, 110, 114, 116):  # / b f n r t
            code = _code_unit(text, at)
            if 0xD800 <= code < 0xE000:
                low = _code_unit(text, at + 6) - 0xDC00
                if code >= 0xDC00 or not 0 <= low < 0x400:
                    raise ValueError
                code = (code - 0xD7C0) << 10 | low
                whole += data[copied:at]
                whole.append(0xF0 | code >> 18)
                for shift in (12, 6, 0):
                    whole.append(0x80 | code >> shift & 0x3F)
                copied = at + 12
        at = text.find(b"\\", max(at + 1, copied))
    return bytes(whole) + data[copied:] if copied else data


def _code_unit(text: bytes, at: int) -> int:
    digits = text[at + 2 : at + 6]
    if text[at : at + 2] != b"\\u" or len(digits) < 4 or digits.strip(b"0123456789abcdefABCDEF"):
        raise ValueError
    return int(digits, 16)


def escaped(data: bytes) -> bytes:
    """With an escape for each character that must not go out raw."""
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
