"""The level `auto`: a move at any strength from 0 to 100. docs/auto.md explains the scale."""

from micropython import const

from firmware.ai import LEVELS, plans
from firmware.ai.phases import load_position

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.ai.engine import Engine
    from firmware.ai.phases import Phase
    from firmware.ai.work import Work

_CAREFUL = const(40)  # it overlooks no threat, but does not look ahead
_APART = const(15)  # from there to `easy`, and from each level to the next
_HARD = const(85)
_PERFECT = const(100)
_EDGES = const(0x41)  # where it starts with nothing to copy; elsewhere it would be too strong


def start_move(
    engine: "Engine", moves: bytes, cols: int, rows: int, strength: int, seed: int
) -> None:
    """As `Engine.start_move`, with a strength for the level."""
    if not 0 <= strength <= _PERFECT:
        raise ValueError("a strength is from 0 to 100")
    work = engine.work
    work.dice.seed(seed ^ len(moves) + 1)  # not the stream that the move itself will use
    level = (min(strength, _HARD) - _CAREFUL + work.dice.below(_APART)) // _APART
    # `perfect` is quick only on its own lines, so it plays the opening and not moves at random.
    if strength == _PERFECT or len(moves) < strength - _HARD:
        level = 4
    if level > 0:
        plan = plans.move(work, LEVELS[level])
    else:
        copies = work.dice.below(_CAREFUL * _CAREFUL) >= strength * strength
        plan = load_position(work, 0), _without_looking_ahead(work, copies)
    engine.start(moves, cols, rows, seed, plan)


def _without_looking_ahead(work: "Work", copies: bool) -> "Phase":
    """Copy the last move, with eyes for nothing else, or play any that is safe."""
    search = work.search
    last = search.room & (1 << work.moves[work.count - 1] if work.count else _EDGES)
    column = work.any_of((last or search.room) if copies else search.safe)
    work.settle(column, "forced" if search.blocks >> column & 1 else "chance", None)
    yield None
