"""Yes-or-no questions about exact scores, put to the opening or to the kernel with a large table.

Scores are the kernel's: WIN + 1 + n for a win that leaves n cells free, and 256 - score for the
other side. A set of columns is bits, the leftmost column being the lowest.
"""

import contextlib
import mmap
import threading
from array import array
from collections.abc import Callable, Iterator
from functools import cached_property

from connect4.engine import kernels, opening
from connect4.engine.search import kernel, slice_nodes
from connect4.notation.position import Position
from host_sim.runtime import load_pure

DRAW: int = load_pure("firmware.ai.kernel").DRAW
WIN: int = load_pure("firmware.ai.kernel").WIN
NO_LIMIT = 1 << 62
ALL_COLUMNS = 0x7F

# The default limits, where there is no opening to bound the work.
_COMPILED_NODES = 50_000_000  # about ten seconds
_PLAIN_NODES = 1_000_000  # under half a minute

_SLOT_BITS = 21  # 16 MiB; on 7x6 more saves no nodes, and waits longer for memory
# Ranks drift at a pace that suits the Pico's short searches. In a long one that drowns the bonus
# for threats, so they start afresh this often. It is a whole number of slices.
_DRIFT_NODES = 20_000
_ENTRY_BYTES = 8
_LAST_STAMP = 63

_idle: list["Prover"] = []
_lending = threading.Lock()


class OutOfNodes(Exception):
    """The question would take `nodes` past `limit`."""


class Prover:
    """For one thread at a time. Its table serves all the questions between two calls of `begin`."""

    def __init__(self, slot_bits: int = _SLOT_BITS) -> None:
        self._kernel = kernel()
        self._stack = array("I", bytes(4 * self._kernel.STACK_WORDS))
        self._stack[self._kernel.SLOT_BITS] = slot_bits
        self._table = mmap.mmap(-1, _ENTRY_BYTES << slot_bits, access=mmap.ACCESS_COPY)
        with contextlib.suppress(AttributeError, OSError):  # only Linux takes this advice
            self._table.madvise(mmap.MADV_HUGEPAGE)
        self._stamp = 0
        self.begin(7, 6, lambda nodes: None)

    def begin(self, cols: int, rows: int, on_nodes: Callable[[int], object]) -> None:
        """Forget earlier questions. `on_nodes` is called every few milliseconds, and may raise."""
        if self._stamp == _LAST_STAMP:
            self._kernel.wipe(self._table, len(self._table) // 4)
        self._stamp = self._stamp % _LAST_STAMP + 1
        self._kernel.rank_cells(self._stack, cols, rows, 0, 0)
        self.cols, self.rows = cols, rows
        self.nodes, self.limit = 0, NO_LIMIT
        self._on_nodes = on_nodes

    def looks_up(self, discs: int) -> bool:
        """Whether the score of a position of so many discs takes no nodes."""
        return discs <= opening.DISCS and opening.covers(self.cols, self.rows)

    def sort_columns(self, moves: bytes) -> tuple[int, int, int]:
        """The columns with room, those that make four, and those that leave no four to make."""
        found = self._kernel.load(self._stack, bytearray(moves), len(moves), self.cols, self.rows)
        room, wins = found & ALL_COLUMNS, found >> 8 & ALL_COLUMNS
        safe = self._kernel.set_question(
            self._stack, self._kernel.WORST, self._kernel.BEST, 0, room
        )
        return room, wins, safe

    def reaches(self, moves: bytes, goal: int) -> bool:
        """Whether the side to move scores `goal` or more."""
        if self.looks_up(len(moves)):
            return self._opening.reaches(moves, goal, lambda: self._on_nodes(self.nodes))
        return self.column_reaching(moves, goal, ALL_COLUMNS) is not None

    def column_reaching(self, moves: bytes, goal: int, columns: int) -> int | None:
        """One of the columns that scores `goal` or more, if any does."""
        self._on_nodes(self.nodes)
        left = self.cols * self.rows - len(moves)
        room, wins, safe = self.sort_columns(moves)
        if wins & columns:
            return _members(wins & columns, self.cols)[0] if goal <= WIN + left else None
        if goal <= 256 - (WIN + left - 1):  # even a move that loses on the spot does
            return next(iter(_members(room & columns, self.cols)), None)
        if not safe & columns or goal > WIN + left - 2:
            return None
        if self.looks_up(len(moves) + 1):
            for col in _members(safe & columns, self.cols):
                if not self.reaches(moves + bytes([col]), 257 - goal):
                    return col
            return None
        if DRAW < goal <= WIN + 2 - left % 2:
            goal = DRAW + 1  # any win will do, so the follow-up rule can prove it
        return self._search(goal, safe & columns)

    def column_keeping(self, moves: bytes, score: int) -> int:
        """A column that gets `score`, which is the position's. So the last one needs no proof."""
        room, wins, safe = self.sort_columns(moves)
        columns = wins or safe or room
        last = _members(columns, self.cols)[-1]
        found = self.column_reaching(moves, score, columns ^ 1 << last)
        return last if found is None else found

    @cached_property
    def _opening(self) -> opening.Opening:
        return opening.Opening()

    def _search(self, goal: int, columns: int) -> int | None:
        kernel, stack = self._kernel, self._stack
        # The search stops where any win would come too late to matter. So each bound that it
        # stores holds for the whole game, and all questions can share one stamp.
        win = max(goal, 257 - goal)
        horizon = win - WIN + 1 if win > WIN else 0
        kernel.set_question(stack, goal - 1, goal, horizon, columns)
        start = self.nodes
        while (quota := min(slice_nodes(), self.limit - self.nodes)) > 0:
            if (self.nodes - start) % _DRIFT_NODES == 0:
                kernel.rank_cells(stack, self.cols, self.rows, 0, 0)
            unused = kernel.advance(stack, self._table, quota, self._stamp)
            self.nodes += quota - max(unused, 0)
            if unused >= 0:
                reached = stack[kernel.ROOT_ALPHA] >= goal
                return stack[kernel.ROOT_BEST_MOVE] & 7 if reached else None
            self._on_nodes(self.nodes)
        raise OutOfNodes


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
        if opening.covers(position.cols, position.rows):
            return NO_LIMIT
        return _COMPILED_NODES if kernels.compiled() else _PLAIN_NODES
    if not isinstance(max_nodes, int) or max_nodes < 1:
        raise ValueError(f"max_nodes is a whole number from 1 up, not {max_nodes!r}")
    return max_nodes


def _members(columns: int, cols: int) -> list[int]:
    """From the middle outwards."""
    found = [col for col in range(cols) if columns >> col & 1]
    return sorted(found, key=lambda col: abs(2 * col + 1 - cols))
