"""The computer plays itself. These games are never saved or counted.

They have colours of their own and a border of running lights, so as to look like nobody's game.
"""

from micropython import const

from firmware.coach.questions import DEMO, Question
from firmware.display import payoff
from firmware.display.canvas import FULL, Canvas
from firmware.game.record import PANEL_COLS, PANEL_ROWS
from firmware.game.rules import Grid
from firmware.screens.board_view import BoardView
from firmware.screens.screen import Screen

_PAUSE_MS = const(450)
_RESULT_MS = const(4000)
_BEAT_MS = const(300)
_COLOURS = ("green", "blue")  # as the demo's palette shows the two players
# Equal players give the draws, and unequal ones the quick wins.
_PAIRINGS = (("medium", "medium"), ("medium", "easy"), ("medium", "medium"), ("easy", "medium"))


class Demo(Screen):
    NAME = "demo"

    gives_way_to_demo = False
    any_input_leaves = True
    silent = True
    trial = {"palette": "demo"}

    def enter(self, reason: str) -> None:
        parts = self.parts
        parts.games.withdraw()
        self._began_ms = parts.hand.idle_ms
        self._reply: Question | None = None
        self._new_game()

    def tick(self, ms: int) -> None:
        parts, view, grid = self.parts, self._view, self._view.grid
        dark_after_min = self.values["dark_after_min"]
        if dark_after_min and parts.hand.idle_ms - self._began_ms >= dark_after_min * 60_000:
            self.leave("long idle")
        elif view.tick(ms) and grid.over:
            result = _COLOURS[grid.winner - 1] + " wins" if grid.winner else "draw"
            self.say(f"demo: result, {result} after {len(grid.moves)} moves")
        elif not grid.over:
            self._play()
        elif not view.moving and view.age_ms >= _RESULT_MS:
            self._new_game()

    def caption(self) -> str:
        kept = (
            "; your game is kept" if self.parts.games.resumable() else ": the computer plays itself"
        )
        return f"This is the demo{kept}. Turn or press to leave it."

    def draw(self, canvas: Canvas) -> None:
        self._view.draw(canvas, FULL)
        payoff.running_lights(canvas, self.age_ms // _BEAT_MS)

    def _new_game(self) -> None:
        self._view = BoardView(Grid(PANEL_COLS, PANEL_ROWS))
        self._levels = _PAIRINGS[self.parts.questions.dice.below(len(_PAIRINGS))]

    def _play(self) -> None:
        view, reply = self._view, self._reply
        side = view.grid.turn - 1
        if reply is None:
            self._reply = self.parts.questions.ask_move(self, DEMO, view.grid, self._levels[side])
        elif reply.is_answered() and not view.moving and view.age_ms >= _PAUSE_MS:
            self._reply = None
            who = f"{_COLOURS[side]} ({self._levels[side]})"
            self.say(f"demo: {who} drops in column {reply.column + 1}, {reply.summary}")
            view.play(reply.column)
