"""A long press in play: back, undo, hint, or leave to the menu."""

from micropython import const

from firmware.display import icons, scenes
from firmware.display.canvas import DIM, FULL, Canvas
from firmware.screens import captions
from firmware.screens.screen import Screen

_ENTRIES = ("back", "undo", "hint", "leave")
_ICONS = {"back": icons.BACK, "hint": icons.BULB, "leave": icons.HOME}
_LIFT_MS = const(1300)


class Pause(Screen):
    NAME = "pause"

    holds_knob_game = True

    def enter(self, reason: str) -> None:
        self._grid = self.game.grid()
        self.facts = {"kept": self.game.slot > 0}
        self._select(0)

    def turn(self, step: int) -> None:
        self._select((self._at + step) % len(_ENTRIES))

    def press(self) -> None:
        parts, game, entry = self.parts, self.game, self.entry
        if not self._possible():
            self.refuse(f"no {entry} now")
        elif entry == "leave":
            self.leave("back")
        else:
            if entry == "undo":
                parts.games.undo(game.id)
            self.leave("hint" if entry == "hint" else "continue", game)

    def tick(self, ms: int) -> None:
        if self.game.over:  # a program has ended it
            self.leave("back")
        elif self.game.moves != self._grid.moves:
            self._grid = self.game.grid()

    def caption(self) -> str:
        said = "back to the game" if self.entry == "back" else self.entry
        if self.entry == "leave":
            fate = "keeping the game" if self.game.slot else "dropping this unplayed game"
            said = "leave to the menu, " + fate
        return f"Paused: {said}. {captions.CHOOSE}"

    def draw(self, canvas: Canvas) -> None:
        grid = self._grid
        if self.entry != "undo":
            icons.draw(canvas, _ICONS[_ENTRIES[self._at]], FULL if self._possible() else DIM)
        elif self._possible():
            # The last move, backwards: its disc rises out of the board, again and again.
            rising_ms = (_LIFT_MS - self.age_ms % _LIFT_MS) // 3 - 60
            scenes.move(canvas, grid, grid.moves[-1], max(0, rising_ms))
        else:
            scenes.board(canvas, grid, DIM)

    def _possible(self) -> bool:
        if self.entry == "undo":
            return self.game.undoable > 0
        return self.entry != "hint" or not self.game.computers_turn

    def _select(self, index: int) -> None:
        self._at, self.entry, self.age_ms = index, _ENTRIES[index], 0
        self.swaps_inks = self.entry == "undo" and self.game.colour == "red"
        self.say("pause: " + _ENTRIES[index])
