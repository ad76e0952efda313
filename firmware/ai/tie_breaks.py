"""The phases that choose among moves of the same proven result."""

from micropython import const

from firmware.ai.phases import SEEDS
from firmware.ai.search import BEST, DRAW, LOSS, TO_THE_END, WIN, WORST
from firmware.ai.work import Work, first_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.ai.phases import Phase

# After a proof of at most this many nodes the book has nothing more to say, so the seed may.
CHEAP_PROOF = const(300)

_NOISE = const(3)
_DEPTH = const(5)
_LOOK_NODES = const(2000)
_CHECK_NODES = const(1000)
_DELAY_DEPTH = const(6)
_TRAP_NODES = const(100)


def prefer_best_looking(work: Work, proof_nodes: int) -> "Phase":
    """With a win or a draw in hand, prefer the move that looks best, if it is proven as good.

    After a proof of more than `proof_nodes` the move stays, since the book was built for it.
    """
    outcome = work.outcome
    if outcome is None or outcome < 0 or work.proof_nodes > proof_nodes:
        return
    search = work.search
    if work.proof_nodes <= CHEAP_PROOF:
        search.rank_cells(_NOISE, work.dice.below(SEEDS))
        yield None
    yield search.ask(WORST, BEST, _DEPTH, search.safe, search.nodes + _LOOK_NODES)
    if not search.answered or search.column == work.column:
        return
    favourite = search.column
    if search.score < WIN:
        goal = DRAW + outcome
        yield search.ask(goal - 1, goal, TO_THE_END, 1 << favourite, search.nodes + _CHECK_NODES)
        if not search.answered or search.score < goal:
            return
    work.column = favourite


def delay_loss(work: Work) -> "Phase":
    """In a lost position, keep the moves whose loss is out of sight, or else the slowest."""
    if work.outcome != -1:
        return
    search = work.search
    limit = search.nodes + 2 * _LOOK_NODES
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


def set_trap(work: Work) -> "Phase":
    """Of those, play one after which the most replies that look safe throw the win away."""
    if work.outcome != -1:
        return
    search = work.search
    best = most = 0
    for col in range(7):
        if not work.candidates >> col & 1:
            continue
        work.moves[work.count] = col
        search.load(work.moves, work.count + 1)
        yield None
        replies = errors = 0
        for reply in range(7):
            if search.safe >> reply & 1:
                yield search.ask(DRAW, DRAW + 1, TO_THE_END, 1 << reply, search.nodes + _TRAP_NODES)
                replies += 1
                # A win that takes long to prove is half as good as no win.
                errors += 1 if not search.answered else 0 if search.score > DRAW else 2
        share = 420 * errors // replies
        if share > most:
            most = share
            best = 0
        if share == most:
            best |= 1 << col
    work.column = work.any_of(best) if work.proof_nodes <= CHEAP_PROOF else first_of(best)
