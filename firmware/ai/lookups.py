"""The phases that consult the book. Each step of theirs reads at most one page."""

from firmware.ai.book import ABSENT, DRAWN, UNPLANNED, WON
from firmware.ai.work import Work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.ai.phases import Phase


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
                    work.planned |= (not result & UNPLANNED) << col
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
    if book.reply != ABSENT:
        work.planned = 1 << (book.reply & 7)
        work.known = work.columns[book.reply & 7] = (book.reply >> 3) - 1
    if work.known == -1:
        for col in range(cols):
            if work.columns[col] is None:
                work.columns[col] = -1
    if work.known is not None and work.conclude():
        work.source = "book"


def choose_by_seed(work: Work) -> "Phase":
    """Play any of the book's best moves; where it has planned some of them, one of those."""
    planned = work.planned & work.candidates
    if work.source == "book" and (planned or work.outcome != -1):
        work.settle(work.any_of(planned or work.candidates), "book", work.outcome)
        yield None


def _outcome(result: int) -> int:
    return 1 if result & WON else 0 if result & DRAWN else -1
