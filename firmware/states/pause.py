"""A long press in play: back, undo, hint, or leave to the menu."""

from firmware.display import icons, scenes
from firmware.display.canvas import DIM, FULL, Canvas
from firmware.hardware import tunes
from firmware.states.state import State

_ENTRIES = ("back", "undo", "hint", "leave")
_ICONS = (icons.BACK, 0, icons.BULB, icons.HOME)
_LIFT_MS = 1300


class Screen(State):
    holds_knob_game = True

    def enter(self, reason: str) -> None:
        self._grid = self.game.grid()
        self._select(0)

    def turn(self, step: int) -> None:
        self._select((self._at + step) % len(_ENTRIES))

    def press(self) -> None:
        ui, game, entry = self.ui, self.game, self.entry
        if not self._possible():
            ui.buzzer.play(tunes.REFUSAL)
            ui.log.info(f"refused: no {entry} now")
        elif entry == "leave":
            ui.leave("back")
        else:
            if entry == "undo":
                ui.games.undo(game.id)
            ui.leave("hint" if entry == "hint" else "continue", game)

    def tick(self, ms: int) -> None:
        if self.game.over:  # a program has ended it
            self.ui.leave("back")
        elif self.game.moves != self._grid.moves:
            self._grid = self.game.grid()

    def draw(self, canvas: Canvas) -> None:
        grid = self._grid
        if self.entry != "undo":
            icons.draw(canvas, _ICONS[self._at], FULL if self._possible() else DIM)
        elif self._possible():
            # The last move, backwards: its disc rises out of the board, again and again.
            rising_ms = (_LIFT_MS - self.age_ms % _LIFT_MS) // 3 - 60
            scenes.move(canvas, grid, grid.moves[-1], max(0, rising_ms))
        else:
            scenes.board(canvas, grid, DIM)

    def _possible(self) -> bool:
        if self.entry == "undo":
            return self.ui.games.undoable(self.game) > 0
        return self.entry != "hint" or not self.game.computers_turn

    def _select(self, index: int) -> None:
        self._at, self.entry, self.age_ms = index, _ENTRIES[index], 0
        self.red_starts = self.entry == "undo" and self.game.colour == "red"
        self.ui.log.info("pause: " + _ENTRIES[index])
