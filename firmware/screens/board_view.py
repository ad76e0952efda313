"""A board on the panel, the move that the knob points at, and the move that is under way."""

from micropython import const

from firmware.display import scenes
from firmware.display.canvas import WHITE, Canvas
from firmware.game.rules import Grid

_BLINK_MS = const(200)


class BoardView:
    def __init__(self, grid: Grid) -> None:
        self.grid = self._before = grid
        self.move = grid.cols // 2  # that a press would make
        self.ahead = 0  # columns from the middle, turned while the person had no disc to move
        self.moving = False
        self.age_ms = 0  # since the move began or, at rest, since it ended
        self._move_ms = 0
        # Drawn once for each position: every frame's time is taken from the search.
        self._at_rest = Canvas()
        scenes.board(self._at_rest, grid)

    def play(self, move: int) -> None:
        grid = self.grid.after(move)
        scenes.board(self._at_rest, grid)
        self._move_ms, self.age_ms = (
            scenes.move_ms(grid, self.move),
            scenes.start_ms(grid, self.move),
        )
        self._before, self.grid, self.moving = self.grid, grid, True

    def choices(self) -> list[int]:
        """Clockwise: every column, and then the other moves from the right."""
        cols = self.grid.cols
        return list(range(cols)) + [move for move in reversed(self.grid.legal()) if move >= cols]

    def turn(self, step: int, has_disc: bool) -> bool:
        """Says whether the disc has moved. With no disc yet, the turn is kept in `ahead`."""
        cols = self.grid.cols
        if not has_disc:
            if 0 <= cols // 2 + self.ahead + step < cols:
                self.ahead += step
            return False
        before, choices = self.move, self.choices()
        at = choices.index(before) + self.ahead + step
        self.move, self.ahead = choices[max(0, min(at, len(choices) - 1))], 0
        return self.move != before

    def tick(self, ms: int) -> bool:
        """Says whether the move has just ended."""
        self.age_ms += ms
        if not self.moving or self.age_ms < self._move_ms:
            return False
        self.moving, self.age_ms, self.move = False, 0, self.grid.cols // 2
        return True

    def draw(self, canvas: Canvas, hover_level: int) -> None:
        grid = self.grid
        if self.moving:
            scenes.move(canvas, self._before, grid, self.move, self.age_ms)
        elif grid.over:
            scenes.result(canvas, grid, self.age_ms)
        else:
            canvas.copy(self._at_rest)
            if self.move < grid.cols:
                scenes.hover(canvas, grid, self.move, grid.turn, hover_level)
            elif scenes.blink(self.age_ms, _BLINK_MS):
                scenes.mark(canvas, grid, self.move, WHITE)
        if self.ahead:  # in the border
            scenes.cell(canvas, grid, -1, grid.cols // 2 + self.ahead, WHITE)
