"""The menu: play the computer, two players, or resume the unfinished game."""

from firmware.display import scenes
from firmware.display.canvas import Canvas
from firmware.states.state import State

_ENTRIES = ("play the computer", "two players", "resume the game")
_COMPUTER, _TWO_PLAYERS, _RESUME = range(3)
_PULSE_MS = 1600


class Screen(State):
    has_long_press = True

    def enter(self, reason: str) -> None:
        ui = self.ui
        ui.games.withdraw()
        self._unfinished = game = ui.games.resumable()
        self._grid = game.grid() if game else None
        self._select(_RESUME if game else _COMPUTER)

    def turn(self, step: int) -> None:
        self._select((self._at + step) % (3 if self._unfinished else 2))

    def press(self) -> None:
        ui, values = self.ui, self.ui.settings.values
        if self._at == _RESUME:
            game = self._unfinished
        elif self._at == _TWO_PLAYERS:
            game = ui.games.offer(values["cols"], values["rows"])
        else:
            computer = 1 if values["starter"] == "computer" else 2
            game = ui.games.offer(values["cols"], values["rows"], values["level"], computer)
        ui.leave("start", game)

    def hold(self) -> None:
        self.ui.leave("hold")

    def tick(self, ms: int) -> None:
        game = self._unfinished
        if game and self._grid and (game.over or game.moves != self._grid.moves):
            self.ui.leave("back")  # a program has changed it

    def draw(self, canvas: Canvas) -> None:
        if self._grid and self._at == _RESUME:
            grid, level = self._grid, scenes.pulse(self.age_ms, _PULSE_MS)
            scenes.board(canvas, grid, level)
            if not grid.moves:  # all were taken back
                scenes.hover(canvas, grid, grid.cols // 2, grid.turn, level)
        else:
            scenes.bars(canvas, 1 + self._at)

    def _select(self, entry: int) -> None:
        self._at, self.entry, self.age_ms = entry, _ENTRIES[entry], 0
        self.ui.log.info("menu: " + _ENTRIES[entry])
