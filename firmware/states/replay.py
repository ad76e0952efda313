"""Plays a game back. Turning steps through it by hand, and a press goes back to the menu."""

from micropython import const

from firmware.coach.mistakes import Review
from firmware.display import scenes
from firmware.display.canvas import DIM, FULL, GREEN, Canvas
from firmware.states.board_view import BoardView
from firmware.states.state import State

_PAUSE_MS = const(350)
_MARK_MS = const(3000)
_BLINK_MS = const(250)


class Screen(State):
    def enter(self, reason: str) -> None:
        game = self.game
        self._review = Review(self.ui.coach, self, game)
        self._view = BoardView(game.cols, game.rows)
        self._running = True

    def turn(self, step: int) -> None:
        game = self.game
        count = max(0, min(len(game.moves), len(self._view.grid.moves) + step))
        self._running, self._view = False, BoardView(game.cols, game.rows, game.moves[:count])
        self._tell(count)

    def press(self) -> None:
        self.ui.leave("back")

    def tick(self, ms: int) -> None:
        view, review, moves = self._view, self._review, self.game.moves
        review.work()
        count = len(view.grid.moves)
        if view.tick(ms):
            self._tell(count)
        if not self._running or view.moving or view.grid.over or count >= len(moves):
            return
        self.ui.idle_ms = 0  # the demo waits for the end
        pause_ms = _PAUSE_MS if review.gave_up(count) is None else _MARK_MS
        if view.age_ms >= pause_ms and review.has_judged(count + 1):
            view.drop(moves[count])

    def draw(self, canvas: Canvas) -> None:
        view = self._view
        count = len(view.grid.moves)
        if view.moving or self._review.gave_up(count) is None:
            view.draw(canvas, FULL if self._running and count < len(self.game.moves) else 0)
        else:
            self._draw_mistake(canvas, count)
        if self.game.colour == "red":
            canvas.swap_players()

    def _draw_mistake(self, canvas: Canvas, move: int) -> None:
        """The disc blinks among dimmed ones, and green shows where it should have gone."""
        grid = self._view.grid
        col, better = grid.moves[-1], self._review.better_column(move)
        scenes.board(canvas, grid, DIM)
        level = FULL if scenes.blink(self._view.age_ms, _BLINK_MS) else 0
        scenes.cell(canvas, grid, grid.top_row(col), col, 3 - grid.turn, level)
        if better is not None:
            scenes.cell(canvas, grid, grid.top_row(better) - 1, better, GREEN)

    def _tell(self, move: int) -> None:
        if not move:
            return
        text = f"replay: move {move}, column {self.game.moves[move - 1] + 1}"
        lost = self._review.gave_up(move)
        if lost is not None:
            better = self._review.better_column(move)
            text += ", gave up a " + ("win" if lost else "draw")
            text += "" if better is None else f" that column {better + 1} kept"
        self.ui.log.info(text)
