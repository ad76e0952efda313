"""One position to think about, and what has been found so far."""

from micropython import const

from firmware.ai.book import Book
from firmware.ai.dice import Dice
from firmware.ai.search import Search

FULL = const(2)


class Work:
    """What the phases of a plan share. It is reused, so that thinking allocates nothing."""

    def __init__(self, book_path: str, table_bytes: int) -> None:
        self.search = Search(table_bytes)  # first, while the heap has room for it in one piece
        self.book = Book(book_path)
        self.dice = Dice(0)
        self.moves = bytearray(42)  # the game so far, and room to try a move after it
        self.count = 0
        self.reset()

    def reset(self) -> None:
        self.mirrored = False  # whether all of this is about the mirror image
        self.column = -1
        self.source = "search"
        self.outcome: int | None = None  # 1, 0 or -1, once `column` is proven to get that
        self.done = False  # the remaining phases are skipped
        self.candidates = 0  # the columns that are not known to be worse than another
        self.known: int | None = None  # the book's result, even where it has no move for it
        self.planned = 0  # the columns that keep to the lines that the book has replies for
        self.columns: list[int | None] = []  # what each leads to: 1, 0, -1, or FULL
        self.has_guess = False
        self.proof_nodes = 0

    def note_columns(self) -> None:
        """Fill in those of `columns` that need no search."""
        search = self.search
        for col in range(search.cols):
            if not search.room >> col & 1:
                self.columns[col] = FULL
            elif search.wins >> col & 1:
                self.columns[col] = 1
            elif not search.safe >> col & 1:
                self.columns[col] = -1

    def columns_with(self, outcome: int | None) -> int:
        found = 0
        for col in range(len(self.columns)):
            if self.columns[col] == outcome:
                found |= 1 << col
        return found

    def conclude(self) -> bool:
        """Take the best of `columns` as the candidates, if they prove the outcome."""
        outcome = 1
        while outcome >= 0 and not self.columns_with(outcome):
            outcome -= 1
        if outcome != 1 and outcome != self.known and self.columns_with(None):
            return False
        self.outcome = self.known = outcome
        self.candidates = self.columns_with(outcome) & self.candidates
        if self.candidates:
            self.column = self.search.favourite(self.candidates)
        return True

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
