"""The puzzles: reading one, and judging a move in it."""

from binascii import hexlify

from micropython import const

from firmware.ai.kernel import BEST, LOSS, WORST
from firmware.ai.phases import load_position
from firmware.coach.puzzle_data import RECORDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from firmware.ai.engine import Engine
    from firmware.ai.phases import Phase, Work
    from firmware.coach.review import Consults
    from firmware.game.rules import Grid

COUNT = const(320)

_RECORD_BYTES = const(16)
_DIGIT_ONE = const(0x31)

_CELLS = const(42)
_LOOK_DEPTH = const(4)
_MAX_NODES = const(21_000)


def read(index: int) -> tuple[bytes, int]:
    """A puzzle's moves on the 7x6 board, and the discs that the side to move has to win with."""
    if not 0 <= index < COUNT:
        raise IndexError("there is no such puzzle")
    record = RECORDS[index * _RECORD_BYTES : (index + 1) * _RECORD_BYTES]
    digits = hexlify(record[1:]).rstrip(b"0")
    return bytes([digit - _DIGIT_ONE for digit in digits]), record[0]


def judge(
    questions: "Consults", owner: object, grid: "Grid", discs_left: int
) -> "Generator[int, None, tuple[str, int | None]]":
    """The verdict on the grid's last move, and the reply to it. Yields as `consult` does."""
    if grid.over:
        return "solved", None
    found = yield from questions.consult(
        owner, lambda engine: start_reply(engine, grid.moves, discs_left)
    )
    verdict = "right" if found.outcome == -1 else "wrong"
    return verdict, found.column


def start_reply(engine: "Engine", moves: bytes, discs_left: int) -> None:
    """Answer the player's move, which is the last of `moves` and has not ended the game.

    `engine.outcome` is then -1 if the player still wins with `discs_left` more, and `column` is
    the defence that lasts longest. It is 1 if the move was wrong, and `column` shows that.
    It is None if the nodes ran out, which no line of a puzzle brings about.
    """
    engine.start(moves, 7, 6, 0, (_defend(engine.work, discs_left),))


def _defend(work: "Work", discs: int) -> "Phase":
    search = work.search
    yield from load_position(work, 0)
    if work.done:
        if not discs:
            work.outcome = 1  # the player has no disc left to win with
        return
    too_slow = LOSS - (_CELLS - work.count - 2 * discs)  # the worst score that is no loss in time
    # Of the replies that show a move to be wrong, the one that looks best is the most convincing.
    yield search.ask(WORST, BEST, _LOOK_DEPTH, search.safe, _MAX_NODES)
    for columns in (1 << search.column, search.safe):
        if search.answered and not work.done:
            yield search.ask(WORST, too_slow, 2 * discs - 2, columns, _MAX_NODES)
            work.done = search.score >= too_slow
    if search.answered:
        work.settle(search.column, "search", 1 if work.done else -1)
    else:
        work.settle(work.column, "unproven", None)
    yield None
