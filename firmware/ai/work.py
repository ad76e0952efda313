"""One position to think about, and what has been found so far."""

from firmware.ai.book import Book
from firmware.ai.dice import Dice
from firmware.ai.search import Search


class Work:
    """What the phases of a plan share. It is reused, so that thinking allocates nothing."""

    def __init__(self, book_path: str, table_bytes: int) -> None:
        self.search = Search(table_bytes)  # first, while the heap has room for it in one piece
        self.book = Book(book_path)
        self.dice = Dice(0)
        self.moves = bytearray(42)  # the game so far, and room to try a move after it
        self.count = 0
        self.full_size = True
        self.reset()

    def reset(self) -> None:
        self.column = -1
        self.source = "search"
        self.outcome: int | None = None  # 1, 0 or -1, once that is proven
        self.done = False  # the remaining phases are skipped
        self.candidates = 0  # the columns that are not known to be worse than another
        self.drawing = -1  # a column that is proven to draw at least
        self.proof_nodes = 0

    def settle(self, column: int, source: str, outcome: int | None) -> None:
        self.column = column
        self.source = source
        self.outcome = outcome
        self.done = True

    def any_of(self, columns: int) -> int:
        """A random member of a set of columns."""
        skip = self.dice.below(size_of(columns))
        while skip:
            columns &= columns - 1
            skip -= 1
        return first_of(columns)


def size_of(columns: int) -> int:
    size = 0
    while columns:
        columns &= columns - 1
        size += 1
    return size


def first_of(columns: int) -> int:
    """The leftmost of a set that is not empty."""
    return size_of((columns - 1) & ~columns)
