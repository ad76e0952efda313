"""A file's name and a line's number, passing across the panel."""

from time import sleep_ms

from micropython import const

from firmware.display.canvas import RED, SIZE, Canvas
from firmware.display.panel import Panel

_STEP_MS = const(90)
_PITCH = const(4)  # three columns and a gap
_TOP = const(1)
# Each sheet is its letters, and then their five rows.
_SHEETS = (
    (
        "abcdefghijklmnopqrst",
        ".#. ##. .## ##. ### ### .## #.# ### ..# #.# #.. #.# ##. .#. ##. .#. ##. .## ### ",
        "#.# #.# #.. #.# #.. #.. #.. #.# .#. ..# #.# #.. ### #.# #.# #.# #.# #.# #.. .#. ",
        "### ##. #.. #.# ##. ##. #.# ### .#. ..# ##. #.. ### #.# #.# ##. #.# ##. .#. .#. ",
        "#.# #.# #.. #.# #.. #.. #.# #.# .#. #.# #.# #.. #.# #.# #.# #.. ### #.# ..# .#. ",
        "#.# ##. .## ##. ### #.. .## #.# ### .#. #.# ### #.# #.# .#. #.. .## #.# ##. .#. ",
    ),
    (
        "uvwxyz0123456789_.:",
        "#.# #.# #.# #.# #.# ### ### .#. ##. ##. #.# ### .## ### ### ### ... ... ... ",
        "#.# #.# #.# #.# #.# ..# #.# ##. ..# ..# #.# #.. #.. ..# #.# #.# ... ... .#. ",
        "#.# #.# ### .#. .#. .#. #.# .#. .#. .#. ### ##. ### .#. ### ### ... ... ... ",
        "#.# #.# ### #.# .#. #.. #.# .#. #.. ..# ..# ..# #.# .#. #.# ..# ... ... .#. ",
        "### .#. #.# #.# .#. ### ### ### ### ##. ..# ##. ### .#. ### ##. ### .#. ... ",
    ),
)


def draw(canvas: Canvas, text: str, left: int) -> None:
    """A letter that no sheet has is a gap."""
    for place, letter in enumerate(text.lower()):
        if -_PITCH < left + place * _PITCH < SIZE:
            _letter(canvas, letter, left + place * _PITCH)


def _letter(canvas: Canvas, letter: str, left: int) -> None:
    for letters, *rows in _SHEETS:
        if letter in letters:
            start = letters.index(letter) * _PITCH
            for y, row in enumerate(rows):
                for x in range(_PITCH):
                    if row[start + x] == "#":
                        canvas.dot(left + x, _TOP + y, RED)


def scroll(panel: Panel, text: str) -> None:
    """Nothing else runs meanwhile."""
    canvas = Canvas()
    for left in range(SIZE - 1, -_PITCH * len(text), -1):
        canvas.clear()
        draw(canvas, text, left)
        panel.show(canvas)
        sleep_ms(_STEP_MS)
