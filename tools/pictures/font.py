"""Builds the page's font from the drawings in glyphs.txt."""

import re
from pathlib import Path
from typing import Any

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

_PIXEL = 128  # font units
_EM, _ABOVE, _BELOW = 10, 7, 2  # pixels: the font size, and the rows on each side of the baseline
_ASCENT, _DESCENT = (_ABOVE + 1) * _PIXEL, _BELOW * _PIXEL
_MADE = 3_800_000_000  # a fixed date, so that the same drawings give the same file
_MISSING = ["#####", *["#...#"] * 5, "#####"]


def _drawings() -> dict[str, list[str]]:
    """Each block of the file is a line of characters, and below it their pixels side by side."""
    drawings = {" ": ["..."]}
    for block in Path(__file__).with_name("glyphs.txt").read_text("ascii").strip().split("\n\n"):
        characters, *rows = (line.split() for line in block.splitlines())
        for at, character in enumerate(characters):
            drawings[character] = [row[at] for row in rows]
    return drawings


def _outline(rows: list[str]) -> Any:
    """One rectangle for each run of pixels."""
    pen = TTGlyphPen(None)
    for y, row in enumerate(rows):
        top, bottom = (_ABOVE - y) * _PIXEL, (_ABOVE - y - 1) * _PIXEL
        for run in re.finditer("#+", row):
            left, right = run.start() * _PIXEL, run.end() * _PIXEL
            pen.moveTo((left, bottom))
            for corner in (left, top), (right, top), (right, bottom):
                pen.lineTo(corner)
            pen.closePath()
    return pen.glyph()


def _metrics(rows: list[str]) -> tuple[int, int]:
    """The advance, and the left edge."""
    left = min((row.index("#") for row in rows if "#" in row), default=0)
    return (len(rows[0]) + 1) * _PIXEL, left * _PIXEL


def save(target: Path) -> None:
    drawings = _drawings()
    glyphs = {".notdef": _MISSING, **drawings}
    font = FontBuilder(_EM * _PIXEL)
    font.updateHead(created=_MADE, modified=_MADE)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord(character): character for character in drawings})
    font.setupGlyf({name: _outline(rows) for name, rows in glyphs.items()})
    font.setupHorizontalMetrics({name: _metrics(rows) for name, rows in glyphs.items()})
    font.setupHorizontalHeader(ascent=_ASCENT, descent=-_DESCENT)
    font.setupOS2(
        sTypoAscender=_ASCENT, sTypoDescender=-_DESCENT, usWinAscent=_ASCENT, usWinDescent=_DESCENT
    )
    font.setupNameTable(dict.fromkeys(("familyName", "fullName", "psName"), "Connect4Pixel"))
    font.setupPost(keepGlyphNames=False)
    font.save(target)
