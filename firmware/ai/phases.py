"""The phases that the levels are made of, up to knowing the result.

A phase is a generator. It yields the search or the book with a question put to it, and goes on
when that is answered; or None, just to end a slice.
"""

from micropython import const

from firmware.ai.search import BEST, DRAW, LOSS, TO_THE_END, WIN, WORST
from firmware.ai.work import Work, first_of, size_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from firmware.ai.book import Book
    from firmware.ai.search import Search

    Phase = Iterator[Search | Book | None]

SEEDS = const(0x3FFFFFFF)
_QUICK_WIN_DEPTH = const(5)
_QUICK_WIN_NODES = const(1500)


def load_position(work: Work, noise: int) -> "Phase":
    """Load the position, and deal with one that ends within two moves."""
    search = work.search
    search.rank_cells(noise, work.dice.below(SEEDS) if noise else 0)
    search.load(work.moves, work.count)
    work.candidates = search.safe
    if search.wins:
        work.settle(first_of(search.wins), "forced", 1)
    elif not search.safe:
        work.settle(first_of(search.blocks or search.room), "forced", -1)
    else:
        work.column = first_of(search.safe)
        yield None


def by_chance(work: Work) -> "Phase":
    """Take a win, notice two threats in three, and otherwise play anywhere."""
    search = work.search
    search.rank_cells(0, 0)
    search.load(work.moves, work.count)
    yield None
    if search.wins:
        work.settle(first_of(search.wins), "forced", 1)
    elif search.blocks and work.dice.below(3):
        work.settle(work.any_of(search.blocks), "forced", None)
    else:
        work.settle(work.any_of(search.room), "chance", None)


def only_move(work: Work) -> "Phase":
    """Do not think when every other move loses on the spot."""
    if size_of(work.candidates) == 1:
        work.settle(work.column, "forced", None)
        yield None


def from_book(work: Work) -> "Phase":
    if work.full_size:
        book = work.book
        yield book.find(work.moves, work.count)
        if book.column >= 0:
            work.settle(book.column, "book", book.outcome)


def from_book_after_each_move(work: Work) -> "Phase":
    """The book holds the computer's turns, so a person's turn is found by trying its moves."""
    if not work.full_size:
        return
    book = work.book
    for col in range(7):
        if work.candidates >> col & 1:
            work.moves[work.count] = col
            yield book.find(work.moves, work.count + 1)
            if book.column >= 0:
                work.candidates ^= 1 << col
                if book.outcome < 0:
                    work.settle(col, "book", 1)
                    return
                if book.outcome == 0:
                    work.drawing = col
    if work.candidates:
        return
    if work.drawing >= 0:
        work.settle(work.drawing, "book", 0)
    else:
        work.source = "book"
        work.outcome = -1


def find_quick_win(work: Work) -> "Phase":
    """Take the quickest win if one is near, which a search to the end can be slow to notice."""
    search = work.search
    yield search.ask(WIN, BEST, _QUICK_WIN_DEPTH, search.safe, search.nodes + _QUICK_WIN_NODES)
    if search.answered and search.score > WIN:
        work.settle(search.column, "search", 1)


def prove(work: Work, nodes: int) -> "Phase":
    """Search to the end, within `nodes`: is there a win, and if not, is there a draw?"""
    if work.outcome is not None:
        return
    search = work.search
    start = search.nodes
    work.proof_nodes = nodes  # if it runs out
    yield search.ask(DRAW, DRAW + 1, TO_THE_END, work.candidates, start + nodes)
    if not search.answered:
        return
    if search.score > DRAW:
        work.outcome = 1
        work.column = search.column
    elif work.drawing >= 0:
        work.outcome = 0
        work.column = work.drawing
    else:
        yield search.ask(DRAW - 1, DRAW, TO_THE_END, work.candidates, start + nodes)
        if not search.answered:
            work.candidates = search.unfinished()  # the others lose
            return
        work.outcome = 0 if search.score >= DRAW else -1
        work.column = search.column
    work.proof_nodes = search.nodes - start


def look_ahead(work: Work, depths: tuple[int, ...], nodes: int, source: str) -> "Phase":
    """Where nothing is proven, play what looks best at the last depth that `nodes` reach."""
    if work.outcome is not None:
        return
    search = work.search
    limit = search.nodes + nodes
    work.source = source
    work.column = first_of(work.candidates)
    for depth in depths:
        yield search.ask(WORST, BEST, depth, work.candidates, limit)
        if not search.answered:
            break
        work.column = search.column
        if not LOSS < search.score < WIN:  # proven, though a deeper look may find a better way
            work.outcome = 1 if search.score >= WIN else -1
            work.source = "search"
    if work.drawing >= 0 and work.outcome != 1:  # a sure draw before a guess
        work.column = work.drawing
        if work.outcome == -1:
            work.settle(work.drawing, "book", 0)
