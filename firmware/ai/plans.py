"""What each level does, as a list of phases. Effort is counted in nodes."""

from micropython import const

from firmware.ai.lookups import choose_by_seed, face_as_book, from_book
from firmware.ai.phases import (
    by_chance,
    find_quick_win,
    load_position,
    look_ahead,
    only_move,
    prove,
)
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

GUESS_DEPTHS = (2, 4, 6, 8, 10)
GUESS_NODES = const(6000)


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
            look_ahead(work, GUESS_DEPTHS, GUESS_NODES, "unproven"),
            prefer_best_looking(work, CHEAP_PROOF),
            delay_loss(work),
            set_trap(work),
        )
    raise ValueError(f"there is no level '{level}'")


def _prove_perfectly(work: Work, with_book: "Phase", without: "Phase") -> "Phase":
    yield from with_book if work.book.depth(7, 6) else without
