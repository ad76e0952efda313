"""The puzzles: reading one, and answering a move in it. docs/puzzles.md has the file's format."""

from binascii import crc32, hexlify

from micropython import const

from firmware.ai.phases import load_position
from firmware.ai.search import BEST, LOSS, WORST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.ai.engine import Engine
    from firmware.ai.phases import Phase
    from firmware.ai.work import Work

COUNT = const(320)

_HEADER_BYTES = const(5)
_RECORD_BYTES = const(24)
_SOUND = const(0x2144DF1C)  # the CRC-32 of any bytes that end in their own CRC-32
_LOOK_DEPTH = const(4)
_MAX_NODES = const(21_000)


def read(path: str, index: int) -> tuple[bytes, int]:
    """A puzzle's moves on the 7x6 board, and the discs that the side to move has to win with."""
    if not 0 <= index < COUNT:
        raise IndexError("there is no such puzzle")
    try:
        with open(path, "rb") as file:
            if file.read(_HEADER_BYTES) != b"C4PZ\x01":
                raise ValueError("the puzzle file is damaged, or of another version")
            file.seek(_HEADER_BYTES + index * _RECORD_BYTES)
            record = file.read(_RECORD_BYTES)
    except OSError as error:
        raise ValueError("the puzzle file cannot be read: " + str(error)) from None
    if crc32(record, index) != _SOUND:
        raise ValueError(f"the puzzle file is damaged at puzzle {index + 1}")
    return bytes([digit - 0x31 for digit in hexlify(record[1:-4]) if digit > 0x30]), record[0]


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
            work.outcome = 1
        return
    too_slow = LOSS - (42 - work.count - 2 * discs)  # the worst score that is no loss in time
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
