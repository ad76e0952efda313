"""Turns the drawings in glyphs.txt into a TrueType font, so that the page's text stays text."""

import re
import struct
from pathlib import Path

_PIXEL = 128  # font units
_EM, _ABOVE, _BELOW = 10, 7, 2  # pixels: the font size, and the rows on each side of the baseline
_ASCENT, _DESCENT = (_ABOVE + 1) * _PIXEL, _BELOW * _PIXEL
_WIDEST = 8 * _PIXEL
_MISSING = ["#####", *["#...#"] * 5, "#####"]
_FIRST, _LAST = ord(" "), ord("~")


def _drawings() -> dict[str, list[str]]:
    """Each block of the file is a line of characters, and below it their pixels side by side."""
    drawings = {" ": ["..."]}
    for block in Path(__file__).with_name("glyphs.txt").read_text("ascii").strip().split("\n\n"):
        characters, *rows = (line.split() for line in block.splitlines())
        for at, character in enumerate(characters):
            drawings[character] = [row[at] for row in rows]
    return drawings


def _outline(rows: list[str]) -> tuple[bytes, int]:
    """One rectangle for each run of pixels. Also returns the left edge."""
    points = []
    for y, row in enumerate(rows):
        top, bottom = (_ABOVE - y) * _PIXEL, (_ABOVE - y - 1) * _PIXEL
        for run in re.finditer("#+", row):
            left, right = run.start() * _PIXEL, run.end() * _PIXEL
            points += [(left, bottom), (left, top), (right, top), (right, bottom)]
    if not points:
        return b"", 0
    xs, ys = zip(*points, strict=True)
    data = struct.pack(">5h", len(points) // 4, min(xs), min(ys), max(xs), max(ys))
    data += _words(*range(3, len(points), 4), 0) + b"\1" * len(points)
    for values in (xs, ys):
        data += _words(*(b - a for a, b in zip((0, *values), values, strict=False)))
    return _padded(data), min(xs)


def _words(*values: int) -> bytes:
    return b"".join(struct.pack(">H", value & 0xFFFF) for value in values)


def _padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 4)


def _tables() -> dict[bytes, bytes]:
    drawings = _drawings()
    glyphs = [_MISSING] + [drawings[chr(code)] for code in range(_FIRST, _LAST + 1)]
    outlines, metrics, starts = b"", b"", [0]
    for rows in glyphs:
        outline, left = _outline(rows)
        outlines += outline
        metrics += _words((len(rows[0]) + 1) * _PIXEL, left)
        starts.append(len(outlines) // 2)
    name = "Connect4Pixel".encode("utf-16-be")
    records = b"".join(_words(3, 1, 0x409, id, len(name), 0) for id in (1, 4, 6))
    segments = _words(_LAST, 0xFFFF, 0, _FIRST, 0xFFFF, 1 - _FIRST, 1, 0, 0)
    lines = (_ASCENT, -_DESCENT, 0)
    return {
        b"OS/2": _words(1, 6 * _PIXEL, 400, 5, *[0] * 25)
        + b"NONE"
        + _words(0x40, _FIRST, _LAST, *lines, _ASCENT, _DESCENT, 0, 1, 0, 0),
        b"cmap": _words(0, 1, 3, 1, 0, 12, 4, 32, 0, 4, 4, 1, 0) + segments,
        b"glyf": outlines,
        b"head": _words(1, 0, 1, 0, 0, 0, 0x5F0F, 0x3CF5, 3, _EM * _PIXEL, *[0] * 8)
        + _words(0, -_DESCENT, _WIDEST, _ASCENT, 0, _EM, 2, 0, 0),
        b"hhea": _words(1, 0, *lines, _WIDEST, 0, 0, _WIDEST, 1, *[0] * 7, len(glyphs)),
        b"hmtx": metrics,
        b"loca": _words(*starts),
        b"maxp": _words(1, 0, len(glyphs), 144, 36, 0, 0, 2, *[0] * 8),
        b"name": _words(0, 3, 6 + len(records)) + records + name,
        b"post": _words(3, *[0] * 15),
    }


def build() -> bytes:
    tables = _tables()
    directory, body = _words(1, 0, len(tables), 128, 3, len(tables) * 16 - 128), b""
    for tag, data in tables.items():
        checksum = sum(word for (word,) in struct.iter_unpack(">I", _padded(data))) & 0xFFFFFFFF
        offset = 12 + 16 * len(tables) + len(body)
        directory += struct.pack(">4sIII", tag, checksum, offset, len(data))
        body += _padded(data)
    return directory + body
