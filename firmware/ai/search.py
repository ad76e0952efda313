"""The kernel behind a small interface: load a position, ask about it, step until answered."""

# Viper turns the buffers into pointers.
# pyright: reportArgumentType=false

from array import array

from micropython import const

from firmware.ai import kernel
from firmware.ai.kernel import BEST, ROOT_ALPHA, ROOT_BEST_MOVE, WORST, advance, set_question

TO_THE_END = const(42)  # a depth

_ASK_NODES = const(60)  # the bytecode around a question takes as long as these
_ENTRY_BYTES = const(8)
_ALL_COLUMNS = const(0x7F)
_COLUMN_OF_MOVE = const(7)  # a mask


class Search:
    """Sets of columns are bits, the leftmost column being the lowest."""

    def __init__(self, table_bytes: int) -> None:
        if table_bytes < 4096 or table_bytes & (table_bytes - 1):
            raise ValueError(f"the table's size is {table_bytes}, not a power of two from 4096 up")
        self._table = bytearray(table_bytes)
        # From a range, since a buffer of zeros to copy would leave a gap of its size behind.
        self._stack = array("I", range(kernel.STACK_WORDS))
        self._stack[kernel.SLOT_BITS] = 0
        while _ENTRY_BYTES << self._stack[kernel.SLOT_BITS] < table_bytes:
            self._stack[kernel.SLOT_BITS] += 1
        self._stamp = self._limit = 0
        self._left = self.cols = self.rows = 0
        self._is_ranked = False
        self.nodes = 0
        self.allowance = 0  # what is left of the engine's step, in nodes
        self.is_asked = False  # a question is under way
        self.room = self.wins = self.blocks = self.safe = 0
        self.answered = False
        self.score = self.column = 0

    def begin(self, cols: int, rows: int) -> None:
        """Forget all that earlier searches found, so that they cannot change this one."""
        if self._stamp:
            kernel.wipe(self._table, len(self._table) // 4)
            self._stamp = 0
        self.cols = cols
        self.rows = rows
        self._is_ranked = False
        self._left = 0
        self.nodes = 0

    def rank_cells(self, noise: int, seed: int) -> None:
        """Give the cells their weights: before the first `load`, and again to change the noise."""
        kernel.rank_cells(self._stack, self.cols, self.rows, noise, seed)
        self._is_ranked = True

    def load(self, moves: bytearray, count: int) -> None:
        """Go to the position after `count` moves, and sort its columns.

        `wins` win on the spot, `blocks` would for the other side, and `safe` leave it no such win.
        """
        if not self._is_ranked:  # the kernel would never return
            raise RuntimeError("rank_cells must come before load")
        columns = kernel.load(self._stack, moves, count, self.cols, self.rows)
        self._left = self.cols * self.rows - count
        self.room = columns & _ALL_COLUMNS
        self.wins = columns >> 8 & _ALL_COLUMNS
        self.blocks = columns >> 16
        self.safe = set_question(self._stack, WORST, BEST, 0, self.room)

    def ask(self, alpha: int, beta: int, depth: int, columns: int, limit: int) -> "Search":
        """Start to look `depth` moves ahead for the best of `columns`, until `nodes` is `limit`.

        There must be no `wins`, and one of the columns must be safe. If `answered` afterwards,
        `score` is exact between alpha and beta and a bound otherwise, and `column` gets it.
        """
        if not self._left:
            raise RuntimeError("load must come before ask")
        # A score holds only for the horizon that it was found with.
        self._stamp = 1 + (self._left - depth if depth < self._left else 0)
        if not self._set_question(alpha, beta, columns):
            raise ValueError("none of the columns is safe")
        self._limit = limit
        self.is_asked = True
        self.answered = False
        if self.nodes < limit:
            self.nodes += 1
        return self

    def step(self) -> bool:
        """Search on. True when the question is over, and there is allowance left for another."""
        nodes, allowance = self.nodes, self.allowance
        quota = self._limit - nodes
        if quota > 0:
            if quota > allowance:
                quota = allowance
            stack = self._stack
            unused = advance(stack, self._table, quota, self._stamp)
            if unused >= 0:
                quota -= unused
                self.answered = True
                self.score = stack[ROOT_ALPHA]
                self.column = stack[ROOT_BEST_MOVE] & _COLUMN_OF_MOVE
            self.nodes = nodes + quota
            if unused < 0 and quota == allowance:
                return False
            allowance -= quota
        self.is_asked = False
        self.allowance = allowance = allowance - _ASK_NODES
        return allowance > 0

    def favourite(self, columns: int) -> int:
        """The one of these safe columns that a search would try first."""
        set_question(self._stack, WORST, BEST, 0, columns)
        return self._stack[ROOT_BEST_MOVE] & _COLUMN_OF_MOVE

    def unfinished(self) -> int:
        """The columns that a question which reached its limit had not dealt with."""
        columns = 0
        index = kernel.ROOT_MOVES + self._stack[kernel.ROOT_TRIED]
        while self._stack[index]:
            columns |= 1 << (self._stack[index] & _COLUMN_OF_MOVE)
            index += 1
        return columns

    def _set_question(self, alpha: int, beta: int, columns: int) -> int:
        """Apart from `ask`, whose frame would else be too large for the C stack."""
        return set_question(self._stack, alpha, beta, self._stamp - 1, columns)
