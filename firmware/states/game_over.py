"""The result of the knob's game."""

from firmware.display import scenes
from firmware.display.canvas import Canvas
from firmware.hardware import tunes
from firmware.states.state import State

# So that a double press does not skip the result.
_DEAF_MS = 1000


class Screen(State):
    def enter(self, reason: str) -> None:
        ui, game = self.ui, self.game
        self._grid = game.grid()
        self.has_long_press = game.computer != 0
        ui.buzzer.hush()
        while ui.games.work():  # now, while nothing moves or sounds
            pass
        ui.buzzer.play(tunes.VICTORY if game.winner else tunes.DRAW)

    def ready(self) -> bool:
        return self.age_ms >= _DEAF_MS

    def press(self) -> None:
        self.ui.leave("back")

    def hold(self) -> None:
        self.ui.leave("hold", self.game)

    def draw(self, canvas: Canvas) -> None:
        scenes.result(canvas, self._grid, self.age_ms)
