"""A puzzle: win with so many discs. The person is always yellow."""

from micropython import const

from firmware.coach import puzzles
from firmware.display import payoff, scenes
from firmware.display.canvas import SIZE, WHITE, Canvas
from firmware.game.rules import Grid
from firmware.hardware import buzzer
from firmware.screens.board_view import BoardView
from firmware.screens.exercise import THINK_MS, Exercise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.screens.exercise import Script

_WORDS = {
    "wrong": "that move does not win in time, and is taken back",
    "solved": "solved",
    "skipped": "skipped",
    "looking": "looking for a hint",
}
_INTRO_MS = const(1200)


class Puzzle(Exercise):
    NAME = "puzzle"
    MENU = "menu" if Grid.is_solved() else ""
    TITLE = "puzzles"

    @classmethod
    def draw_icon(cls, canvas: Canvas, ms: int) -> None:
        scenes.border(canvas, 7, 6)
        scenes.puzzle(canvas, ms)

    def enter(self, reason: str) -> None:
        self._player = self.parts.store.progress().player()
        self._begin()

    def task(self) -> str:
        discs = "this disc" if self._discs <= 1 else f"{self._discs} discs"
        what = _WORDS.get(self.entry or "", "you are yellow; win with " + discs)
        count = f" {self._solved} solved so far." if self.entry == "solved" else ""
        return f"Puzzle {self._index + 1}: {what}.{count}"

    def draw_position(self, canvas: Canvas) -> None:
        late_ms = self.view.age_ms - payoff.CELEBRATION_MS
        if self.entry == "solved" and late_ms >= 0:
            return payoff.solved(canvas, self._solved, late_ms)
        if self.entry == "skipped":
            return scenes.border(canvas, 7, 6)
        if self.entry == "new":
            canvas.has_grid = True
            payoff.digit(canvas, self._discs, 2, WHITE)
        else:
            super().draw_position(canvas)
        if self.entry != "solved":
            canvas.rect(SIZE - 1, SIZE - self._discs, 1, self._discs, WHITE)  # those still to play

    def skip(self) -> "Script":
        if self._player.next_puzzle() == self._index:  # else it has just been solved
            self._player.note_skipped(self._index)
            self.parts.store.save_progress()
        self._begin()
        yield _INTRO_MS

    def find_hint(self) -> "Script":
        """The search's own hint may win too slowly, so each column is judged as a move would be."""
        grid, self._player.stumbled_in = self.view.grid, self._index
        for column in (3, 2, 4, 1, 5, 0, 6):
            if self.hinted < 0 and grid.has_room(column):
                tried = grid.after(column)
                judging = puzzles.judge(self.parts.questions, self, tried, self._discs - 1)
                if (yield from judging)[0] != "wrong":
                    self.hinted = column

    def answer(self, column: int) -> "Script":
        parts, view, before = self.parts, self.view, self.view.grid
        view.play(column)
        self._discs -= 1
        verdict, reply = yield from puzzles.judge(parts.questions, self, view.grid, self._discs)
        yield 0 if reply is None else THINK_MS
        if reply is None:
            return (yield from self._celebrate())
        view.play(reply)
        yield 0
        if verdict == "wrong":
            self._player.stumbled_in = self._index
            yield from self.take_back(before)
            self._discs += 1
        self.tell("your move")

    def tell(self, entry: str) -> None:
        super().tell(entry)
        self.facts = {"number": self._index + 1, "discs": self._discs, "solved": self._solved}
        if self.hinted >= 0:
            self.facts["hint"] = self.hinted
        self.say(f"puzzle {self._index + 1}: {entry}, discs left: {self._discs}")

    def _begin(self) -> None:
        self._index, self._solved = self._player.next_puzzle(), self._player.solved_count()
        moves, self._discs = puzzles.read(self._index)
        self.view, self.swaps_inks = BoardView(Grid(7, 6, moves)), len(moves) % 2 == 1
        self.hinted = -1
        self.run(self._introduce(), "new", _INTRO_MS)
        self.tell("new")

    def _introduce(self) -> "Script":
        self.tell("your move")
        yield _INTRO_MS

    def _celebrate(self) -> "Script":
        self._player.note_solved(self._index)
        self.parts.store.save_progress()
        self._solved = self._player.solved_count()
        self.parts.buzzer.play(buzzer.VICTORY)
        self.tell("solved")
        yield payoff.CELEBRATION_MS + _INTRO_MS
        self._begin()
