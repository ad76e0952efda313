"""The plan for a move at each level and at each strength of `auto`. Effort is counted in nodes."""

from micropython import const

from firmware.ai import LEVELS
from firmware.ai.kernel import BEST, DRAW, WIN, WORST
from firmware.ai.phases import (
    SEEDS,
    Work,
    delay_loss,
    face_as_book,
    find_quick_win,
    first_of,
    from_book,
    guess,
    load_position,
    look_ahead,
    prove,
    size_of,
)
from firmware.ai.search import TO_THE_END

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.ai.phases import Phase, Plan

# In positions that its own play avoids, `perfect` puts being right before being quick.
CAP_NODES = const(150_000)
# Without a book no opening can be proven, so it gives up within about a second.
_NO_BOOK_NODES = const(40_000)
# The book plans no replies beyond a proof this short, so there the seed may choose the move.
_CHEAP_PROOF_NODES = const(300)

# Choosing among moves of the same proven result.
_NOISE = const(3)
_LOOK_DEPTH = const(5)
_LOOK_NODES = const(2000)
_CHECK_NODES = const(1000)
_TRAP_NODES = const(100)
_WHOLE = const(420)  # any number of replies divides it

# Strengths of `auto`.
_CAREFUL = const(40)  # it overlooks no threat, but does not look ahead
_APART = const(15)  # from there to `easy`, and from each level to the next
_HARD = const(85)
_PERFECT = const(100)

_EDGES = const(0b1000001)  # with nothing to copy, any other start would make `auto` too strong


def for_level(work: Work, level: str) -> "Plan":
    if level == "beginner":
        return (_by_chance(work),)
    if level == "easy":
        return load_position(work, 20), _only_move(work), look_ahead(work, (2,), 500, "search")
    if level == "medium":
        return load_position(work, 7), _only_move(work), look_ahead(work, (2, 4), 2000, "search")
    if level == "hard":
        return (
            load_position(work, 3),
            _only_move(work),
            find_quick_win(work),
            prove(work, 5000),
            look_ahead(work, (2, 4, 6), 4000, "search"),
            _prefer_best_looking(work, CAP_NODES),
            delay_loss(work),
            _set_trap(work),
        )
    if level == "perfect":
        return (
            face_as_book(work),
            load_position(work, 0),
            _only_move(work),
            from_book(work),
            find_quick_win(work),
            _choose_by_seed(work),
            _prove_perfectly(work, prove(work, CAP_NODES, True), prove(work, _NO_BOOK_NODES)),
            guess(work),
            _prefer_best_looking(work, _CHEAP_PROOF_NODES),
            delay_loss(work),
            _set_trap(work),
        )
    raise ValueError(f"there is no level '{level}'")


def for_strength(work: Work, strength: int, count: int, seed: int) -> "Plan":
    """The plan of `auto` for the move after `count` others. docs/search.md has the scale."""
    if not 0 <= strength <= _PERFECT:
        raise ValueError("a strength is from 0 to 100")
    # `perfect` is quick only on its own lines, so it plays the opening and not moves at random.
    if strength == _PERFECT or count < strength - _HARD:
        return for_level(work, "perfect")
    work.dice.seed(seed ^ (count + 1))  # not the stream that the move itself will use
    level = (min(strength, _HARD) - _CAREFUL + work.dice.below(_APART)) // _APART
    if level > 0:
        return for_level(work, LEVELS[level])
    copies = work.dice.below(_CAREFUL * _CAREFUL) >= strength * strength
    return load_position(work, 0), _without_looking_ahead(work, copies)


def _by_chance(work: Work) -> "Phase":
    """Take a win, notice two threats in three, and otherwise play anywhere."""
    search = work.search
    search.rank_cells(0, 0)
    search.load(work.moves, work.count)
    yield None
    if search.wins:
        work.settle(first_of(search.wins), "forced", 1)
    elif search.blocks and work.dice.below(3):
        work.settle(_any_of(work, search.blocks), "forced", None)
    else:
        work.settle(_any_of(work, search.room), "chance", None)


def _without_looking_ahead(work: Work, copies: bool) -> "Phase":
    """Copy the last move, with eyes for nothing else, or play any that is safe."""
    search = work.search
    if copies:
        wanted = 1 << work.moves[work.count - 1] if work.count else _EDGES
        column = _any_of(work, (wanted & search.room) or search.room)
    else:
        column = _any_of(work, search.safe)
    work.settle(column, "forced" if search.blocks >> column & 1 else "chance", None)
    yield None


def _only_move(work: Work) -> "Phase":
    """Do not think when every other move loses on the spot."""
    if size_of(work.candidates) == 1:
        work.settle(work.column, "forced", None)
        yield None


def _choose_by_seed(work: Work) -> "Phase":
    """Play any of the book's best moves; where it has planned some of them, one of those."""
    planned = work.planned & work.candidates
    if work.source == "book" and (planned or work.outcome != -1):
        work.settle(_any_of(work, planned or work.candidates), "book", work.outcome)
        yield None


def _prove_perfectly(work: Work, with_book: "Phase", without: "Phase") -> "Phase":
    """Both are made beforehand, since a step must not allocate."""
    yield from with_book if work.book.depth(7, 6) else without


def _prefer_best_looking(work: Work, proof_nodes: int) -> "Phase":
    """With a win or a draw in hand, prefer the move that looks best, if it is proven as good.

    After a proof of more than `proof_nodes` the move stays, since the book was built for it.
    """
    outcome = work.outcome
    if outcome is None or outcome < 0 or work.proof_nodes > proof_nodes:
        return
    search = work.search
    if work.proof_nodes <= _CHEAP_PROOF_NODES:
        search.rank_cells(_NOISE, work.dice.below(SEEDS))
        yield None
    yield search.ask(WORST, BEST, _LOOK_DEPTH, search.safe, search.nodes + _LOOK_NODES)
    if not search.answered or search.column == work.column:
        return
    favourite = search.column
    if search.score < WIN:
        goal = DRAW + outcome
        yield search.ask(goal - 1, goal, TO_THE_END, 1 << favourite, search.nodes + _CHECK_NODES)
        if not search.answered or search.score < goal:
            return
    work.column = favourite


def _set_trap(work: Work) -> "Phase":
    """When lost, play the candidate after which most replies that look safe throw the win away."""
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
                if not search.answered:
                    errors += 1  # a win that takes long to prove counts as half an error
                elif search.score <= DRAW:
                    errors += 2
        share = _WHOLE * errors // replies
        if share > most:
            most = share
            best = 0
        if share == most:
            best |= 1 << col
    work.column = _any_of(work, best) if work.proof_nodes <= _CHEAP_PROOF_NODES else first_of(best)


def _any_of(work: Work, columns: int) -> int:
    """A random member of a set of columns."""
    for _ in range(work.dice.below(size_of(columns))):
        columns &= columns - 1
    return first_of(columns)
