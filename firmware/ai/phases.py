"""The phases that the levels are made of, up to knowing the result.

A phase is a generator. It yields the search with a question put to it, and goes on when that is
answered; or None, just to end a step.
"""

from micropython import const

from firmware.ai.search import BEST, DRAW, LOSS, TO_THE_END, WIN, WORST
from firmware.ai.work import Work, first_of, size_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from firmware.ai.search import Search

    Phase = Iterator[Search | None]

SEEDS = const(0x3FFFFFFF)
_QUICK_WIN_DEPTH = const(5)
_QUICK_WIN_NODES = const(1500)


def load_position(work: Work, noise: int) -> "Phase":
    """Load the position, and deal with one that ends within two moves."""
    search = work.search
    search.rank_cells(noise, work.dice.below(SEEDS) if noise else 0)
    search.load(work.moves, work.count)
    work.candidates = search.safe
    work.note_columns()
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
    work.proof_nodes = nodes  # if it runs out
    for outcome in (1, 0):
        if work.known == 0 and outcome:
            continue
        if afresh:
            search.rank_cells(0, 0)
            yield None
        goal = DRAW + outcome
        yield search.ask(goal - 1, goal, TO_THE_END, work.candidates, start + nodes)
        if not search.answered:
            if not outcome or work.known:
                work.candidates = search.unfinished()  # the others are worse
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
