"""Judging an attempt at a puzzle, for the panel and for the service alike."""

from firmware.ai import puzzles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from firmware.coach.questions import Coach
    from firmware.game.rules import Grid


def read(index: int) -> tuple[bytes, int]:
    """The moves, and the discs to win with. Raises ValueError if the file is damaged."""
    return puzzles.read("/firmware/ai/puzzles.bin", index)


def judge(
    coach: "Coach", owner: object, grid: "Grid", discs_left: int
) -> "Generator[int, None, tuple[str, int | None]]":
    """The verdict on the grid's last move, and the reply to it. Yields as `Coach.consult` does."""
    if grid.over:
        return "solved", None
    found = yield from coach.consult(
        owner, lambda engine: puzzles.start_reply(engine, grid.moves, discs_left)
    )
    return "right" if found.outcome == -1 else "wrong", found.column
