"""The pictures of a win, a score and a puzzle's discs. Loaded on demand."""

from micropython import const

from firmware.display.canvas import BLUE, FULL, GREEN, OFF, RED, SIZE, WHITE, YELLOW, Canvas

CELEBRATION_MS = const(2400)
_BEAT_MS = const(120)
# Three by five, each row an octal digit.
_DIGITS = (0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71222, 0o75757, 0o75717)
_CUP = b"\x7f\x7f\x3e\x1c\x08\x3e"  # each row's bits


def running_lights(canvas: Canvas, ink: int, beat: int) -> None:
    """Every third light of the border that is already drawn."""
    cells = canvas.cells
    for y in range(SIZE):
        for x in range((beat - y) % 3, SIZE, 3):
            if cells[y * SIZE + x] >> 8 == BLUE:
                cells[y * SIZE + x] = ink << 8 | FULL


def celebration(canvas: Canvas, ink: int, is_grand: bool, ms: int) -> None:
    """Over the result. A grand one goes on with a cup, in all colours."""
    if ms >= CELEBRATION_MS * (1 + is_grand):
        return
    beat = ms // _BEAT_MS
    if ms >= CELEBRATION_MS:
        canvas.rect(0, 0, SIZE, SIZE, OFF, 0)
        for at in range(6 * 7):
            if _CUP[at // 7] >> at % 7 & 1:
                canvas.dot(at % 7, 2 + at // 7, ink)
    running_lights(canvas, ink, beat)
    for x in range(beat // 2 % 2, SIZE, 2):
        canvas.dot(x, 0, (ink, GREEN, WHITE)[(x // 2 + beat) % 3] if is_grand else ink)


def digit(canvas: Canvas, value: int, left: int, ink: int) -> None:
    for at in range(15):
        if _DIGITS[value] >> 14 - at & 1:
            canvas.dot(left + at % 3, 2 + at // 3, ink)


def score(canvas: Canvas, wins: tuple[int, int], level_dots: int, streak: int) -> None:
    """Each side's wins, with a dot above for every ten. The streak is on top, the level below."""
    for left, ink in ((0, YELLOW), (4, RED)):
        digit(canvas, wins[ink - 1] % 10, left, ink)
        canvas.rect(left, 1, min(3, wins[ink - 1] // 10), 1, ink)
    canvas.rect(0, 0, streak, 1, WHITE)
    canvas.rect(0, SIZE - 1, level_dots, 1, GREEN)
