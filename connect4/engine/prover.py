"""Questions about exact scores, and the nodes that they may take.

A win that leaves n cells free scores 1 + n // 2, a draw 0, and a loss the negative of the other
side's win. A set of columns is bits, the leftmost column being the lowest.
"""

import contextlib
import threading
from array import array
from collections.abc import Callable, Iterator
from functools import cached_property

from connect4.engine import kernels
from connect4.engine.proof import OPENING_DISCS, Proof, opening_file
from connect4.engine.search import kernel, slice_nodes
from connect4.notation.position import Position

NO_LIMIT = 1 << 62
ALL_COLUMNS = 0x7F

# The default limits, where there is no opening to bound the work.
_COMPILED_NODES = 50_000_000  # about ten seconds
_PLAIN_NODES = 1_000_000  # about half a minute

_SLOT_BITS = 21  # 16 MiB
_LATE_CELLS = 30  # with no more free, a large table saves few nodes and waits longer for memory
_LATE_SLOT_BITS = 18
_OPENING_SLOT_BITS = 19

_idle: list["Prover"] = []
_lending = threading.Lock()


class OutOfNodes(Exception):
    """The question would take `nodes` past `limit`."""


def win_leaving(free: int) -> int:
    """The score of a win after which so many cells are free."""
    return 1 + free // 2


class Prover:
    """For one thread at a time. Its table serves all the questions between two calls of `begin`."""

    def __init__(self, slot_bits: int | None = None) -> None:
        self._kernel = kernel()
        self._stack = array("I", bytes(4 * self._kernel.STACK_WORDS))
        self._slot_bits = slot_bits
        self.begin(7, 6, lambda nodes: None)

    def begin(self, cols: int, rows: int, on_nodes: Callable[[int], object]) -> None:
        """Forget earlier questions. `on_nodes` is called every few milliseconds, and may raise."""
        self._search: Proof | None = None
        self._kernel.rank_cells(self._stack, cols, rows, 0, 0)
        self.cols, self.rows = cols, rows
        self.nodes, self.limit = 0, NO_LIMIT
        self._on_nodes = on_nodes
        self._opening = opening_file(cols, rows)

    def looks_up(self, discs: int) -> bool:
        """Whether the score of a position of so many discs takes no nodes."""
        return discs <= OPENING_DISCS and self._opening is not None

    def sort_columns(self, moves: bytes) -> tuple[int, int, int]:
        """The columns with room, those that make four, and those that leave no four to make."""
        found = self._kernel.load(self._stack, bytearray(moves), len(moves), self.cols, self.rows)
        room, wins = found & ALL_COLUMNS, found >> 8 & ALL_COLUMNS
        safe = self._kernel.set_question(
            self._stack, self._kernel.WORST, self._kernel.BEST, 0, room
        )
        return room, wins, safe

    def score(self, moves: bytes, low: int, high: int) -> int:
        """The score of the side to move, or the nearer bound if it lies outside them."""
        is_free = self.looks_up(len(moves))
        proof = self._walk if is_free else self._search_from(moves)
        proof.start(moves, low, high)
        while (score := proof.score) is None:
            self._on_nodes(self.nodes)
            if is_free:
                proof.step(slice_nodes())
            elif self.nodes < self.limit:
                self.nodes += proof.step(min(slice_nodes(), self.limit - self.nodes))
            else:
                raise OutOfNodes
        return score

    def column_score(self, moves: bytes, col: int, low: int, high: int) -> int:
        return -self.score(moves + bytes([col]), -high, -low)

    def reaches(self, moves: bytes, goal: int) -> bool:
        """Whether the side to move scores `goal` or more."""
        return self.score(moves, goal - 1, goal) == goal

    def column_reaching(self, moves: bytes, goal: int, columns: int) -> int | None:
        """The most natural of the columns that score `goal` or more, if any does."""
        room, wins, safe = self.sort_columns(moves)
        if wins & columns or goal <= -win_leaving(self.cols * self.rows - len(moves) - 2):
            order = _members(wins & columns or room & columns, self.cols)
        elif self.looks_up(len(moves) + 1):
            order = _members(safe & columns, self.cols)
        else:  # as the board's search would try them
            ranked = self._stack[self._kernel.ROOT_MOVES :][: safe.bit_count()]
            order = [move & 7 for move in ranked if columns >> (move & 7) & 1]
        reaching = (col for col in order if self.column_score(moves, col, goal - 1, goal) == goal)
        return next(reaching, None)

    def column_keeping(self, moves: bytes, score: int) -> int:
        """A column that gets `score`, which is the position's. So the last one needs no proof."""
        room, wins, safe = self.sort_columns(moves)
        columns = wins or safe or room
        last = _members(columns, self.cols)[-1]
        found = self.column_reaching(moves, score, columns ^ 1 << last)
        return last if found is None else found

    @cached_property
    def _walk(self) -> Proof:
        """It outlasts `begin`: what it remembers changes no answer, since it takes no nodes."""
        return Proof(self.cols, self.rows, _OPENING_SLOT_BITS, self._opening)

    def _search_from(self, moves: bytes) -> Proof:
        """The first question since `begin` decides the table's size."""
        if self._search is None:
            is_late = self.cols * self.rows - len(moves) <= _LATE_CELLS
            slot_bits = _LATE_SLOT_BITS if is_late else _SLOT_BITS
            self._search = Proof(self.cols, self.rows, self._slot_bits or slot_bits)
        return self._search


@contextlib.contextmanager
def borrowed(cols: int, rows: int, on_nodes: Callable[[int], object]) -> Iterator[Prover]:
    """A prover that has just begun. There are only as many as were ever in use at once."""
    with _lending:
        prover = _idle.pop() if _idle else Prover()
    try:
        prover.begin(cols, rows, on_nodes)
        yield prover
    finally:
        _idle.append(prover)


def limit_for(position: Position, max_nodes: int | None) -> int:
    if max_nodes is None:
        if opening_file(position.cols, position.rows):
            return NO_LIMIT
        return _COMPILED_NODES if kernels.compiled() else _PLAIN_NODES
    if not isinstance(max_nodes, int) or max_nodes < 1:
        raise ValueError(f"max_nodes is a whole number from 1 up, not {max_nodes!r}")
    return max_nodes


def _members(columns: int, cols: int) -> list[int]:
    """From the middle outwards."""
    found = [col for col in range(cols) if columns >> col & 1]
    return sorted(found, key=lambda col: abs(2 * col + 1 - cols))
