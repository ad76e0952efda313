"""The plans for a hint, a proof and an analysis."""

from micropython import const

from firmware.ai.kernel import BEST, DRAW, WORST
from firmware.ai.phases import (
    Work,
    delay_loss,
    face_as_book,
    find_quick_win,
    from_book,
    guess,
    load_position,
    prove,
    size_of,
)
from firmware.ai.search import TO_THE_END

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.ai.phases import Phase, Plan

# What `solve` spends on a best move, where the book has the result without one.
_COLUMN_NODES = const(20_000)
_FIRST_GUESS_NODES = const(600)
_FIRST_SHARES = const(64)  # an analysis first gives each column one such share of its nodes


def hint(work: Work, nodes: int) -> "Plan":
    return (
        face_as_book(work),
        load_position(work, 0),
        from_book(work),
        find_quick_win(work),
        _best_looking(work),
        prove(work, nodes),
        guess(work),
        delay_loss(work),
        _if_lost(work, _best_looking(work)),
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
    load = load_position(work, 0)
    prove_each = _prove_each_column(work, nodes)
    return face_as_book(work), _analyse(work, load, from_book(work), prove_each)


def _prove_unless_known(work: Work, result: "Phase", column: "Phase") -> "Phase":
    yield from result if work.known is None else column


def _if_lost(work: Work, phase: "Phase") -> "Phase":
    if work.outcome == -1:
        yield from phase


def _best_looking(work: Work) -> "Phase":
    """Take the candidate that looks best at a glance."""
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
        if work.search.nodes != before:
            work.source = "search"
    else:
        best = work.columns_with(0)
        if work.known == 1 or not best:
            best = work.columns_with(None)
        work.settle(work.search.favourite(best), "unproven", work.known)


def _admit_if_unproven(work: Work) -> "Phase":
    if work.outcome is None:
        work.settle(work.search.favourite(work.candidates), "unproven", work.known)
        yield None


def _prove_each_column(work: Work, nodes: int) -> "Phase":
    """Fill in `columns`: the cheap proofs first, then the rest share what is left of `nodes`."""
    search = work.search
    for patient in (False, True):
        for col in range(search.cols):
            if work.columns[col] is not None:
                continue
            shares = size_of(work.columns_with(None) >> col) if patient else _FIRST_SHARES
            limit = search.nodes + (nodes - search.nodes) // shares
            for outcome in (1, 0):
                if work.known is not None and outcome > work.known:
                    continue
                goal = DRAW + outcome
                yield search.ask(goal - 1, goal, TO_THE_END, 1 << col, limit)
                if not search.answered:
                    break
                if search.score >= goal:
                    work.columns[col] = outcome
                    break
            else:
                work.columns[col] = -1
