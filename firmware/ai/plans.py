"""What each level does, and a hint, as a list of stages. Effort is counted in nodes."""

from micropython import const

from firmware.ai.job import Job
from firmware.ai.stages import (
    by_chance,
    from_book,
    from_book_after_each_move,
    glance,
    look_ahead,
    only_move,
    prove,
    size_up,
)
from firmware.ai.tie_breaks import hold_out, press_on, set_trap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.ai.stages import Stage

    Plan = tuple[Stage, ...]

# The book holds the positions of perfect's own games whose proof takes this or more.
BUDGET_NODES = const(15_000)
# The longest proof that leaves a reply within a second, with time for drawing.
SECOND_NODES = const(40_000)
# On the full board with a sound book, being right comes first.
CAP_NODES = const(150_000)

_GUESS_DEPTHS = (2, 4, 6, 8, 10)
_GUESS_NODES = const(6000)


def move(job: Job, level: str) -> "Plan":
    if level == "beginner":
        return (by_chance(job),)
    if level == "easy":
        return size_up(job, 20), only_move(job), look_ahead(job, (2,), 500, "search")
    if level == "medium":
        return size_up(job, 7), only_move(job), look_ahead(job, (2, 4), 2000, "search")
    if level == "hard":
        return (
            size_up(job, 3),
            only_move(job),
            glance(job),
            prove(job, 5000),
            look_ahead(job, (2, 4, 6), 4000, "search"),
        ) + _tie_breaks(job)
    if level == "perfect":
        return (
            size_up(job, 0),
            only_move(job),
            from_book(job),
            glance(job),
            _prove_perfectly(job, prove(job, CAP_NODES), prove(job, SECOND_NODES)),
            look_ahead(job, _GUESS_DEPTHS, _GUESS_NODES, "unproven"),
        ) + _tie_breaks(job)
    raise ValueError(f"there is no level '{level}'")


def hint(job: Job) -> "Plan":
    return (
        size_up(job, 0),
        from_book(job),
        glance(job),
        from_book_after_each_move(job),
        prove(job, SECOND_NODES),
        look_ahead(job, _GUESS_DEPTHS, _GUESS_NODES, "unproven"),
        hold_out(job),
    )


def solve(job: Job, nodes: int, use_book: bool) -> "Plan":
    book = (from_book(job), from_book_after_each_move(job)) if use_book else ()
    return (size_up(job, 0),) + book + (prove(job, nodes), _admit_if_unproven(job))


def _tie_breaks(job: Job) -> "Plan":
    return press_on(job), hold_out(job), set_trap(job)


def _prove_perfectly(job: Job, with_book: "Stage", without: "Stage") -> "Stage":
    yield from with_book if job.full_size and not job.book.fault else without


def _admit_if_unproven(job: Job) -> "Stage":
    if job.outcome is None:
        job.settle(job.column, "unproven", None)
        yield None
