"""The stages that the levels are made of, up to knowing the result.

A stage is a generator. It yields the search or the book with a question put to it, and goes on
when that is answered; or None, just to end a slice.
"""

from micropython import const

from firmware.ai.job import Job, first_of, size_of
from firmware.ai.search import BEST, DRAW, LOSS, TO_THE_END, WIN, WORST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from firmware.ai.book import Book
    from firmware.ai.search import Search

    Stage = Iterator[Search | Book | None]

SEEDS = const(0x3FFFFFFF)
_GLANCE_DEPTH = const(5)
_GLANCE_NODES = const(1500)


def size_up(job: Job, noise: int) -> "Stage":
    """Load the position, and deal with one that ends within two moves."""
    search = job.search
    search.weigh(noise, job.dice.below(SEEDS) if noise else 0)
    search.load(job.moves, job.count)
    job.candidates = search.safe
    if search.wins:
        job.settle(first_of(search.wins), "forced", 1)
    elif not search.safe:
        job.settle(first_of(search.blocks or search.room), "forced", -1)
    else:
        job.column = first_of(search.safe)
        yield None


def by_chance(job: Job) -> "Stage":
    """Take a win, notice two threats in three, and otherwise play anywhere."""
    search = job.search
    search.weigh(0, 0)
    search.load(job.moves, job.count)
    yield None
    if search.wins:
        job.settle(first_of(search.wins), "forced", 1)
    elif search.blocks and job.dice.below(3):
        job.settle(job.any_of(search.blocks), "forced", None)
    else:
        job.settle(job.any_of(search.room), "chance", None)


def only_move(job: Job) -> "Stage":
    """Do not think when every other move loses on the spot."""
    if size_of(job.candidates) == 1:
        job.settle(job.column, "forced", None)
        yield None


def from_book(job: Job) -> "Stage":
    if job.full_size:
        book = job.book
        yield book.find(job.moves, job.count)
        if book.column >= 0:
            job.settle(book.column, "book", book.outcome)


def from_book_after_each_move(job: Job) -> "Stage":
    """The book holds the computer's turns, so a person's turn is found by trying its moves."""
    if not job.full_size:
        return
    book = job.book
    for col in range(7):
        if job.candidates >> col & 1:
            job.moves[job.count] = col
            yield book.find(job.moves, job.count + 1)
            if book.column >= 0:
                job.candidates ^= 1 << col
                if book.outcome < 0:
                    job.settle(col, "book", 1)
                    return
                if book.outcome == 0:
                    job.drawing = col
    if job.candidates:
        return
    if job.drawing >= 0:
        job.settle(job.drawing, "book", 0)
    else:
        job.source = "book"
        job.outcome = -1


def glance(job: Job) -> "Stage":
    """Take the quickest win if one is near, which a search to the end can be slow to notice."""
    search = job.search
    yield search.ask(WIN, BEST, _GLANCE_DEPTH, search.safe, search.nodes + _GLANCE_NODES)
    if search.answered and search.score > WIN:
        job.settle(search.column, "search", 1)


def prove(job: Job, nodes: int) -> "Stage":
    """Search to the end, within `nodes`: is there a win, and if not, is there a draw?"""
    if job.outcome is not None:
        return
    search = job.search
    start = search.nodes
    job.proof_nodes = nodes  # if it runs out
    yield search.ask(DRAW, DRAW + 1, TO_THE_END, job.candidates, start + nodes)
    if not search.answered:
        return
    if search.score > DRAW:
        job.outcome = 1
        job.column = search.column
    elif job.drawing >= 0:
        job.outcome = 0
        job.column = job.drawing
    else:
        yield search.ask(DRAW - 1, DRAW, TO_THE_END, job.candidates, start + nodes)
        if not search.answered:
            job.candidates = search.unfinished()  # the others lose
            return
        job.outcome = 0 if search.score >= DRAW else -1
        job.column = search.column
    job.proof_nodes = search.nodes - start


def look_ahead(job: Job, depths: tuple[int, ...], nodes: int, source: str) -> "Stage":
    """Where nothing is proven, play what looks best at the last depth that `nodes` reach."""
    if job.outcome is not None:
        return
    search = job.search
    limit = search.nodes + nodes
    job.source = source
    job.column = first_of(job.candidates)
    for depth in depths:
        yield search.ask(WORST, BEST, depth, job.candidates, limit)
        if not search.answered:
            break
        job.column = search.column
        if not LOSS < search.score < WIN:  # proven, though a deeper look may find a better way
            job.outcome = 1 if search.score >= WIN else -1
            job.source = "search"
    if job.drawing >= 0 and job.outcome != 1:  # a sure draw before a guess
        job.column = job.drawing
        if job.outcome == -1:
            job.settle(job.drawing, "book", 0)
