"""The stages that choose among moves of the same proven result."""

from micropython import const

from firmware.ai.job import Job, first_of
from firmware.ai.search import BEST, DRAW, LOSS, TO_THE_END, WIN, WORST
from firmware.ai.stages import SEEDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.ai.stages import Stage

# After a proof of at most this many nodes the book has nothing more to say, so the seed may.
CHEAP_PROOF = const(300)

_NOISE = const(3)
_DEPTH = const(5)
_LOOK_NODES = const(2000)
_CHECK_NODES = const(1000)
_HOLD_OUT_DEPTH = const(6)
_TRAP_NODES = const(100)


def press_on(job: Job) -> "Stage":
    """With a win or a draw in hand, prefer the move that looks best, if it is proven as good."""
    outcome = job.outcome
    if outcome is None or outcome < 0:
        return
    search = job.search
    if job.proof_nodes <= CHEAP_PROOF:
        search.weigh(_NOISE, job.dice.below(SEEDS))
        yield None
    yield search.ask(WORST, BEST, _DEPTH, search.safe, search.nodes + _LOOK_NODES)
    if not search.answered or search.column == job.column:
        return
    favourite = search.column
    if search.score < WIN:
        goal = DRAW + outcome
        yield search.ask(goal - 1, goal, TO_THE_END, 1 << favourite, search.nodes + _CHECK_NODES)
        if not search.answered or search.score < goal:
            return
    job.column = favourite


def hold_out(job: Job) -> "Stage":
    """In a lost position, keep the moves whose loss is out of sight, or else the slowest."""
    if job.outcome != -1:
        return
    search = job.search
    limit = search.nodes + 2 * _LOOK_NODES
    job.candidates = 0
    slowest = 0
    for col in range(7):
        if search.safe >> col & 1:
            yield search.ask(WORST, LOSS, _HOLD_OUT_DEPTH, 1 << col, limit)
            score = min(search.score, LOSS) if search.answered else LOSS
            if score > slowest:
                slowest = score
                job.candidates = 0
            if score == slowest:
                job.candidates |= 1 << col
    job.column = first_of(job.candidates)
    job.done = job.candidates == 1 << job.column


def set_trap(job: Job) -> "Stage":
    """Of those, play one after which the most replies that look safe throw the win away."""
    if job.outcome != -1:
        return
    search = job.search
    best = most = 0
    for col in range(7):
        if not job.candidates >> col & 1:
            continue
        job.moves[job.count] = col
        search.load(job.moves, job.count + 1)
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
    job.column = job.any_of(best) if job.proof_nodes <= CHEAP_PROOF else first_of(best)
