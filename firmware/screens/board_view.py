"""A board on the panel, and the disc that is on its way into it."""

from firmware.display import scenes
from firmware.display.canvas import WHITE, Canvas
from firmware.game.rules import Grid


class BoardView:
    def __init__(self, cols: int, rows: int, moves: bytes = b"") -> None:
        self.grid = Grid(cols, rows, moves)
        self.column = cols // 2  # of the hovering disc
        self.ahead = 0  # columns from the middle, turned while the person had no disc to move
        self.moving = False
        self.age_ms = 0  # since the disc set off or, at rest, since it landed
        self._move_ms = 0
        # Drawn once for each position: every frame's time is taken from the search.
        self._at_rest = Canvas()
        scenes.board(self._at_rest, self.grid)

    def drop(self, column: int) -> None:
        grid = Grid(self.grid.cols, self.grid.rows, self.grid.moves + bytes((column,)))
        scenes.board(self._at_rest, grid)
        self._move_ms = scenes.move_ms(grid, self.column)
        self.grid, self.moving, self.age_ms = grid, True, scenes.start_ms(grid, self.column)

    def turn(self, step: int, has_disc: bool) -> bool:
        """Says whether the disc has moved. With no disc yet, the turn is kept in `ahead`."""
        cols = self.grid.cols
        if not has_disc:
            if 0 <= cols // 2 + self.ahead + step < cols:
                self.ahead += step
            return False
        before = self.column
        self.column, self.ahead = max(0, min(before + self.ahead + step, cols - 1)), 0
        return self.column != before

    def tick(self, ms: int) -> bool:
        """Says whether the disc has just landed."""
        self.age_ms += ms
        if not self.moving or self.age_ms < self._move_ms:
            return False
        self.moving, self.age_ms, self.column = False, 0, self.grid.cols // 2
        return True

    def draw(self, canvas: Canvas, hover_level: int) -> None:
        grid = self.grid
        if self.moving:
            scenes.move(canvas, grid, self.column, self.age_ms)
        elif grid.over:
            scenes.result(canvas, grid, self.age_ms)
        else:
            canvas.copy(self._at_rest)
            scenes.hover(canvas, grid, self.column, grid.turn, hover_level)
        if self.ahead:  # in the border
            scenes.cell(canvas, grid, -1, grid.cols // 2 + self.ahead, WHITE)
