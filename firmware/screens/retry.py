"""Try that again: the position of a lost game's deciding mistake. After a better move, play on."""

from micropython import const

from firmware.coach.review import Review
from firmware.display import payoff
from firmware.hardware import buzzer
from firmware.screens.board_view import BoardView
from firmware.screens.exercise import Exercise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from firmware.coach.notes import Note
    from firmware.screens.exercise import Script

_PATIENCE_MS = const(4000)  # for the proof of which move decided the game
_STEPS_A_FRAME = const(3)
_WORDS = {
    "finding": "looking for the move that lost the game",
    "wrong": "that move is a mistake too, and is taken back",
    "solved": "that is better! Play on from here",
}


class Retry(Exercise):
    NAME = "retry"

    def enter(self, reason: str) -> None:
        self.view, self.swaps_inks = BoardView(self.game.grid()), self.game.colour == "red"
        self.run(self._find_mistake(), "finding")

    def task(self) -> str:
        return f"Try that again: {_WORDS.get(self.entry or '', 'find a better move')}."

    def tell(self, entry: str) -> None:
        super().tell(entry)
        self.facts = {"move": self._move}
        self.say(f"retry: move {self._move}, {entry}")

    def skip(self) -> "Script":
        self.leave("replay", self.game)
        yield 0

    def find_hint(self) -> "Script":
        better = self._mistake["better"]
        self.hinted = better if isinstance(better, int) else -1
        yield 0

    def answer(self, column: int) -> "Script":
        view, before, move, game = self.view, self.view.grid, self._move, self.game
        view.play(column)
        review = Review(view.grid.moves, game.cols, game.rows)

        def is_known() -> bool:
            is_proven = None not in (review.leader(move - 1), review.leader(move))
            return is_proven or bool(review.note(move)) or not self._mistake["gave_up"]

        yield from self._follow(review, is_known)
        if review.note(move) or column == game.moves[move - 1]:
            yield from self.take_back(before)
            return self.tell("your move")
        if is_known():
            view.age_ms = 0
            self.parts.buzzer.play(buzzer.VICTORY)
            self.tell("solved")
            yield payoff.CELEBRATION_MS
        if view.grid.over:
            return self.leave("back")
        self.leave("start", self.parts.games.offer_like(game, view.grid.moves))

    def _find_mistake(self) -> "Script":
        """Where the deciding one is not proven in time, the loser's most telling one will do."""
        game = self.game
        review = Review(game.moves, game.cols, game.rows)

        def losers() -> list[int]:
            return [move for move in review.teaching_order() if move % 2 != game.winner % 2]

        def is_known() -> bool:
            return bool(review.deciding_move() or self.age_ms >= _PATIENCE_MS and losers())

        yield from self._follow(review, is_known)
        self._move = review.deciding_move() or (losers() + [0])[0]
        note = self._move and review.note(self._move)
        if not note:
            self.refuse("no mistake was found in that game")
            return self.leave("replay", game)
        self._mistake: Note = note
        self.view = BoardView(game.grid_at(self._move - 1))
        self.tell("your move")

    def _follow(self, review: Review, is_enough: "Callable[[], bool]") -> "Script":
        for count, wait_ms in enumerate(review.run(self.parts.questions, self)):
            if wait_ms or count % _STEPS_A_FRAME == 0:
                yield 0
                if review.scanned and is_enough():
                    break
        self.parts.questions.cancel(self)
