"""Every move that a player can try in a puzzle, with the firmware's answer."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from host_sim.runtime import load_pure
from tools.native.engines import Effort, run
from tools.native.games import Grid, open_columns

_puzzles = load_pure("firmware.coach.puzzles")


class Answer(NamedTuple):
    moves: bytes  # ending in the move that was tried
    discs_left: int
    right: bool | None  # None if the nodes ran out
    reply: int | None  # None if the move made four
    effort: Effort


def answers(engine: Any, moves: bytes, discs: int) -> Iterator[Answer]:
    """For each column with room, when the player has `discs` to win with."""
    for col in open_columns(Grid(7, 6, moves)):
        tried = moves + bytes([col])
        if Grid(7, 6, tried).winner:
            yield Answer(tried, discs - 1, True, None, Effort(0, 0))
            continue
        _puzzles.start_reply(engine, tried, discs - 1)
        effort = run(engine)
        right = None if engine.outcome is None else engine.outcome < 0
        yield Answer(tried, discs - 1, right, engine.column, effort)


def every_line(engine: Any, moves: bytes, discs: int) -> Iterator[Answer]:
    """The same, and then on from the reply to each right move."""
    for answer in answers(engine, moves, discs):
        yield answer
        if answer.right and answer.reply is not None:
            yield from every_line(engine, answer.moves + bytes([answer.reply]), discs - 1)
