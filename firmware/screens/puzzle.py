"""A puzzle: win with so many discs. The person is always yellow, and a long press has help."""

from micropython import const

from firmware.coach import puzzles
from firmware.display import icons, payoff, scenes
from firmware.display.canvas import FULL, GREEN, SIZE, WHITE, Canvas
from firmware.game.rules import Grid
from firmware.hardware import buzzer
from firmware.screens import captions
from firmware.screens.board_view import BoardView
from firmware.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_HELP = ("back", "hint", "skip", "leave")
_ICONS = (icons.BACK, icons.BULB, icons.SKIP, icons.HOME)
_HELP_WORDS = ("back to the puzzle", "a hint", "skip to the next", "leave to the menu")
_WORDS = {
    "wrong": "that move does not win in time, and is taken back",
    "solved": "solved",
    "skipped": "skipped",
    "looking": "looking for a hint",
}
_INTRO_MS = const(1200)
_THINK_MS = const(300)
_WRONG_MS = const(1800)
_BLINK_MS = const(200)
_PULSE_MS = const(400)
_PATIENCE = const(5)  # times as long as in a game, before the demo comes


class Puzzle(Screen):
    NAME = "puzzle"
    MENU = "settings"
    TITLE = "puzzles"

    has_long_press = True
    gives_way_to_demo = False

    @classmethod
    def draw_icon(cls, canvas: Canvas, ms: int) -> None:
        scenes.border(canvas, 7, 6)
        scenes.puzzle(canvas, ms)

    def enter(self, reason: str) -> None:
        self._help = -1  # the place in _HELP, while that is shown over the puzzle
        self._begin(None)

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
        elif view.grid.has_room(view.column):
            self._hinted = -1
            self._run(self._answer(view.column), "thinking")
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
        task = "this disc" if self._discs <= 1 else f"{self._discs} discs"
        what = _WORDS.get(self.entry or "", "you are yellow; win with " + task)
        said = f"Puzzle {self._index + 1}: {what}."
        if self.entry == "solved":
            return f"{said} {self._solved} solved so far."
        if self.entry == "your move" and self._hinted >= 0:
            return f"{said} Hint: column {self._hinted + 1}."
        return said + " Hold for a hint, or to skip or leave."

    def draw(self, canvas: Canvas) -> None:
        view, grid, parts = self.view, self.view.grid, self.parts
        if self._help >= 0:
            return icons.draw(canvas, _ICONS[self._help])
        if self.entry == "solved" and view.age_ms >= payoff.CELEBRATION_MS:
            return payoff.solved(canvas, self._solved, view.age_ms - payoff.CELEBRATION_MS)
        canvas.has_grid = True
        if self.entry == "skipped":
            return scenes.border(canvas, grid.cols, grid.rows)
        if self.entry == "new":
            payoff.digit(canvas, self._discs, 2, WHITE)
        elif self.entry == "looking":
            view.draw(canvas, scenes.pulse(view.age_ms, _PULSE_MS))
        else:
            view.draw(canvas, FULL if self.ready() else 0)
        if self.entry == "solved":
            return payoff.celebration(canvas, False, view.age_ms)
        canvas.rect(SIZE - 1, SIZE - self._discs, 1, self._discs, WHITE)  # those still to play
        if self._hinted >= 0 and scenes.blink(view.age_ms, _BLINK_MS):
            scenes.cell(canvas, grid, grid.top_row(self._hinted) - 1, self._hinted, GREEN)
        if self.ready() and not parts.store.progress().has_paused:
            idle_ms = min(parts.hand.idle_ms, view.age_ms)
            scenes.hold_cue(canvas, idle_ms, self.values["panel_height"])
        if self.entry == "wrong" and scenes.blink(view.age_ms, _BLINK_MS):
            for step in range(6):  # a cross
                canvas.dot(step, 2 + step, WHITE)
                canvas.dot(5 - step, 2 + step, WHITE)

    def _select(self, at: int) -> None:
        if self._help < 0:
            self._covered = self.entry, self.swaps_inks
        self._help, self.entry, self.swaps_inks = at, _HELP[at], False
        self.say("puzzle: " + _HELP[at])

    def _choose(self, choice: str) -> None:
        if choice == "leave":
            return self.leave("back")
        self._help = -1
        self.entry, self.swaps_inks = self._covered
        if choice == "skip":
            self._run(self._skip(), "skipped")
        elif choice == "hint" and self.entry in ("new", "your move"):
            self._run(self._find_hint(), "looking")
        elif choice == "hint":
            self.refuse("no hint now")

    def _run(self, script: "Iterator[int]", entry: str) -> None:
        """It begins with the next frame, so that a press shows before any work is done."""
        self.parts.questions.cancel(self)
        self._script, self._rest_ms, self.entry = script, 0, entry

    def _begin(self, after: int | None) -> None:
        progress = self.parts.store.progress()
        self._index, self._solved = progress.next_puzzle(after), progress.solved_count()
        self._hinted, self._is_solved = -1, progress.has_solved(self._index)
        moves, self._discs = puzzles.read(self._index)
        self.view, self.swaps_inks = BoardView(7, 6, moves), len(moves) % 2 == 1
        self._script, self._rest_ms = self._introduce(), _INTRO_MS
        self._tell("new")

    # A script yields how long the board is to rest, once no disc moves, before it goes on.

    def _introduce(self) -> "Iterator[int]":
        self._tell("your move")
        yield _INTRO_MS

    def _skip(self) -> "Iterator[int]":
        progress = self.parts.store.progress()
        progress.skipped = self._index + 1
        self.parts.store.save_progress()
        self._begin(self._index)
        yield _INTRO_MS

    def _find_hint(self) -> "Iterator[int]":
        """The search's own hint may win too slowly, so each column is judged as a move would be."""
        view = self.view
        for column in (3, 2, 4, 1, 5, 0, 6):
            if self._hinted < 0 and view.grid.has_room(column):
                grid = Grid(7, 6, view.grid.moves + bytes((column,)))
                judging = puzzles.judge(self.parts.questions, self, grid, self._discs - 1)
                if (yield from judging)[0] != "wrong":
                    self._hinted = column
        if self._hinted >= 0:
            view.column, view.ahead, view.age_ms = self._hinted, 0, 0
        self._tell("your move")
        yield 0

    def _answer(self, column: int) -> "Iterator[int]":
        parts, view, before = self.parts, self.view, self.view.grid.moves
        view.drop(column)
        self._discs -= 1
        verdict, reply = yield from puzzles.judge(parts.questions, self, view.grid, self._discs)
        yield 0 if reply is None else _THINK_MS
        if reply is None:
            parts.store.note_solved(self._index)
            self._solved += 0 if self._is_solved else 1
            parts.buzzer.play(buzzer.VICTORY)
            self._tell("solved")
            yield payoff.CELEBRATION_MS + _INTRO_MS
            return self._begin(self._index)
        view.drop(reply)
        yield 0
        if verdict == "wrong":
            yield _THINK_MS
            parts.buzzer.play(buzzer.REFUSAL)
            self._tell("wrong")
            yield _WRONG_MS
            self.view, self._discs = BoardView(7, 6, before), self._discs + 1
            self.view.ahead = view.ahead
        self._tell("your move")
        yield 0

    def _tell(self, entry: str) -> None:
        self.entry = entry
        self.facts = {"number": self._index + 1, "discs": self._discs, "solved": self._solved}
        if self._hinted >= 0:
            self.facts["hint"] = self._hinted
        if self.ready():
            self.view.turn(0, True)
        self.say(f"puzzle {self._index + 1}: {entry}, discs left: {self._discs}")
