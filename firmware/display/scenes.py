"""The pictures of a game. Each is a function of what to show and the time since it began.

Row 0 holds the hovering disc, row 1 the border, and the grid starts on row 2.
"""

from micropython import const

from firmware.display.canvas import BLUE, DIM, FULL, GREEN, OFF, RED, SIZE, WHITE, YELLOW, Canvas
from firmware.game.rules import Grid

_TOP = const(2)
_SLIDE_MS = const(60)  # for each column
# When a falling disc reaches each row of the grid: it gathers speed.
_FALL_MS = (60, 125, 180, 225, 265, 300)
_REST_MS = const(40)
_WIN_BLINK_MS = const(300)
_DRAW_BLINK_MS = const(350)
_HESITATION_MS = const(12_000)
_KNOB_UP_MS = const(900)
_CUE_MS = const(3300)
_CUE_EVERY_MS = const(6000)


def blink(ms: int, half_period_ms: int) -> bool:
    """On first, then off."""
    return ms // half_period_ms % 2 == 0


def pulse(ms: int, period_ms: int) -> int:
    """A level that sinks from full to a quarter and rises again."""
    return 64 + abs(ms % period_ms * 382 // period_ms - 191)


def left_edge(cols: int) -> int:
    return (SIZE - cols) // 2


def border(canvas: Canvas, cols: int, rows: int) -> None:
    canvas.has_grid = True
    left = left_edge(cols)
    canvas.rect(left - 1, _TOP - 1, cols + 2, rows + 2, BLUE)
    canvas.rect(left, _TOP, cols, rows, OFF, 0)


def board(canvas: Canvas, grid: Grid, level: int = FULL) -> None:
    border(canvas, grid.cols, grid.rows)
    canvas.blit(grid.cells, left_edge(grid.cols), _TOP, grid.cols, level)


def cell(canvas: Canvas, grid: Grid, row: int, col: int, ink: int, level: int = FULL) -> None:
    canvas.dot(left_edge(grid.cols) + col, _TOP + row, ink, level)


def hover(canvas: Canvas, grid: Grid, col: int, ink: int, level: int = FULL) -> None:
    canvas.dot(left_edge(grid.cols) + col, 0, ink, level)


def puzzle(canvas: Canvas, ms: int) -> None:
    """The puzzles' icon: three in a row, and a fourth that blinks. It needs a border."""
    canvas.rect(1, SIZE - 1, 3, 1, YELLOW)
    if blink(ms, _WIN_BLINK_MS):
        canvas.dot(4, SIZE - 1, WHITE)


def start_ms(grid: Grid, from_col: int) -> int:
    """Where `move` starts: a disc that need not slide is let go at once."""
    return _FALL_MS[0] if grid.moves[-1] == from_col else 0


def move_ms(grid: Grid, from_col: int) -> int:
    """How long `move` lasts."""
    col = grid.moves[-1]
    return abs(col - from_col) * _SLIDE_MS + _FALL_MS[grid.top_row(col)] + _REST_MS


def move(canvas: Canvas, grid: Grid, from_col: int, ms: int) -> None:
    """The grid's last disc slides from `from_col` to its column, and falls."""
    col, ink = grid.moves[-1], 3 - grid.turn
    landing = grid.top_row(col)
    board(canvas, grid)
    cell(canvas, grid, landing, col, OFF, 0)
    falling_ms = ms - abs(col - from_col) * _SLIDE_MS
    if falling_ms < _FALL_MS[0]:
        slid = min(ms // _SLIDE_MS, abs(col - from_col))
        hover(canvas, grid, from_col + (slid if col > from_col else -slid), ink)
        return
    row = 0
    while row < landing and falling_ms >= _FALL_MS[row + 1]:
        row += 1
    cell(canvas, grid, row, col, ink)


def result(canvas: Canvas, grid: Grid, ms: int) -> None:
    """A win's lines blink brightly. In a draw nothing is bright, and the colours take turns."""
    board(canvas, grid, DIM)
    cols = grid.cols
    if grid.winning:
        level = FULL if blink(ms, _WIN_BLINK_MS) else 0
        for at in grid.winning:
            cell(canvas, grid, at // cols, at % cols, grid.cells[at], level)
        return
    beat = ms // _DRAW_BLINK_MS % 4
    if beat % 2:
        hidden = YELLOW if beat == 1 else RED
        for at in range(len(grid.cells)):
            if grid.cells[at] == hidden:
                cell(canvas, grid, at // cols, at % cols, OFF, 0)


def hold_cue(canvas: Canvas, idle_ms: int, panel_height: int) -> bool:
    """After a long wait, a knob on the border is pushed down and kept there. True while it is down.

    It keeps clear of the hovering disc, which is drawn first. A low panel has no room for it.
    """
    ms = (idle_ms - _HESITATION_MS) % _CUE_EVERY_MS
    if idle_ms < _HESITATION_MS or ms >= _CUE_MS or panel_height < SIZE:
        return False
    left, is_down = 0 if any(canvas.cells[4:SIZE]) else 5, ms >= _KNOB_UP_MS
    canvas.rect(left, is_down, 3, 1, GREEN)
    canvas.dot(left + 1, 1 - is_down, WHITE if is_down else GREEN)  # a finger, or the shaft
    return is_down


def hold_bar(canvas: Canvas, done_ms: int, whole_ms: int) -> None:
    canvas.rect(0, 0, 1 + done_ms * SIZE // whole_ms, 1, WHITE)
