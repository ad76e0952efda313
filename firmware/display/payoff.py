"""The pictures of a win, a score and a count. Loaded on demand.

Only discs have a player's colour, on any picture with a board in it.
"""

from micropython import const

from firmware.display import scenes
from firmware.display.canvas import BLUE, FULL, GREEN, OFF, RED, SIZE, WHITE, YELLOW, Canvas

CELEBRATION_MS = const(2400)
_BEAT_MS = const(120)
_DIGITS = (0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71222, 0o75757, 0o75717)
_CUP = b"\x7f\x7f\x3e\x1c\x08\x3e"  # each row's bits


def running_lights(canvas: Canvas, beat: int) -> None:
    """Every third light of the border that is already drawn."""
    cells = canvas.cells
    for y in range(SIZE):
        for x in range((beat - y) % 3, SIZE, 3):
            if cells[y * SIZE + x] >> 8 == BLUE:
                cells[y * SIZE + x] = WHITE << 8 | FULL


def celebration(canvas: Canvas, ink: int, is_grand: bool, ms: int) -> None:
    """Over the result. A grand one goes on with a cup in `ink`."""
    if ms >= CELEBRATION_MS * (1 + is_grand):
        return
    beat = ms // _BEAT_MS
    if ms >= CELEBRATION_MS:
        canvas.rect(0, 0, SIZE, SIZE, OFF, 0)
        for at in range(6 * 7):
            if _CUP[at // 7] >> at % 7 & 1:
                canvas.dot(at % 7, 2 + at // 7, ink)
    running_lights(canvas, beat)
    for x in range(beat // 2 % 2, SIZE, 2):
        canvas.dot(x, 0, GREEN if is_grand and (x // 2 + beat) % 2 else WHITE)


def digit(canvas: Canvas, value: int, left: int, ink: int) -> None:
    scenes.glyph(canvas, _DIGITS[value], left, ink)


def solved(canvas: Canvas, count: int) -> None:
    """Two digits, with a dot below for every hundred. Up to nine, a question mark comes first."""
    if count < 10:
        scenes.glyph(canvas, scenes.QUESTION_MARK, 0, YELLOW)
    else:
        digit(canvas, count // 10 % 10, 0, GREEN)
    digit(canvas, count % 10, 4, GREEN)
    canvas.rect(0, SIZE - 1, count // 100, 1, WHITE)


def score(canvas: Canvas, wins: list[int], level_dots: int, streak: int) -> None:
    """Each side's wins, with a dot above for every ten. The streak is on top, the level below."""
    for left, ink in ((0, YELLOW), (5, RED)):
        digit(canvas, wins[ink - 1] % 10, left, ink)
        canvas.rect(left, 1, min(3, wins[ink - 1] // 10), 1, ink)
    canvas.rect(3, 4, 2, 1, WHITE)
    canvas.rect(0, 0, streak, 1, WHITE)
    canvas.rect(0, SIZE - 1, level_dots, 1, GREEN)
