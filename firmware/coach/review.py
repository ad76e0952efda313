"""The mistakes of a game, for both players, in terms that a player can see on the board.

The review searches nothing itself. Whoever owns the engine calls `ask` and `answer` in turn; on the
board, `run` does that. All that it says on the way is true, and later answers only add to it.
"""

from micropython import const

from firmware.ai.phases import size_of
from firmware.coach import tactics

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterator
    from typing import Protocol

    from firmware.ai.engine import Engine
    from firmware.coach.tactics import Position

    Question = tuple[bytes, int]
    Note = dict[str, int | str | None]

    class Answer(Protocol):
        column: int
        outcome: int | None
        source: str

    class Consults(Protocol):
        def consult(
            self, owner: object, start: Callable[[Engine], None]
        ) -> Generator[int, None, Answer]: ...


BOARD_NODES = const(1_000_000)  # the board's limit for one position: see docs/analysis.md
# A first round with this limit shows most notes early, and spares some long proofs.
_QUICK_NODES = const(20_000)
_OPENING_MOVES = const(10)

_WHY = ("slip", "missed_win", "missed_block", "played_under_four", "allowed_two_threats")
_MISSED_WIN = const(1)
_MISSED_BLOCK = const(2)
_UNDER_FOUR = const(3)
_TWO_THREATS = const(4)

# Results for the side to move. 0 is unknown. The other side's result is _WIN + _LOSS - result.
_LOSS = const(1)
_DRAW = const(2)
_WIN = const(3)
_GAVE_UP = (None, None, "draw", "win")  # by result


class Review:
    """`moves` are the 0-based columns of a legal game of up to 7x6, finished or not.

    A `move` counts from 1. `scanned` is True once the notes that need no proof are all there,
    which is before the first question. `done` is True when there is nothing more to ask.
    """

    def __init__(self, moves: bytes, cols: int, rows: int, max_nodes: int = BOARD_NODES) -> None:
        self.moves = moves
        self.cols = cols
        self.rows = rows
        self.scanned = self.done = False
        # Each has a byte for the position after each number of moves. Columns count from 1 here,
        # so that 0 is none.
        size = len(moves) + 1
        self._results = bytearray(size)
        self._best = bytearray(size)  # proven to keep the result
        self._why = bytearray(size)  # what is plainly wrong with the next move
        self._safer = bytearray(size)  # a column without that fault
        self._replies = bytearray(size)  # the other side's column that then makes two threats
        self._threats = bytearray(size)  # the set of columns in which they can be played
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
            self._learn(count, outcome + _DRAW)
        self._question = None

    def run(self, questions: "Consults", owner: object) -> "Iterator[int]":
        """Yields the milliseconds to wait before the next step."""
        while not self.done:
            if question := self.ask():
                job = question[0], self.cols, self.rows, question[1], True
                found = yield from questions.consult(
                    owner, lambda engine, job=job: engine.start_solve(*job)
                )
                self.answer(found.outcome, found.column, found.source)
            else:
                yield 0

    def leader(self, move: int) -> int | None:
        """Who wins with best play after a move (0: before any): 1, 2, 0 for a draw, or None."""
        result = self._results[move]
        if not result:
            return None
        if result == _DRAW:
            return 0
        to_move = 1 + move % 2
        return to_move if result == _WIN else 3 - to_move

    def deciding_move(self) -> int | None:
        """The last move that changed the result. None if none did, or that is not yet proven."""
        results = self._results
        for move in range(len(self.moves), 0, -1):
            if not (results[move] and results[move - 1]):
                break
            if self._gave_up(move):
                return move
        return None

    def is_telling(self, move: int) -> bool:
        """Whether a move has a plain fault, or decided the game after the opening."""
        if self._why[move - 1]:
            return True
        return move > _OPENING_MOVES and move == self.deciding_move()

    def teaching_order(self) -> list[int]:
        """The moves with a note: the deciding one, the explained ones, then the slips.

        Each kind runs from the end of the game. A slip in the opening teaches least, and so never
        goes ahead for having decided the game.
        """
        explained, slips = [], []
        deciding = self.deciding_move()
        for move in range(len(self.moves), 0, -1):
            if move == deciding and self.is_telling(move):
                explained.insert(0, move)
            elif self._why[move - 1]:
                explained.append(move)
            elif self._gave_up(move):
                slips.append(move)
        return explained + slips

    def note(self, move: int) -> "Note | None":
        """What was wrong with a move, if anything.

        With `gave_up`, `better` is proven to keep that result, or is None if no such column was
        found. Without it, `better` merely avoids the fault that `why` names.
        """
        why, had = self._why[move - 1], self._gave_up(move)
        if not (why or had):
            return None
        better = self._best[move - 1] if had else self._safer[move - 1]
        return {
            "move": move,
            "gave_up": _GAVE_UP[had],
            "better": better - 1 if better else None,
            "why": _WHY[why],
        }

    def line(self, move: int) -> list[int]:
        """The cells of the four, or the two fours, that a move overlooked. A slip has none.

        They are numbered as in `Grid.cells`.
        """
        why, moves, cols, rows = self._why[move - 1], self.moves[:move], self.cols, self.rows
        if why == _MISSED_WIN:
            return tactics.four(cols, rows, moves[:-1], self._safer[move - 1] - 1)
        if why == _MISSED_BLOCK:
            return tactics.four(cols, rows, moves, self._safer[move - 1] - 1)
        if why == _UNDER_FOUR:
            return tactics.four(cols, rows, moves, moves[-1])
        if not why:
            return []
        moves += bytes((self._replies[move - 1] - 1,))
        return tactics.two_fours(cols, rows, moves, self._threats[move - 1])

    def _gave_up(self, move: int) -> int:
        """The result that the mover had, if it is proven that the move left a worse one."""
        had = self._results[move - 1]
        return had if had + self._results[move] > _WIN + _LOSS else 0

    def _learn(self, count: int, result: int) -> None:
        """Note a result, and what follows from it for the positions on either side.

        A move keeps the result if it is a best one, or if either position is lost: a loser has
        nothing to give up, and a move that leaves the other side lost is a win.
        """
        results, best, moves = self._results, self._best, self.moves
        results[count] = result
        at = count
        while at < len(moves) and not results[at + 1]:
            if results[at] != _LOSS and best[at] != moves[at] + 1:
                break
            at += 1
            results[at] = _WIN + _LOSS - results[at - 1]
        at = count
        while at and not results[at - 1]:
            if results[at] != _LOSS and best[at - 1] != moves[at - 1] + 1:
                break
            at -= 1
            results[at] = _WIN + _LOSS - results[at + 1]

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
            self._learn(len(moves), _LOSS if won else _DRAW)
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
            self._why[count] = _MISSED_WIN
            self._safer[count] = self._best[count] = tactics.central(winning, cols) + 1
            self._learn(count, _WIN)
            return
        if not safe:
            self._learn(count, _LOSS)
            return
        if size_of(safe) == 1:
            self._best[count] = tactics.central(safe, cols) + 1
        if safe >> col & 1:
            reply, threats = tactics.winning_reply(tactics.after(position, col))
            if not threats:
                return
            self._replies[count] = reply + 1
            self._threats[count] = threats
            why = _TWO_THREATS
            safe ^= 1 << col
        else:
            why = _MISSED_BLOCK if blocks else _UNDER_FOUR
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


def describe(note: "Note") -> str:
    """A note in words, such as "missed win, gave up a win; column 3 was better"."""
    text = str(note["why"]).replace("_", " ")
    if note["gave_up"]:
        text += f", gave up a {note['gave_up']}"
    better = note["better"]
    if isinstance(better, int):
        text += f"; column {better + 1} was better"
    return text
