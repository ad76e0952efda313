"""The menu: play the computer, two players, or resume the unfinished game."""

from micropython import const

from firmware.display import scenes
from firmware.display.canvas import RED, YELLOW, Canvas
from firmware.screens.screen import Screen

_ENTRIES = ("play the computer", "two players", "resume the game")
_BARS = ("one bar, ", "two bars, ", "")
_COMPUTER = const(0)
_TWO_PLAYERS = const(1)
_RESUME = const(2)
_PULSE_MS = const(1600)
# After the demo, it takes so many detents one way, with no longer gap, to leave an unfinished game.
_FIRM_DETENTS = const(3)
_FIRM_GAP_MS = const(1500)
_CUE_UNTIL_MS = const(24_000)


class Menu(Screen):
    NAME = "menu"

    has_long_press = True

    def enter(self, reason: str) -> None:
        parts = self.parts
        parts.games.withdraw()
        self._unfinished = game = parts.games.resumable()
        self._grid = game.grid() if game else None
        self._sticks, self._pushed = bool(game) and reason == "wake", 0
        last = _TWO_PLAYERS if parts.store.progress().two_players else _COMPUTER
        self._select(_RESUME if game else last)

    def turn(self, step: int) -> None:
        if self._sticks:
            self._pushed = self._pushed + step if self.age_ms < _FIRM_GAP_MS else step
            self._sticks, self.age_ms = abs(self._pushed) < _FIRM_DETENTS, 0
        if not self._sticks:
            self._select((self._at + step) % (3 if self._unfinished else 2))

    def press(self) -> None:
        parts, values = self.parts, self.values
        if self._at == _RESUME:
            return self.leave("start", self._unfinished)
        red_starts = values["starter"] == "alternate" and parts.games.standing()[1]
        computer = 1 if red_starts or values["starter"] == "computer" else 2
        level = values["level"] if self._at == _COMPUTER else None
        colour = "red" if red_starts else "yellow"
        self.leave(
            "start", parts.games.offer(values["cols"], values["rows"], level, computer, colour)
        )

    def hold(self) -> None:
        self.leave("hold")

    def tick(self, ms: int) -> None:
        game = self._unfinished
        if game and self._grid and (game.over or game.moves != self._grid.moves):
            self.leave("back")  # a program has changed it

    def caption(self) -> str:
        return f"Menu: {_BARS[self._at]}{self.entry}. Turn to choose, press to start."

    def draw(self, canvas: Canvas) -> None:
        if self._grid and self._at == _RESUME:
            grid, level = self._grid, scenes.pulse(self.age_ms, _PULSE_MS)
            scenes.board(canvas, grid, level)
            if not grid.moves:  # all were taken back
                scenes.hover(canvas, grid, grid.cols // 2, grid.turn, level)
            return
        idle_ms, height = self.parts.hand.idle_ms, self.values["panel_height"]
        scenes.border(canvas, 7, 6)
        if idle_ms < _CUE_UNTIL_MS and scenes.hold_cue(canvas, idle_ms, height):
            scenes.puzzle(canvas, idle_ms)  # what a long press leads to
        elif self._at == _COMPUTER:
            canvas.rect(3, 2, 1, 6, YELLOW)
        else:
            canvas.rect(2, 2, 1, 6, YELLOW)
            canvas.rect(4, 2, 1, 6, RED)

    def _select(self, entry: int) -> None:
        self._at, self.entry, self.age_ms = entry, _ENTRIES[entry], 0
        game = self._unfinished
        self.swaps_inks = entry == _RESUME and bool(game and game.colour == "red")
        self.say("menu: " + _ENTRIES[entry])
