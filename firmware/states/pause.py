"""A long press in play: back, undo, hint, or leave to the menu."""

from firmware.display import icons, scenes
from firmware.display.canvas import DIM, FULL, Canvas
from firmware.hardware import tunes
from firmware.states.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.game.record import Game
    from firmware.states.machine import Machine

_ENTRIES = ("back", "undo", "hint", "leave")
_ICONS = {"back": icons.BACK, "hint": icons.BULB, "leave": icons.HOME}
_LIFT_MS = 1300


class Screen(State):
    def __init__(self, ui: "Machine", game: "Game") -> None:
        super().__init__(ui)
        self._game = game
        self._grid = game.grid()
        self._select(0)

    def turn(self, step: int) -> None:
        self._select((_ENTRIES.index(self._entry) + step) % len(_ENTRIES))

    def press(self) -> None:
        ui, game, entry = self.ui, self._game, self._entry
        if not self._possible():
            ui.buzzer.play(tunes.REFUSAL)
            ui.log.info(f"refused: no {entry} now")
        elif entry == "leave":
            ui.leave("back")
        else:
            if entry == "undo":
                ui.games.undo(game)
            ui.leave("continue", game, None, entry == "hint")

    def game_ended(self, game: "Game") -> None:
        if game is self._game:
            self.ui.leave("back")

    def draw(self, canvas: Canvas) -> None:
        grid = self._grid
        if self._entry != "undo":
            icons.draw(canvas, _ICONS[self._entry], FULL if self._possible() else DIM)
        elif self._possible():
            # The last move, backwards: its disc rises out of the board, again and again.
            rising_ms = (_LIFT_MS - self.age_ms % _LIFT_MS) // 3 - 60
            scenes.move(canvas, grid, grid.moves[-1], max(0, rising_ms))
        else:
            scenes.board(canvas, grid, DIM)

    def _possible(self) -> bool:
        if self._entry == "undo":
            return self.ui.games.undoable(self._game) > 0
        return self._entry != "hint" or not self._game.computers_turn

    def _select(self, index: int) -> None:
        self._entry, self.age_ms = _ENTRIES[index], 0
        self.ui.log.info("pause: " + self._entry)
