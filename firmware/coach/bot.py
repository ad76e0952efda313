"""One move of the level `bot`: runs `play(position)` of the owner's /bot.py, and drops it again."""

import io
import sys

from firmware.coach.meanwhile import Meanwhile
from firmware.game.position import Position, checked_move
from firmware.game.record import BOT_PATH
from firmware.game.rules import Grid
from firmware.hardware.chip import IN_BOT, RUNNING
from firmware.storage import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firmware.ai.engine import Engine
    from firmware.ai.phases import Phase, Work
    from firmware.coach.meanwhile import Needs

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def start_move(
    engine: "Engine", moves: bytes, cols: int, rows: int, seed: int, needs: "Needs"
) -> None:
    """Set the engine to answer with the bot's move or, if there is none, with `medium`'s."""
    meanwhile, grid, column, fault = Meanwhile(needs), Grid(cols, rows, moves), 0, None
    names: dict[str, Any] = {"__name__": "bot", "print": meanwhile.print}
    modules = list(sys.modules)
    try:
        _load(names, meanwhile)
        # Called from here, since each call in between is one less for the bot.
        column = _checked_answer(grid, names["play"](Position(grid, meanwhile.attend)))
        meanwhile.attend(0)
    except (Exception, SystemExit) as error:
        fault = error
    # Not in a `finally`: the simulator's reset is an exception, and must find the note.
    meanwhile.watchdog.note(RUNNING)
    meanwhile.watchdog.feed()
    names.clear()
    for name in list(sys.modules):
        if name not in modules:
            del sys.modules[name]
    meanwhile.knob.arm()  # MicroPython ends an interrupt that has found no room on the stack
    meanwhile.flush()
    if fault is None:
        engine.start(moves, cols, rows, seed, (_answer(engine.work, column, meanwhile.nodes),))
    else:
        meanwhile.log.error(f"the bot failed, so medium makes this move\n{_in_words(fault)}")
        meanwhile.error()
        engine.start_move(moves, cols, rows, "medium", seed)


def _load(names: "dict[str, Any]", meanwhile: Meanwhile) -> None:
    watchdog = meanwhile.watchdog
    if watchdog.cause == IN_BOT:  # or a game that waits for it would hang at each start
        watchdog.cause = 0
        raise RuntimeError("its last move hung the board")
    if not files.exists(BOT_PATH):
        raise OSError("there is no /bot.py")
    meanwhile.show()
    watchdog.note(IN_BOT)
    watchdog.feed()
    has_mark = files.start_of(BOT_PATH, 3) == _BYTE_ORDER_MARK
    meanwhile.show()
    if has_mark:  # which MicroPython would take for a name
        exec(compile(files.start_of(BOT_PATH, 1 << 20)[3:], BOT_PATH, "exec"), names)
    else:  # this needs no gap for the whole text
        execfile(BOT_PATH, names)  # noqa: F821  # pyright: ignore[reportUndefinedVariable]
    if "play" not in names:
        raise NameError("/bot.py has no function play(position)")


def _checked_answer(grid: Grid, answer: object) -> int:
    try:
        return checked_move(grid, answer)
    except ValueError:
        pass
    playable = Position(grid).playable
    raise ValueError(f"play in /bot.py returned {repr(answer)[:40]}, not one of {playable}")


def _answer(work: "Work", column: int, positions: int) -> "Phase":
    work.search.nodes = positions
    work.settle(column, BOT_PATH, None)
    yield None


def _in_words(error: BaseException) -> str:
    """The traceback, without the firmware's own lines."""
    trace = io.StringIO()
    sys.print_exception(error, trace)  # pyright: ignore[reportArgumentType]
    lines = trace.getvalue().split("\n")[1:]  # pyright: ignore[reportAttributeAccessIssue]
    return "\n".join([line for line in lines if not _is_firmware(line)])


def _is_firmware(line: str) -> bool:
    return line.startswith('  File "firmware/') or line.startswith('  File "/firmware/')
