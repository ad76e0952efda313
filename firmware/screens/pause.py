"""A long press in play: back, undo, hint, or leave to the menu."""

from micropython import const

from firmware.display import icons, scenes
from firmware.display.canvas import DIM, FULL, Canvas
from firmware.screens import captions
from firmware.screens.chooser import Chooser

_ICONS = {"back": icons.BACK, "hint": icons.BULB, "leave": icons.HOME}
_LIFT_MS = const(1300)


class Pause(Chooser):
    NAME = "pause"

    holds_knob_game = True
    entries = ("back", "undo", "hint", "leave")

    def enter(self, reason: str) -> None:
        self.facts = {"kept": self.game.slot > 0}
        self._before = None  # the position without the last move
        self.select("back")

    def select(self, entry: str) -> None:
        super().select(entry)
        self.swaps_inks = entry == "undo" and self.game.colour == "red"
        if entry == "undo":
            self.label = None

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

    def caption(self) -> str:
        said = "back to the game" if self.entry == "back" else self.entry
        if self.entry == "leave":
            fate = "keeping the game" if self.game.slot else "dropping this unplayed game"
            said = "leave to the menu, " + fate
        return f"Paused: {said}. {captions.CHOOSE}"

    def draw(self, canvas: Canvas) -> None:
        if self.entry != "undo":
            return icons.draw(canvas, _ICONS[self.entry], FULL if self._possible() else DIM)
        grid = self.game.grid()
        if self._possible():
            # The last move, backwards: its disc rises out of the board, again and again.
            if not self._before or self._before.moves != grid.moves[:-1]:
                self._before = self.game.grid_at(len(grid.moves) - 1)
            rising_ms = (_LIFT_MS - self.age_ms % _LIFT_MS) // 3 - 60
            scenes.move(canvas, self._before, grid, grid.moves[-1], max(0, rising_ms))
        else:
            scenes.board(canvas, grid, DIM)

    def _possible(self) -> bool:
        if self.entry == "undo":
            return self.game.undoable > 0
        return self.entry != "hint" or not self.game.computers_turn
