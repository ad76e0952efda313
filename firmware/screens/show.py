"""A game that is played on a computer. Its last disc falls, and nothing is saved."""

from firmware.display.canvas import DIM, Canvas
from firmware.hardware import buzzer
from firmware.screens import captions
from firmware.screens.board_view import BoardView
from firmware.screens.screen import Screen


class Show(Screen):
    NAME = "show"

    def enter(self, reason: str) -> None:
        moves = self.game.moves
        self._view = BoardView(self.game.grid_at(max(0, len(moves) - 1)))
        if moves:
            self._view.play(moves[-1])

    def press(self) -> None:
        self.leave("back")

    def tick(self, ms: int) -> None:
        view = self._view
        if view.tick(ms):
            self.parts.buzzer.play(buzzer.MOVE[self.game.last_mover - 1])

    def caption(self) -> str:
        yellow, red = self.game.names
        return f"{yellow} against {red}. {captions.standing(self.game, self.values)}."

    def draw(self, canvas: Canvas) -> None:
        self._view.draw(canvas, DIM)
