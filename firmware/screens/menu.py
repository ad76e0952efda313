"""The menu: play the computer, two players, what other screens offer, or the unfinished game."""

from micropython import const

from firmware.display import lettering, scenes
from firmware.display.canvas import RED, YELLOW, Canvas
from firmware.game.rules import Grid
from firmware.game.variants import RULES
from firmware.screens.chooser import Chooser

COMPUTER = "play the computer"
TWO_PLAYERS = "two players"
_RESUME = "resume the game"
_BARS = {COMPUTER: "one bar, ", TWO_PLAYERS: "two bars, "}
_PULSE_MS = const(1600)
# After the demo, it takes so many detents one way, with no longer gap, to leave an unfinished game.
_FIRM_DETENTS = const(3)
_FIRM_GAP_MS = const(1500)


class Menu(Chooser):
    NAME = "menu"

    has_long_press = True

    def enter(self, reason: str) -> None:
        parts = self.parts
        parts.games.withdraw()
        self._unfinished = game = parts.games.resumable()
        self._grid = game.grid() if game else None
        self._sticks, self._pushed = bool(game) and reason == "wake", 0
        self._screens = {}  # by their titles
        last = TWO_PLAYERS if parts.store.progress().two_players else COMPUTER
        self.select(_RESUME if game else last)
        self.label = None  # until someone turns the knob, the first picture stays

    def turn(self, step: int) -> None:
        if self._sticks:
            self._pushed = self._pushed + step if self.age_ms < _FIRM_GAP_MS else step
            self._sticks, self.age_ms = abs(self._pushed) < _FIRM_DETENTS, 0
        if not self._sticks:
            offered = self.offered()  # at power-up, the menu is there before the other screens
            self._screens = {screen.TITLE: screen for screen in offered}
            resume = [_RESUME] if self._unfinished else []
            self.entries = [COMPUTER, TWO_PLAYERS] + [screen.TITLE for screen in offered] + resume
            super().turn(step)

    def select(self, entry: str) -> None:
        super().select(entry)
        game = self._unfinished
        self.swaps_inks = entry == _RESUME and bool(game and game.colour == "red")
        if entry == _RESUME:
            self.label = None

    def press(self) -> None:
        if self.entry == _RESUME:
            self.leave("start", self._unfinished)
        elif self.entry == "puzzles" and self.parts.store.progress().is_shared():
            self.leave("who solves")
        elif self.entry in self._screens:
            self.leave(self._screens[self.entry].NAME)
        else:
            start(self, RULES[self.values["rules"]])

    def hold(self) -> None:
        self.leave("hold")

    def tick(self, ms: int) -> None:
        game = self._unfinished
        if game and self._grid and (game.over or game.moves != self._grid.moves):
            self.leave("back")  # a program has changed it

    def caption(self) -> str:
        return f"Menu: {_BARS.get(self.entry, '')}{self.entry}. Turn to choose, press to start."

    def draw(self, canvas: Canvas) -> None:
        if self._grid and self.entry == _RESUME:
            grid, level = self._grid, scenes.pulse(self.age_ms, _PULSE_MS)
            scenes.board(canvas, grid, level)
            if not grid.moves:  # all were taken back
                scenes.hover(canvas, grid, grid.cols // 2, grid.turn, level)
            return
        if self.entry in self._screens:
            self._screens[self.entry].draw_icon(canvas, self.age_ms)
        else:
            draw_bars(canvas, self.entry)
        lettering.cue(canvas, "hold for settings", self.parts.hand.idle_ms, True)


def start(screen: Chooser, rules: type[Grid]) -> None:
    """Leave for a new game of the kind that is selected. A shared set first asks who plays."""
    games = screen.parts.games
    draft = games.draft(screen.values, rules, screen.entry == COMPUTER)
    if screen.parts.store.progress().is_shared():
        screen.leave("who", draft)
    else:
        screen.leave("start", games.offer_like(draft))


def draw_bars(canvas: Canvas, entry: str) -> None:
    scenes.border(canvas, 7, 6)
    if entry == COMPUTER:
        canvas.rect(3, 2, 1, 6, YELLOW)
    else:
        canvas.rect(2, 2, 1, 6, YELLOW)
        canvas.rect(4, 2, 1, 6, RED)
