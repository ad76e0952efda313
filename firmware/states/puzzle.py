"""A puzzle: win with so many discs. The person is always yellow, and a long press leaves."""

from micropython import const

from firmware.coach import puzzles
from firmware.display import payoff, scenes
from firmware.display.canvas import FULL, RED, SIZE, WHITE, YELLOW, Canvas
from firmware.hardware import buzzer
from firmware.states.board_view import BoardView
from firmware.states.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_INTRO_MS = const(1200)
_THINK_MS = const(300)
_WRONG_MS = const(1800)
_BLINK_MS = const(200)
_PATIENCE = const(5)  # times as long as in a game, before the demo comes


class Screen(State):
    has_long_press = True
    gives_way_to_demo = False

    def enter(self, reason: str) -> None:
        self._begin(-1)

    def ready(self) -> bool:
        return self.entry == "your move"

    def turn(self, step: int) -> None:
        if self.ready() and 0 <= self.view.column + step < self.view.grid.cols:
            self.view.column += step

    def press(self) -> None:
        view = self.view
        if not view.grid.has_room(view.column):
            return self.parts.buzzer.play(buzzer.REFUSAL)
        self._script, self._rest_ms, self.entry = self._answer(view.column), 0, "thinking"

    def hold(self) -> None:
        self.leave("back")

    def tick(self, ms: int) -> None:
        parts, view = self.parts, self.view
        if view.tick(ms) and not view.grid.over:
            parts.buzzer.play(buzzer.MOVE[2 - view.grid.turn])
        if 0 < parts.settings.values["demo_after_s"] * 1000 * _PATIENCE <= parts.hand.idle_ms:
            self.leave("idle")
        elif not view.moving and view.age_ms >= self._rest_ms:
            for rest_ms in self._script:
                self._rest_ms = rest_ms
                break

    def draw(self, canvas: Canvas) -> None:
        view, grid, ink = self.view, self.view.grid, RED if self.swaps_inks else YELLOW
        canvas.has_grid = True
        if self.entry == "damaged":
            return scenes.border(canvas, grid.cols, grid.rows)
        if self.entry == "new":
            payoff.digit(canvas, self._discs, 2, WHITE)
        else:
            view.draw(canvas, FULL if self.ready() else 0)
        if self.entry == "solved":
            return payoff.celebration(canvas, ink, False, view.age_ms)
        canvas.rect(SIZE - 1, SIZE - self._discs, 1, self._discs, ink)  # those still to play
        if self.entry == "wrong" and scenes.blink(view.age_ms, _BLINK_MS):
            for step in range(6):  # a cross
                canvas.dot(step, 2 + step, WHITE)
                canvas.dot(5 - step, 2 + step, WHITE)

    def _begin(self, after: int) -> None:
        self._index = self.parts.store.progress().next_puzzle(after)
        try:
            moves, self._discs = puzzles.read(self._index)
        except ValueError as error:
            self.parts.log.warning(f"{error}: install the game again")
            moves, self._discs = b"", 0
        self.view, self.swaps_inks = BoardView(7, 6, moves), len(moves) % 2 == 1
        self._script, self._rest_ms = self._introduce(), _INTRO_MS
        self._tell("new" if self._discs else "damaged")

    # A script yields how long the board is to rest, once no disc moves, before it goes on.

    def _introduce(self) -> "Iterator[int]":
        if self._discs:
            self._tell("your move")
        else:
            self._begin(self._index)
        yield _INTRO_MS

    def _answer(self, column: int) -> "Iterator[int]":
        parts, view, before = self.parts, self.view, self.view.grid.moves
        view.drop(column)
        self._discs -= 1
        verdict, reply = yield from puzzles.judge(parts.questions, self, view.grid, self._discs)
        yield 0 if reply is None else _THINK_MS
        if reply is None:
            parts.store.note_solved(self._index)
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
        self._tell("your move")
        yield 0

    def _tell(self, entry: str) -> None:
        self.entry, self.facts = entry, {"number": self._index + 1, "discs": self._discs}
        self.say(f"puzzle {self._index + 1}: {entry}, discs left: {self._discs}")
