"""The phases that plans share, and the `Work` in which they note what they find.

A plan is a tuple of phases, and a phase is a generator. It yields the search with a question put to
it, and goes on when that is answered. Or it yields None, just to end a step. No step reads more
than one page of the book.

A set of columns is bits, the leftmost column being the lowest.
"""

from micropython import const

from firmware.ai.book import ABSENT, DRAWN, UNPLANNED, WON, Book
from firmware.ai.dice import Dice
from firmware.ai.kernel import BEST, DRAW, LOSS, WIN, WORST
from firmware.ai.search import TO_THE_END, Search

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    Phase = Iterator[Search | None]
    Plan = tuple[Phase, ...]

SEEDS = const(0x3FFFFFFF)  # how many there are for the noise
_FULL = const(2)

_QUICK_WIN_DEPTH = const(5)
_QUICK_WIN_NODES = const(1500)
_GUESS_DEPTHS = (2, 4, 6, 8, 10)
_GUESS_NODES = const(6000)
_DELAY_DEPTH = const(6)
_DELAY_NODES = const(4000)


class Work:
    """What the phases of a plan share. It is reused, so that thinking allocates nothing."""

    def __init__(self, book_path: str, table_bytes: int) -> None:
        self.search = Search(table_bytes)  # first, while the heap has room for it in one piece
        self.book = Book(book_path)
        self.dice = Dice(0)
        self.moves = bytearray(42)  # the game so far, and room to try a move after it
        self.count = 0  # of those moves
        self.columns: list[int | None] = [None] * 7  # what each leads to: 1, 0, -1, or _FULL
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
        self.has_guess = False  # `column` is fit to be shown
        self.proof_nodes = 0  # what `prove` took, or its limit if that ran out
        for col in range(7):
            self.columns[col] = None

    def columns_with(self, outcome: int | None) -> int:
        """The set of the columns that lead to `outcome`."""
        found = 0
        for col in range(self.search.cols):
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
        """End the job with this answer."""
        self.column = column
        self.source = source
        self.outcome = outcome
        self.done = True


def size_of(columns: int) -> int:
    size = 0
    while columns:
        columns &= columns - 1
        size += 1
    return size


def first_of(columns: int) -> int:
    """The leftmost of a set that is not empty."""
    return size_of((columns - 1) & ~columns)


def face_as_book(work: Work) -> "Phase":
    """Think about whichever of the position and its mirror image the book has.

    Both then cost the same nodes and get the same reply, which halves what the book must plan.
    """
    search = work.search
    work.mirrored = work.book.choose(work.moves, work.count, search.cols, search.rows)
    if work.mirrored:
        for index in range(work.count):
            work.moves[index] = search.cols - 1 - work.moves[index]
    yield None


def load_position(work: Work, noise: int) -> "Phase":
    """Load the position, and deal with one that ends within two moves."""
    search = work.search
    search.rank_cells(noise, work.dice.below(SEEDS) if noise else 0)
    search.load(work.moves, work.count)
    work.candidates = search.safe
    for col in range(search.cols):
        if not search.room >> col & 1:
            work.columns[col] = _FULL
        elif search.wins >> col & 1:
            work.columns[col] = 1
        elif not search.safe >> col & 1:
            work.columns[col] = -1
    if search.wins:
        work.settle(first_of(search.wins), "forced", 1)
    elif not search.safe:
        work.settle(first_of(search.blocks or search.room), "forced", -1)
    else:
        work.column = first_of(search.safe)
        yield None


def from_book(work: Work) -> "Phase":
    """Learn what the book has: each column's result, or one best move, or only the result."""
    book, search = work.book, work.search
    if book.open():
        yield None
    cols, rows = search.cols, search.rows
    depth = book.depth(cols, rows)
    if work.count < depth:
        for col in range(cols):
            if work.columns[col] is None:
                work.moves[work.count] = col
                book.choose(work.moves, work.count + 1, cols, rows)
                result = book.result()
                if result != ABSENT:
                    work.columns[col] = -_outcome(result)
                    if not result & UNPLANNED:
                        work.planned |= 1 << col
                yield None
        if work.conclude():
            work.source = "book"
            return
    if search.wins:
        return
    book.choose(work.moves, work.count, cols, rows)
    if depth and work.count <= depth:
        result = book.result()
        work.known = None if result == ABSENT else _outcome(result)
        yield None
    while book.seek_reply():
        yield None
    if book.column is not None:
        work.planned = 1 << book.column
        work.known = work.columns[book.column] = book.outcome
    if work.known == -1:
        for col in range(cols):
            if work.columns[col] is None:
                work.columns[col] = -1
    if work.known is not None and work.conclude():
        work.source = "book"


def _outcome(result: int) -> int:
    if result & WON:
        return 1
    return 0 if result & DRAWN else -1


def find_quick_win(work: Work) -> "Phase":
    """Take the quickest win if one is near, which a search to the end can be slow to notice."""
    if work.known is not None and (work.known < 1 or size_of(work.candidates) == 1):
        return
    search = work.search
    yield search.ask(WIN, BEST, _QUICK_WIN_DEPTH, work.candidates, search.nodes + _QUICK_WIN_NODES)
    if search.answered and search.score > WIN:
        work.settle(search.column, "search", 1)


def prove(work: Work, nodes: int, afresh: bool = False) -> "Phase":
    """Search to the end, within `nodes`: is there a win, and if not, is there a draw?

    `afresh` forgets how ranks have drifted, so that the move is the same with any size of table.
    """
    if work.outcome is not None:
        return
    search = work.search
    start = search.nodes
    work.proof_nodes = nodes
    for outcome in (1, 0):
        if work.known == 0 and outcome == 1:
            continue
        if afresh:
            search.rank_cells(0, 0)
            yield None
        goal = DRAW + outcome
        yield search.ask(goal - 1, goal, TO_THE_END, work.candidates, start + nodes)
        if not search.answered:
            if outcome == 0 or work.known:
                work.candidates = search.unfinished()  # the others fell short of the goal
            return
        if search.score >= goal:
            work.outcome = outcome
            break
    else:
        work.outcome = -1
    work.column = search.column
    work.proof_nodes = search.nodes - start


def look_ahead(work: Work, depths: tuple[int, ...], nodes: int, source: str) -> "Phase":
    """Where nothing is proven, play what looks best at the last depth that `nodes` reach."""
    if work.outcome is not None:
        return
    search = work.search
    limit = search.nodes + nodes
    work.source = source
    if not work.candidates >> work.column & 1:
        work.column = first_of(work.candidates)
    for depth in depths:
        yield search.ask(WORST, BEST, depth, work.candidates, limit)
        if not search.answered:
            break
        work.column = search.column
        if not LOSS < search.score < WIN:  # proven, though a deeper look may find a better way
            work.outcome = 1 if search.score >= WIN else -1
            work.source = "search"


def guess(work: Work) -> "Phase":
    """Where a proof was wanted and not found, look as far ahead as a short wait allows."""
    return look_ahead(work, _GUESS_DEPTHS, _GUESS_NODES, "unproven")


def delay_loss(work: Work) -> "Phase":
    """In a lost position, keep the moves whose loss is out of sight, or else the slowest."""
    if work.outcome != -1:
        return
    search = work.search
    limit = search.nodes + _DELAY_NODES
    work.candidates = 0
    slowest = 0
    for col in range(7):
        if search.safe >> col & 1:
            yield search.ask(WORST, LOSS, _DELAY_DEPTH, 1 << col, limit)
            score = min(search.score, LOSS) if search.answered else LOSS
            if score > slowest:
                slowest = score
                work.candidates = 0
            if score == slowest:
                work.candidates |= 1 << col
    work.column = first_of(work.candidates)
    work.done = work.candidates == 1 << work.column
