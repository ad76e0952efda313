"""The pictures of a win and a count.

Only discs have a player's colour, on any picture with a board in it.
"""

from micropython import const

from firmware.display.canvas import BLUE, FULL, GREEN, SIZE, WHITE, Canvas

CELEBRATION_MS = const(2400)
_BEAT_MS = const(120)
_TICK_MS = const(400)
# Three by five, each row an octal digit.
_DIGITS = (0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71222, 0o75757, 0o75717)


def running_lights(canvas: Canvas, beat: int) -> None:
    """Every third light of the border that is already drawn."""
    cells = canvas.cells
    for y in range(SIZE):
        for x in range((beat - y) % 3, SIZE, 3):
            if cells[y * SIZE + x] >> 8 == BLUE:
                cells[y * SIZE + x] = WHITE << 8 | FULL


def celebration(canvas: Canvas, is_grand: bool, ms: int) -> None:
    """Lights around the result."""
    beat = ms // _BEAT_MS
    running_lights(canvas, beat)
    for x in range(beat // 2 % 2, SIZE, 2):
        canvas.dot(x, 0, GREEN if is_grand and (x // 2 + beat) % 2 else WHITE)


def digit(canvas: Canvas, value: int, left: int, ink: int) -> None:
    for at in range(15):
        if _DIGITS[value] >> 14 - at & 1:
            canvas.dot(left + at % 3, 2 + at // 3, ink)


def number(canvas: Canvas, value: int) -> None:
    """Two digits, with a dot above for every hundred."""
    if value >= 10:
        digit(canvas, value // 10 % 10, 1, WHITE)
    digit(canvas, value % 10, 5, WHITE)
    canvas.rect(1, 1, value // 100, 1, GREEN)


def solved(canvas: Canvas, count: int, ms: int) -> None:
    """A tick beside the count. Two digits leave it no room, so then it comes first."""
    if count < 10 or ms >= _TICK_MS:
        number(canvas, count)
    if count < 10 or ms < _TICK_MS:
        for x in range(4):
            canvas.dot(x, 6 - abs(x - 1), GREEN)
