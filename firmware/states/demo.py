"""The computer plays itself. These games are never saved or counted."""

from micropython import const

from firmware.display.canvas import FULL, Canvas
from firmware.game.record import COLOURS, PANEL_COLS, PANEL_ROWS
from firmware.states.stage import Stage
from firmware.states.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.computer import Job
    from firmware.states.machine import Machine

_PAUSE_MS = const(450)
_RESULT_MS = const(4000)
# Equal players give the draws, and unequal ones the quick wins.
_PAIRINGS = (("medium", "medium"), ("medium", "easy"), ("medium", "medium"), ("easy", "medium"))


class Screen(State):
    yields = False
    wakes = True
    silent = True

    def __init__(self, ui: "Machine") -> None:
        super().__init__(ui)
        ui.games.withdraw()
        self._began_s = ui.log.seconds
        self._reply: Job | None = None
        self._new_game()

    def tick(self, ms: int) -> None:
        ui, stage, grid = self.ui, self._stage, self._stage.grid
        dark_after_min = ui.settings.values["dark_after_min"]
        if dark_after_min and ui.log.seconds - self._began_s >= dark_after_min * 60:
            ui.leave("tired")
        elif stage.tick(ms) and grid.over:
            result = COLOURS[grid.winner - 1] + " wins" if grid.winner else "draw"
            ui.log.info(f"demo: result, {result} after {len(grid.moves)} moves")
        elif not grid.over:
            self._play()
        elif not stage.moving and stage.age_ms >= _RESULT_MS:
            self._new_game()

    def draw(self, canvas: Canvas) -> None:
        self._stage.draw(canvas, FULL)

    def _new_game(self) -> None:
        self._stage = Stage(PANEL_COLS, PANEL_ROWS)
        self._levels = _PAIRINGS[self.ui.computer.dice.below(len(_PAIRINGS))]

    def _play(self) -> None:
        stage, reply = self._stage, self._reply
        side = stage.grid.turn - 1
        if reply is None:
            self._reply = self.ui.computer.ask_move(stage.grid, self._levels[side])
            self._reply.urgent = False
        elif reply.done and not stage.moving and stage.age_ms >= _PAUSE_MS:
            self._reply = None
            who = f"{COLOURS[side]} ({self._levels[side]})"
            self.ui.log.info(f"demo: {who} drops in column {reply.column + 1}, {reply.summary}")
            stage.drop(reply.column)
