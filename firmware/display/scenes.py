"""The pictures of a game. Each is a function of what to show and the time since it began.

Row 0 holds the hovering disc, row 1 the border, and the grid starts on row 2.
"""

from micropython import const

from firmware.display.canvas import BLUE, DIM, FULL, OFF, RED, SIZE, WHITE, YELLOW, Canvas
from firmware.game.rules import Grid

_TOP = const(2)
_SLIDE_MS = const(60)  # for each column
# When a falling disc reaches each row of the grid: it gathers speed.
_FALL_MS = (60, 125, 180, 225, 265, 300)
_REST_MS = const(40)
_WIN_BLINK_MS = const(300)
_DRAW_BLINK_MS = const(350)
_SHIFT_MS = const(90)  # for each cell that changes otherwise than by a drop
_ALL_SHIFTS_MS = const(600)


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


def mark(canvas: Canvas, grid: Grid, move: int, ink: int) -> None:
    """The cell in which a legal move would be made."""
    at = grid.after(move).changed[0]
    cell(canvas, grid, at // grid.cols, at % grid.cols, ink)


def start_ms(grid: Grid, from_col: int) -> int:
    """Where `move` starts: a disc that need not slide is let go at once."""
    return _FALL_MS[0] if grid.moves[-1] == from_col < grid.cols else 0


def move_ms(grid: Grid, from_col: int) -> int:
    """How long `move` lasts."""
    return _drop_ms(grid, from_col) + min(len(_shifted(grid)) * _SHIFT_MS, _ALL_SHIFTS_MS)


def move(canvas: Canvas, before: Grid, grid: Grid, from_col: int, ms: int) -> None:
    """The move from `before` to `grid`. A disc slides from `from_col` to its column, and falls.

    Then a gap runs through the other cells that changed, so that a column is seen to fall.
    """
    drop_ms = _drop_ms(grid, from_col)
    if ms < drop_ms:
        return _drop(canvas, before, grid, from_col, ms)
    board(canvas, grid)
    shifted = _shifted(grid)
    gap = (ms - drop_ms) * len(shifted) // max(1, move_ms(grid, from_col) - drop_ms)
    for place in range(gap, len(shifted)):
        at = shifted[place]
        ink = OFF if place == gap else before.cells[at]
        cell(canvas, grid, at // grid.cols, at % grid.cols, ink, FULL if ink else 0)


def _shifted(grid: Grid) -> tuple[int, ...]:
    return grid.changed[1:] if grid.moves[-1] < grid.cols else grid.changed


def _drop_ms(grid: Grid, from_col: int) -> int:
    col = grid.moves[-1]
    if col >= grid.cols:
        return 0
    return _slide(grid, from_col) * _SLIDE_MS + _FALL_MS[grid.changed[0] // grid.cols] + _REST_MS


def _slide(grid: Grid, from_col: int) -> int:
    return abs(grid.moves[-1] - from_col) if from_col < grid.cols else 0


def _drop(canvas: Canvas, before: Grid, grid: Grid, from_col: int, ms: int) -> None:
    col, ink, slide = grid.moves[-1], before.turn, _slide(grid, from_col)
    board(canvas, before)
    falling_ms = ms - slide * _SLIDE_MS
    if falling_ms < _FALL_MS[0]:
        left = max(0, slide - ms // _SLIDE_MS)
        return hover(canvas, grid, col - left if col > from_col else col + left, ink)
    row, landing = 0, grid.changed[0] // grid.cols
    while row < landing and falling_ms >= _FALL_MS[row + 1]:
        row += 1
    cell(canvas, grid, row, col, ink)


def result(canvas: Canvas, grid: Grid, ms: int) -> None:
    """A win's lines blink brightly. In a draw nothing is bright, and the colours take turns."""
    board(canvas, grid, DIM)
    cols = grid.cols
    if grid.winner:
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


def hold_bar(canvas: Canvas, done_ms: int, whole_ms: int) -> None:
    canvas.rect(0, 0, 1 + done_ms * SIZE // whole_ms, 1, WHITE)
