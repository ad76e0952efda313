"""The mistakes of a game, for both players, in terms that a player can see on the board.

The review searches nothing itself. Whoever owns the engine calls `ask` and `answer` in turn; on the
board, `run` does that. All that it says on the way is true, and later answers only add to it.
"""

from micropython import const

from firmware.ai.kernel import even_threats, odd_threats
from firmware.ai.phases import size_of
from firmware.game.rules import Grid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterator
    from typing import Protocol

    from firmware.ai.engine import Engine

    # Six words in the bit layout of ai/kernel.py: the odd and even rows of the side to move, of
    # the other side, and of the free cells. A set of columns is bits, the leftmost the lowest.
    Position = tuple[int, int, int, int, int, int]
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

_FREE_EVEN = const(5)  # in a position; the top row is even, so this word is 0 on a full board
_COLUMN = const(0x010101)
_UPPER_ROWS = const(0x7F7F00)
_LOWER_ROWS = const(0x007F7F)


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
        why, moves = self._why[move - 1], self.moves[:move]
        if why == _MISSED_WIN:
            return self._four(moves[:-1], self._safer[move - 1] - 1)
        if why == _MISSED_BLOCK:
            return self._four(moves, self._safer[move - 1] - 1)
        if why == _UNDER_FOUR:
            return self._four(moves, moves[-1])
        if not why:
            return []
        moves += bytes((self._replies[move - 1] - 1,))
        threats = self._threats[move - 1]
        one = _central(threats, self.cols)
        # With one column, the second threat is on top of the first.
        others = threats & ~(1 << one)
        other = _central(others, self.cols) if others else one
        cells = self._four(moves + bytes((one,)), other)
        for elsewhere in range(self.cols):
            if elsewhere != one and moves.count(bytes((elsewhere,))) < self.rows:
                cells += self._four(moves + bytes((elsewhere,)), one)
                break
        return sorted(set(cells))

    def _four(self, moves: bytes, col: int) -> list[int]:
        return Grid(self.cols, self.rows, moves + bytes((col,))).winning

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
        position = empty(self.cols, self.rows)
        moves, won = self.moves, 0
        for count, col in enumerate(moves):
            won = wins(position) >> col & 1
            if not won:
                yield from self._scan(position, count)
            position = after(position, col)
            yield None
        if won or not position[_FREE_EVEN]:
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
        winning = wins(position)
        blocks, safe = defences(position)
        if winning:
            self._why[count] = _MISSED_WIN
            self._safer[count] = self._best[count] = _central(winning, cols) + 1
            self._learn(count, _WIN)
            return
        if not safe:
            self._learn(count, _LOSS)
            return
        if size_of(safe) == 1:
            self._best[count] = _central(safe, cols) + 1
        if safe >> col & 1:
            reply, threats = winning_reply(after(position, col))
            if not threats:
                return
            self._replies[count] = reply + 1
            self._threats[count] = threats
            why = _TWO_THREATS
            safe ^= 1 << col
        else:
            why = _MISSED_BLOCK if blocks else _UNDER_FOUR
            self._safer[count] = _central(safe, cols) + 1  # if nothing lasts longer
        while safe:
            yield None
            col = _central(safe, cols)
            safe ^= 1 << col
            if winning_reply(after(position, col))[0] < 0:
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


def empty(cols: int, rows: int) -> "Position":
    board = ((1 << cols) - 1) * _COLUMN
    upper = board & _UPPER_ROWS
    free_odd = board if rows == 6 else upper
    free_even = board if rows >= 5 else upper
    return 0, 0, 0, 0, free_odd, free_even


def after(position: "Position", col: int) -> "Position":
    my_odd, my_even, their_odd, their_even, free_odd, free_even = position
    odd = free_odd & ~((free_even & _LOWER_ROWS) << 8) & _COLUMN << col
    even = free_even & ~free_odd & _COLUMN << col
    return their_odd, their_even, my_odd | odd, my_even | even, free_odd ^ odd, free_even ^ even


def wins(position: "Position") -> int:
    """The columns in which the side to move makes four."""
    odd, even, _, _, free_odd, free_even = position
    cells = odd_threats(odd, even) & free_odd & ~((free_even & _LOWER_ROWS) << 8)
    return _columns(cells | even_threats(odd, even) & free_even & ~free_odd)


def defences(position: "Position") -> tuple[int, int]:
    """The columns where the other side threatens four, and those that leave it no four to make."""
    _, _, odd, even, free_odd, free_even = position
    threats_odd = odd_threats(odd, even) & free_odd
    threats_even = even_threats(odd, even) & free_even
    next_odd = free_odd & ~((free_even & _LOWER_ROWS) << 8)
    next_even = free_even & ~free_odd
    blocks = _columns(threats_odd & next_odd | threats_even & next_even)
    if size_of(blocks) > 1:
        return blocks, 0
    under_a_threat = _columns(threats_even & next_odd | threats_odd >> 8 & next_even)
    return blocks, (blocks or _columns(free_even)) & ~under_a_threat


def winning_reply(position: "Position") -> tuple[int, int]:
    """A column after which the other side cannot stop a four, and the threats that it makes.

    The column is -1 if there is none. One that makes a threat is preferred to one that merely
    leaves nothing safe to play.
    """
    safe = defences(position)[1]
    found = -1
    for col in range(7):
        if safe >> col & 1:
            then = after(position, col)
            blocks, answers = defences(then)
            if blocks and not answers:
                return col, blocks
            if then[_FREE_EVEN] and not answers:
                found = col
    return found, 0


def _central(columns: int, cols: int) -> int:
    """The member of a set that is nearest to the middle, or -1."""
    for step in range(cols):
        to_the_left = (step + cols) % 2
        col = (cols - step - 1) // 2 if to_the_left else (cols + step) // 2
        if columns >> col & 1:
            return col
    return -1


def _columns(cells: int) -> int:
    return (cells | cells >> 8 | cells >> 16) & 0x7F
