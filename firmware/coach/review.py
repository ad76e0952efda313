"""Finds the mistakes of a game, for both players.

The review searches nothing itself. Whoever owns the engine calls `ask` and `answer` in turn; on the
board, `run` does that. All that it says on the way is true, and later answers only add to it.
"""

from micropython import const

from firmware.ai.phases import size_of
from firmware.coach import tactics
from firmware.coach.notes import (
    DRAW,
    LOSS,
    MISSED_BLOCK,
    MISSED_WIN,
    TWO_THREATS,
    UNDER_FOUR,
    WIN,
    Notes,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterator
    from typing import Protocol

    from firmware.ai.engine import Engine
    from firmware.coach.tactics import Position

    Question = tuple[bytes, int]

    class Answer(Protocol):
        column: int
        outcome: int | None
        source: str

    class Consults(Protocol):
        def consult(
            self, owner: object, start: Callable[[Engine], None]
        ) -> Generator[int, None, Answer]: ...


BOARD_NODES = const(1_000_000)  # the board's limit for one position
# A first round with this limit shows most notes early, and spares some long proofs.
_QUICK_NODES = const(20_000)


class Review(Notes):
    """`moves` are the 0-based columns of a legal game of up to 7x6, finished or not.

    `scanned` is True once the notes that need no proof are all there,
    which is before the first question. `done` is True when there is nothing more to ask.
    """

    def __init__(self, moves: bytes, cols: int, rows: int, max_nodes: int = BOARD_NODES) -> None:
        super().__init__(moves, cols, rows)
        self.scanned = self.done = False
        self._question: Question | None = None
        self._steps = self._work(max_nodes)

    def ask(self) -> "Question | None":
        """The moves and the node limit to solve, or None after a slice of the review's own work.

        A question is repeated until it is answered.
        """
        if not self._question:
            for question in self._steps:
                self._question = question
                break
        return self._question

    def answer(self, outcome: int | None, column: int, source: str) -> None:
        """Take the engine's answer to the last question."""
        if self._question and outcome is not None:
            count = len(self._question[0])
            if source != "unproven" and not self._best[count]:  # a book may have the result alone
                self._best[count] = column + 1
            self._learn(count, outcome + DRAW)
        self._question = None

    def run(self, questions: "Consults", owner: object) -> "Iterator[int]":
        """Yields the milliseconds to wait before the next step."""
        while not self.done:
            if question := self.ask():
                found = yield from questions.consult(owner, self._solver_of(*question))
                self.answer(found.outcome, found.column, found.source)
            else:
                yield 0

    def _solver_of(self, moves: bytes, nodes: int) -> "Callable[[Engine], None]":
        return lambda engine: engine.start_solve(moves, self.cols, self.rows, nodes, True)

    def _learn(self, count: int, result: int) -> None:
        """Note a result, and what follows from it for the positions on either side.

        A move keeps the result if it is a best one, or if either position is lost: a loser has
        nothing to give up, and a move that leaves the other side lost is a win.
        """
        results, best, moves = self._results, self._best, self.moves
        results[count] = result
        at = count
        while at < len(moves) and not results[at + 1]:
            if results[at] != LOSS and best[at] != moves[at] + 1:
                break
            at += 1
            results[at] = WIN + LOSS - results[at - 1]
        at = count
        while at and not results[at - 1]:
            if results[at] != LOSS and best[at - 1] != moves[at - 1] + 1:
                break
            at -= 1
            results[at] = WIN + LOSS - results[at + 1]

    def _work(self, max_nodes: int) -> "Iterator[Question | None]":
        position = tactics.empty(self.cols, self.rows)
        moves, won = self.moves, 0
        for count, col in enumerate(moves):
            won = tactics.wins(position) >> col & 1
            if not won:
                yield from self._scan(position, count)
            position = tactics.after(position, col)
            yield None
        if won or tactics.is_full(position):
            self._learn(len(moves), LOSS if won else DRAW)
        self.scanned = True
        limits = (_QUICK_NODES, max_nodes) if max_nodes > _QUICK_NODES else (max_nodes,)
        # From the end, where proofs are short and the deciding move is.
        for nodes in limits:
            for count in range(len(moves), -1, -1):
                lacks_column = count < len(moves) and not self._best[count]
                if not self._results[count] or (lacks_column and self._gave_up(count + 1)):
                    yield moves[:count], nodes
        self.done = True

    def _scan(self, position: "Position", count: int) -> "Iterator[None]":
        """Look for a plain fault in the next move, which does not make four."""
        col, cols = self.moves[count], self.cols
        winning = tactics.wins(position)
        blocks, safe = tactics.defences(position)
        if winning:
            self._why[count] = MISSED_WIN
            self._safer[count] = self._best[count] = tactics.central(winning, cols) + 1
            self._learn(count, WIN)
            return
        if not safe:
            self._learn(count, LOSS)
            return
        if size_of(safe) == 1:
            self._best[count] = tactics.central(safe, cols) + 1
        if safe >> col & 1:
            reply, threats = tactics.winning_reply(tactics.after(position, col))
            if not threats:
                return
            self._replies[count] = reply + 1
            self._threats[count] = threats
            why = TWO_THREATS
            safe ^= 1 << col
        else:
            why = MISSED_BLOCK if blocks else UNDER_FOUR
            self._safer[count] = tactics.central(safe, cols) + 1  # if nothing lasts longer
        while safe:
            yield None
            col = tactics.central(safe, cols)
            safe ^= 1 << col
            if tactics.winning_reply(tactics.after(position, col))[0] < 0:
                self._safer[count] = col + 1
                break
        if self._safer[count]:
            self._why[count] = why
