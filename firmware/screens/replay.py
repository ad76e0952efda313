"""The review of a game: its mistakes, the most telling first, and then the whole game.

Turning steps through it by hand. A press goes to the menu, and a long press plays on from here.
"""

from micropython import const

from firmware.coach.notes import describe
from firmware.coach.review import Review
from firmware.display import scenes
from firmware.display.canvas import DIM, FULL, GREEN, WHITE, Canvas
from firmware.game.record import STOPPED
from firmware.screens import captions
from firmware.screens.board_view import BoardView
from firmware.screens.screen import Screen

_PATIENCE_MS = const(4000)  # for the proof of which move decided the game
_STEPS_A_FRAME = const(3)
_PAUSE_MS = const(350)
_BEFORE_MS = const(1200)  # to see the position as the player had it
_MARK_MS = const(3500)
_BLINK_MS = const(250)
_MISTAKES = {
    "missed_win": "could have won here",
    "missed_block": "did not block",
    "played_under_four": "played under the other side's four",
    "allowed_two_threats": "allowed two threats at once",
}


class Replay(Screen):
    NAME = "replay"

    has_long_press = True

    def enter(self, reason: str) -> None:
        game = self.game
        self.swaps_inks = game.colour == "red"
        self._review = review = Review(game.moves, game.cols, game.rows)
        self._steps = review.run(self.parts.questions, self)
        review.scanned = review.done = not game.rules.is_solved()  # then it has no notes
        self._shown: list[int] = []  # the moves whose notes have had their turn
        self._played_back = self._playing_back = False
        self._go_to(len(game.moves))
        # A game that was replaced by accident waits at its end, to be played on.
        self._running = self._waiting = game.status != STOPPED

    def turn(self, step: int) -> None:
        self._running = self._waiting = self._playing_back = False
        self._go_to(max(0, min(len(self.game.moves), len(self._view.grid.moves) + step)))
        self._arrive()

    def press(self) -> None:
        self.leave("back")

    def hold(self) -> None:
        parts, game, grid = self.parts, self.game, self._view.grid
        if grid.over:
            return self.refuse("turn back to a move before the end")
        self.leave("start", parts.games.offer_like(game, grid.moves))

    def tick(self, ms: int) -> None:
        view, review, moves = self._view, self._review, self.game.moves
        for _, wait_ms in zip(range(_STEPS_A_FRAME), self._steps):
            if wait_ms:
                break
        count = len(view.grid.moves)
        is_new = count and not (self._running or self._note) and review.note(count)
        if view.tick(ms) or is_new:
            self._arrive()
        if not self._running or view.moving or view.age_ms < self._rest_ms:
            return
        if self._waiting:
            knows = review.done or review.deciding_move() or self.age_ms >= _PATIENCE_MS
            self._waiting = not (review.scanned and knows)
        elif self._next or self._playing_back and count < len(moves):
            self._next, self._note = 0, None
            self.parts.hand.idle_ms = 0  # the demo waits for the end
            view.play(moves[count])
        else:
            self._go_on()

    def caption(self) -> str:
        facts = self.facts or {}
        move = facts["move"]
        said = f", move {move}" if move else ""
        if "why" in facts:
            mistake = _MISTAKES.get(facts["why"], f"gave up a {facts['gave_up']}")
            said += f": {captions.who(self.game, 2 - move % 2, self.values)} {mistake}"
            if facts["better"] is not None:
                said += f"; column {facts['better'] + 1} was better"
        return f"Replay{said}. Turn to step, hold to play on from here."

    def draw(self, canvas: Canvas) -> None:
        view, grid, note = self._view, self._view.grid, self._note
        if not note:
            view.draw(canvas, FULL if self._next or self._playing_back else 0)
            if self._waiting:
                canvas.dot(self.age_ms // 100 % 8, 0, WHITE)
            return
        # The disc blinks, the overlooked line is bright, and green shows where it should have gone.
        scenes.board(canvas, grid, DIM)
        for at in self._line:
            scenes.cell(canvas, grid, at // grid.cols, at % grid.cols, grid.cells[at] or WHITE)
        col, better = grid.moves[-1], note["better"]
        level = FULL if scenes.blink(view.age_ms, _BLINK_MS) else 0
        scenes.cell(canvas, grid, grid.top_row(col), col, 3 - grid.turn, level)
        if isinstance(better, int):
            scenes.mark(canvas, grid, better, GREEN)

    def _go_on(self) -> None:
        """To the next note, or else through the whole game once. Mere slips wait until after it."""
        review = self._review
        self._playing_back, self._rest_ms = False, self._view.age_ms + _PAUSE_MS
        for move in review.teaching_order():
            note = review.note(move)
            if note and move not in self._shown and self._is_persons(move):
                if review.is_telling(move) or self._played_back and review.done:
                    self._go_to(move - 1)
                    self._next, self._rest_ms = move, _BEFORE_MS
                    return
        if not self._played_back:
            self._go_to(0)
            self._played_back = self._playing_back = True
        elif review.done:
            self._go_to(len(self.game.moves))
            self._running = False

    def _is_persons(self, move: int) -> bool:
        return self.game.computer != 2 - move % 2 or move == self._review.deciding_move()

    def _go_to(self, count: int) -> None:
        self._view = BoardView(self.game.grid_at(count))
        self._note, self._next, self._rest_ms, self.facts = None, 0, 0, {"move": count}

    def _arrive(self) -> None:
        """Show a move's note, unless the whole game is passing by."""
        move, review = len(self._view.grid.moves), self._review
        self._note = note = review.note(move) if move and not self._playing_back else None
        self._rest_ms, self.facts = _MARK_MS if note else _PAUSE_MS, note or {"move": move}
        if not move:
            return
        text = f"replay: move {move}, {self.game.rules.phrase(self.game.moves[move - 1])}"
        if note:
            self._line = review.line(move)
            if move not in self._shown:
                self._shown.append(move)
            text += ", " + describe(note)
        self.say(text)
