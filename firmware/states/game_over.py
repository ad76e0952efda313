"""The result of the knob's game."""

from firmware.display import scenes
from firmware.display.canvas import Canvas
from firmware.hardware import tunes
from firmware.states.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.game.record import Game
    from firmware.states.machine import Machine

# So that a double press does not skip the result.
_DEAF_MS = 1000


class Screen(State):
    def __init__(self, ui: "Machine", game: "Game") -> None:
        super().__init__(ui)
        self._game = game
        self._grid = game.grid()
        self.holds = game.computer != 0
        ui.buzzer.hush()
        ui.games.catch_up()
        ui.buzzer.play(tunes.VICTORY if game.winner else tunes.DRAW)

    def ready(self) -> bool:
        return self.age_ms >= _DEAF_MS

    def press(self) -> None:
        self.ui.leave("back")

    def hold(self) -> None:
        self.ui.leave("hold", self._game)

    def draw(self, canvas: Canvas) -> None:
        scenes.result(canvas, self._grid, self.age_ms)
