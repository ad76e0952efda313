"""The level `auto`: a move at any strength from 0 to 100. docs/auto.md explains the scale."""

from micropython import const

from firmware.ai import LEVELS, plans
from firmware.ai.stages import size_up

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.ai.engine import Engine
    from firmware.ai.job import Job
    from firmware.ai.stages import Stage

_CAREFUL = const(40)  # it overlooks no threat, but does not look ahead
_APART = const(15)  # from there to `easy`, and from each level to the next
_HARD = const(85)
_PERFECT = const(100)


def start_move(
    engine: "Engine", moves: bytes, cols: int, rows: int, strength: int, seed: int
) -> None:
    """As `Engine.start_move`, with a strength for the level."""
    if not 0 <= strength <= _PERFECT:
        raise ValueError("a strength is from 0 to 100")
    job = engine.job
    job.dice.seed(seed ^ len(moves) + 1)  # not the stream that the move itself will use
    level = (min(strength, _HARD) - _CAREFUL + job.dice.below(_APART)) // _APART
    # `perfect` is quick only on its own lines, so it plays the opening and not moves at random.
    if strength == _PERFECT or len(moves) < strength - _HARD:
        level = 4
    if level > 0:
        plan = plans.move(job, LEVELS[level])
    else:
        copies = job.dice.below(_CAREFUL * _CAREFUL) >= strength * strength
        plan = size_up(job, 0), _without_looking_ahead(job, copies)
    engine._start(moves, cols, rows, seed, plan)


def _without_looking_ahead(job: "Job", copies: bool) -> "Stage":
    """Copy the last move, with eyes for nothing else, or play any that is safe."""
    room = job.search.room
    last = room & 1 << job.moves[job.count - 1] if job.count else 0
    job.settle(job.any_of((last or room) if copies else job.candidates), "chance", None)
    yield None
