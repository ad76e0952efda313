"""Analyse a position, review a game, or pit a function against a level: see docs/analysis.md."""

from typing import Any

from connect4.arena.matches import match
from connect4.engine import solver
from connect4.engine.search import reply
from connect4.notation.position import Moves, Position

__all__ = ("Position", "analyse", "match", "reply", "review")


def analyse(
    moves: Moves, cols: int = 7, rows: int = 6, max_nodes: int | None = None
) -> dict[str, Any]:
    """The `result`, a `best` column, the `columns` with their `plies`, and a `line` to the end."""
    return solver.analyse(Position(moves, cols, rows), max_nodes)


def review(
    moves: Moves, cols: int = 7, rows: int = 6, max_nodes: int | None = None
) -> dict[str, Any]:
    """The `notes` on both players' mistakes in a game, finished or not."""
    return notes_of(solver.review(Position(moves, cols, rows), max_nodes))


def notes_of(review: Any) -> dict[str, Any]:
    return {"notes": [review.note(move) for move in sorted(review.teaching_order())]}
