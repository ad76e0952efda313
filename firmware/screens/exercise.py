"""A position in which the person has to find a move. A long press has help.

What happens is a *script*: a generator that yields how long the board is to rest, once no disc
moves, before it goes on.
"""

from micropython import const

from firmware.display import icons, lettering, payoff, scenes
from firmware.display.canvas import FULL, GREEN, WHITE, Canvas
from firmware.game.rules import Grid
from firmware.hardware import buzzer
from firmware.screens import captions
from firmware.screens.board_view import BoardView
from firmware.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    Script = Iterator[int]

THINK_MS = const(300)

_HELP = ("back", "hint", "skip", "leave")
_ICONS = (icons.BACK, icons.BULB, icons.SKIP, icons.HOME)
_HELP_WORDS = ("back to the puzzle", "a hint", "skip it", "leave to the menu")
_WRONG_MS = const(1800)
_BLINK_MS = const(200)
_PULSE_MS = const(400)
_PATIENCE = const(5)  # times as long as in a game, before the demo comes


class Exercise(Screen):
    """`entry` says what is going on, and is "your move" when it waits for the person."""

    has_long_press = True
    gives_way_to_demo = False
    view: BoardView
    hinted = -1  # the column, once a hint has found it
    _help = -1  # the place in _HELP, while that is shown over the position

    def answer(self, column: int) -> "Script":
        raise NotImplementedError

    def find_hint(self) -> "Script":
        raise NotImplementedError

    def skip(self) -> "Script":
        raise NotImplementedError

    def task(self) -> str:
        """What is going on, for the caption."""
        raise NotImplementedError

    def run(self, script: "Script", entry: str, after_ms: int = 0) -> None:
        """It begins with a later frame, so that a press shows before any work is done."""
        self.parts.questions.cancel(self)
        self._script, self._rest_ms, self.entry = script, after_ms, entry

    def tell(self, entry: str) -> None:
        self.entry = entry
        if self.ready():
            self.view.turn(0, True)

    def take_back(self, before: Grid) -> "Script":
        yield THINK_MS
        self.parts.buzzer.play(buzzer.REFUSAL)
        self.tell("wrong")
        yield _WRONG_MS
        ahead, self.view = self.view.ahead, BoardView(before)
        self.view.ahead = ahead

    def ready(self) -> bool:
        return self.entry == "your move" or self._help >= 0

    def turn(self, step: int) -> None:
        if self._help >= 0:
            self._select((self._help + step) % len(_HELP))
        elif self.entry != "solved":
            self.view.turn(step, self.ready())

    def press(self) -> None:
        view = self.view
        if self._help >= 0:
            self._choose(_HELP[self._help])
        elif view.grid.has_room(view.move):
            self.hinted = -1
            self.run(self.answer(view.move), "thinking")
        else:
            self.parts.buzzer.play(buzzer.REFUSAL)

    def hold(self) -> None:
        if self._help >= 0:
            return self.leave("back")
        self.parts.store.progress().has_paused = 1
        self._select(0)

    def tick(self, ms: int) -> None:
        parts, view = self.parts, self.view
        if view.tick(ms) and not view.grid.over:
            parts.buzzer.play(buzzer.MOVE[2 - view.grid.turn])
        if 0 < self.values["demo_after_s"] * 1000 * _PATIENCE <= parts.hand.idle_ms:
            self.leave("idle")
        elif self._help < 0 and not view.moving and view.age_ms >= self._rest_ms:
            for rest_ms in self._script:
                self._rest_ms = rest_ms
                break

    def caption(self) -> str:
        if self._help >= 0:
            return f"Help: {_HELP_WORDS[self._help]}. {captions.CHOOSE}"
        if self.entry == "solved":
            return self.task()
        if self.entry == "your move" and self.hinted >= 0:
            return f"{self.task()} Hint: column {self.hinted + 1}."
        return self.task() + " Hold for a hint, or to skip or leave."

    def draw(self, canvas: Canvas) -> None:
        if self._help >= 0:
            icons.draw(canvas, _ICONS[self._help])
        else:
            self.draw_position(canvas)

    def draw_position(self, canvas: Canvas) -> None:
        view, parts = self.view, self.parts
        if self.entry == "looking":
            view.draw(canvas, scenes.pulse(view.age_ms, _PULSE_MS))
        else:
            view.draw(canvas, FULL if self.ready() else 0)
        if self.entry == "solved":
            payoff.celebration(canvas, False, view.age_ms)
        elif self.entry == "wrong" and scenes.blink(view.age_ms, _BLINK_MS):
            for step in range(6):  # a cross
                canvas.dot(step, 2 + step, WHITE)
                canvas.dot(5 - step, 2 + step, WHITE)
        elif self.hinted >= 0 and scenes.blink(view.age_ms, _BLINK_MS):
            scenes.mark(canvas, view.grid, self.hinted, GREEN)
        elif self.ready() and not parts.store.progress().has_paused:
            lettering.cue(canvas, "hold for help", min(parts.hand.idle_ms, view.age_ms))

    def _select(self, at: int) -> None:
        if self._help < 0:
            self._covered = self.entry, self.swaps_inks
        self._help, self.entry, self.label, self.swaps_inks = at, _HELP[at], _HELP[at], False
        self.say(f"{self.NAME}: {_HELP[at]}")

    def _choose(self, choice: str) -> None:
        if choice == "leave":
            return self.leave("back")
        self._help, self.label = -1, None
        self.entry, self.swaps_inks = self._covered
        if choice == "skip":
            self.run(self.skip(), "skipped")
        elif choice == "hint" and self.entry in ("new", "your move"):
            self.run(self._show_hint(), "looking")
        elif choice == "hint":
            self.refuse("no hint now")

    def _show_hint(self) -> "Script":
        yield from self.find_hint()
        if self.hinted >= 0:
            self.view.move, self.view.ahead, self.view.age_ms = self.hinted, 0, 0
        self.tell("your move")
