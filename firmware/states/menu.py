"""The menu: play the computer, two players, or resume the unfinished game."""

from firmware.display import scenes
from firmware.display.canvas import Canvas
from firmware.states.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.game.record import Game
    from firmware.states.machine import Machine

_ENTRIES = ("play the computer", "two players", "resume the game")
_COMPUTER, _TWO_PLAYERS, _RESUME = range(3)
_PULSE_MS = 1600


class Screen(State):
    holds = True

    def __init__(self, ui: "Machine") -> None:
        super().__init__(ui)
        ui.games.withdraw()
        self._unfinished = game = ui.games.resumable()
        self._grid = game.grid() if game else None
        self._select(_RESUME if game else _COMPUTER)

    def turn(self, step: int) -> None:
        self._select((self._entry + step) % (3 if self._unfinished else 2))

    def press(self) -> None:
        ui, values = self.ui, self.ui.settings.values
        if self._entry == _RESUME:
            game = self._unfinished
        elif self._entry == _TWO_PLAYERS:
            game = ui.games.offer(values["cols"], values["rows"])
        else:
            computer = 1 if values["starter"] == "computer" else 2
            game = ui.games.offer(values["cols"], values["rows"], values["level"], computer)
        ui.leave("start", game)

    def hold(self) -> None:
        self.ui.leave("hold")

    def game_ended(self, game: "Game") -> None:
        if game is self._unfinished:
            self.ui.leave("back")

    def draw(self, canvas: Canvas) -> None:
        if self._grid and self._entry == _RESUME:
            scenes.board(canvas, self._grid, scenes.pulse(self.age_ms, _PULSE_MS))
        else:
            scenes.bars(canvas, 1 + self._entry)

    def _select(self, entry: int) -> None:
        self._entry, self.age_ms = entry, 0
        self.ui.log.info("menu: " + _ENTRIES[entry])
