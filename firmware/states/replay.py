"""Plays a game back. Turning steps through it by hand, and a press goes back to the menu."""

from micropython import const

from firmware.display import scenes
from firmware.display.canvas import DIM, FULL, GREEN, Canvas
from firmware.states.review import Review
from firmware.states.stage import Stage
from firmware.states.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.game.record import Game
    from firmware.states.machine import Machine

_PAUSE_MS = const(350)
_MARK_MS = const(3000)
_BLINK_MS = const(250)


class Screen(State):
    def __init__(self, ui: "Machine", game: "Game") -> None:
        super().__init__(ui)
        self._game = game
        self._review = Review(ui.computer, game)
        self._stage = Stage(game.cols, game.rows)
        self._running = True

    def turn(self, step: int) -> None:
        game = self._game
        count = max(0, min(len(game.moves), len(self._stage.grid.moves) + step))
        self._running, self._stage = False, Stage(game.cols, game.rows, game.moves[:count])
        self._tell(count)

    def press(self) -> None:
        self.ui.leave("back")

    def tick(self, ms: int) -> None:
        stage, review, moves = self._stage, self._review, self._game.moves
        review.work()
        count = len(stage.grid.moves)
        if stage.tick(ms):
            self._tell(count)
        if not self._running or stage.moving or stage.grid.over or count >= len(moves):
            return
        self.ui.idle_ms = 0  # the demo waits for the end
        pause_ms = _PAUSE_MS if review.gave_up(count) is None else _MARK_MS
        if stage.age_ms >= pause_ms and review.has_judged(count + 1):
            stage.drop(moves[count])

    def draw(self, canvas: Canvas) -> None:
        stage = self._stage
        count = len(stage.grid.moves)
        if stage.moving or self._review.gave_up(count) is None:
            stage.draw(canvas, FULL if self._running and count < len(self._game.moves) else 0)
        else:
            self._draw_mistake(canvas, count)
        if self._game.colour == "red":
            canvas.swap_players()

    def _draw_mistake(self, canvas: Canvas, move: int) -> None:
        """The disc blinks among dimmed ones, and green shows where it should have gone."""
        grid = self._stage.grid
        col, better = grid.moves[-1], self._review.better_column(move)
        scenes.board(canvas, grid, DIM)
        level = FULL if scenes.blink(self._stage.age_ms, _BLINK_MS) else 0
        scenes.cell(canvas, grid, grid.top_row(col), col, 3 - grid.turn, level)
        if better is not None:
            scenes.cell(canvas, grid, grid.top_row(better) - 1, better, GREEN)

    def _tell(self, move: int) -> None:
        if not move:
            return
        text = f"replay: move {move}, column {self._game.moves[move - 1] + 1}"
        lost = self._review.gave_up(move)
        if lost is not None:
            better = self._review.better_column(move)
            text += ", gave up a " + ("win" if lost else "draw")
            text += "" if better is None else f" that column {better + 1} kept"
        self.ui.log.info(text)
