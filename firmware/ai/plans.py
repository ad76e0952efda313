"""What each level and each question does, as a list of phases. Effort is counted in nodes."""

from micropython import const

from firmware.ai.lookups import choose_by_seed, face_as_book, from_book
from firmware.ai.phases import (
    by_chance,
    find_quick_win,
    load_position,
    look_ahead,
    only_move,
    prove,
    prove_each_column,
)
from firmware.ai.search import BEST, WORST
from firmware.ai.tie_breaks import CHEAP_PROOF, delay_loss, prefer_best_looking, set_trap
from firmware.ai.work import Work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.ai.phases import Phase

    Plan = tuple[Phase, ...]

# In positions that its own play avoids, `perfect` puts being right before being quick.
CAP_NODES = const(150_000)
# Without a book no opening can be proven, so it gives up within about a second.
NO_BOOK_NODES = const(40_000)
# What `solve` spends on a best move, where the book has the result without one.
_COLUMN_NODES = const(20_000)

_GUESS_DEPTHS = (2, 4, 6, 8, 10)
_GUESS_NODES = const(6000)
_FIRST_GUESS_NODES = const(600)


def move(work: Work, level: str) -> "Plan":
    if level == "beginner":
        return (by_chance(work),)
    if level == "easy":
        return load_position(work, 20), only_move(work), look_ahead(work, (2,), 500, "search")
    if level == "medium":
        return load_position(work, 7), only_move(work), look_ahead(work, (2, 4), 2000, "search")
    if level == "hard":
        return (
            load_position(work, 3),
            only_move(work),
            find_quick_win(work),
            prove(work, 5000),
            look_ahead(work, (2, 4, 6), 4000, "search"),
            prefer_best_looking(work, CAP_NODES),
            delay_loss(work),
            set_trap(work),
        )
    if level == "perfect":
        return (
            face_as_book(work),
            load_position(work, 0),
            only_move(work),
            from_book(work),
            find_quick_win(work),
            choose_by_seed(work),
            _prove_perfectly(work, prove(work, CAP_NODES, True), prove(work, NO_BOOK_NODES)),
            look_ahead(work, _GUESS_DEPTHS, _GUESS_NODES, "unproven"),
            prefer_best_looking(work, CHEAP_PROOF),
            delay_loss(work),
            set_trap(work),
        )
    raise ValueError(f"there is no level '{level}'")


def hint(work: Work, nodes: int) -> "Plan":
    return (
        face_as_book(work),
        load_position(work, 0),
        from_book(work),
        find_quick_win(work),
        _best_looking(work, False),
        prove(work, nodes),
        look_ahead(work, _GUESS_DEPTHS, _GUESS_NODES, "unproven"),
        delay_loss(work),
        _best_looking(work, True),
    )


def solve(work: Work, nodes: int, use_book: bool) -> "Plan":
    if not use_book:
        return load_position(work, 0), prove(work, nodes), _admit_if_unproven(work)
    return (
        face_as_book(work),
        load_position(work, 0),
        from_book(work),
        _prove_unless_known(work, prove(work, nodes), prove(work, min(nodes, _COLUMN_NODES))),
        _admit_if_unproven(work),
    )


def analysis(work: Work, nodes: int) -> "Plan":
    load, prove_each = load_position(work, 0), prove_each_column(work, nodes)
    return face_as_book(work), _analyse(work, load, from_book(work), prove_each)


def _prove_perfectly(work: Work, with_book: "Phase", without: "Phase") -> "Phase":
    yield from with_book if work.book.depth(7, 6) else without


def _prove_unless_known(work: Work, result: "Phase", column: "Phase") -> "Phase":
    yield from result if work.known is None else column


def _best_looking(work: Work, only_if_lost: bool) -> "Phase":
    """A first guess; or, of moves that are proven equal, the most natural."""
    if only_if_lost and work.outcome != -1:
        return
    search = work.search
    limit = search.nodes + _FIRST_GUESS_NODES
    for depth in (2, 4):
        if work.candidates != 1 << work.column:
            yield search.ask(WORST, BEST, depth, work.candidates, limit)
            if search.answered:
                work.column = search.column
    work.has_guess = True


def _analyse(work: Work, load: "Phase", look_up: "Phase", prove_each: "Phase") -> "Phase":
    """One phase, since a position that is settled on the spot still has its other columns."""
    yield from load
    column = work.column
    yield from look_up
    before = work.search.nodes
    yield from prove_each
    if work.done:
        work.settle(column, "forced", work.outcome)
    elif work.conclude():
        work.source = work.source if work.search.nodes == before else "search"
    else:
        best = work.known != 1 and work.columns_with(0) or work.columns_with(None)
        work.settle(work.search.favourite(best), "unproven", work.known)


def _admit_if_unproven(work: Work) -> "Phase":
    if work.outcome is None:
        work.settle(work.search.favourite(work.candidates), "unproven", work.known)
        yield None
