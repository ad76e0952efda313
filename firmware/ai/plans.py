"""What each level does, and a hint, as a list of phases. Effort is counted in nodes."""

from micropython import const

from firmware.ai.phases import (
    by_chance,
    find_quick_win,
    from_book,
    from_book_after_each_move,
    load_position,
    look_ahead,
    only_move,
    prove,
)
from firmware.ai.tie_breaks import delay_loss, prefer_best_looking, set_trap
from firmware.ai.work import Work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.ai.phases import Phase

    Plan = tuple[Phase, ...]

# The book holds the positions of perfect's own games whose proof takes this or more.
BUDGET_NODES = const(15_000)
# The longest proof that leaves a reply within a second, with time for drawing.
SECOND_NODES = const(40_000)
# On the full board with a sound book, being right comes first.
CAP_NODES = const(150_000)

_GUESS_DEPTHS = (2, 4, 6, 8, 10)
_GUESS_NODES = const(6000)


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
        ) + _tie_breaks(work)
    if level == "perfect":
        return (
            load_position(work, 0),
            only_move(work),
            from_book(work),
            find_quick_win(work),
            _prove_perfectly(work, prove(work, CAP_NODES), prove(work, SECOND_NODES)),
            look_ahead(work, _GUESS_DEPTHS, _GUESS_NODES, "unproven"),
        ) + _tie_breaks(work)
    raise ValueError(f"there is no level '{level}'")


def hint(work: Work) -> "Plan":
    return (
        load_position(work, 0),
        from_book(work),
        find_quick_win(work),
        from_book_after_each_move(work),
        prove(work, SECOND_NODES),
        look_ahead(work, _GUESS_DEPTHS, _GUESS_NODES, "unproven"),
        delay_loss(work),
    )


def solve(work: Work, nodes: int, use_book: bool) -> "Plan":
    book = (from_book(work), from_book_after_each_move(work)) if use_book else ()
    return (load_position(work, 0),) + book + (prove(work, nodes), _admit_if_unproven(work))


def _tie_breaks(work: Work) -> "Plan":
    return prefer_best_looking(work), delay_loss(work), set_trap(work)


def _prove_perfectly(work: Work, with_book: "Phase", without: "Phase") -> "Phase":
    yield from with_book if work.full_size and not work.book.fault else without


def _admit_if_unproven(work: Work) -> "Phase":
    if work.outcome is None:
        work.settle(work.column, "unproven", None)
        yield None
