"""Varied openings from which neither side can force a win."""

import random
from collections.abc import Iterator

from connect4.engine import scores
from connect4.engine.proof import opening_file
from connect4.engine.prover import OutOfNodes, borrowed
from connect4.notation.position import Position

_DISCS = 6
_FREE_CELLS = 24  # with no more than these, a draw is soon proven without a book
_NODES = 300_000
_TRIES = 300  # in a row, after which there are taken to be no more


def level_openings(cols: int, rows: int, chance: random.Random) -> Iterator[Position]:
    """Proven draws in which yellow has a choice. None repeats or mirrors an earlier one."""
    discs = _DISCS
    if not opening_file(cols, rows):
        discs = max(discs, (cols * rows - _FREE_CELLS + 1) // 2 * 2)
    seen: set[str] = set()
    tries = 0
    while tries < _TRIES:
        tries += 1
        position = Position("", cols, rows)
        while len(position.moves) < discs and not position.over:
            position = position.after(chance.choice(position.playable))
        if position.over or str(position.board) in seen:
            continue
        seen |= {str(position.board), str([row[::-1] for row in position.board])}
        if _is_level(position):
            tries = 0
            yield position


def _is_level(position: Position) -> bool:
    moves = bytes(position.moves)
    with borrowed(position.cols, position.rows, lambda nodes: None) as prover:
        prover.limit = _NODES
        _, _, safe = prover.sort_columns(moves)
        if safe.bit_count() < 2:
            return False
        score = scores.of_position(prover, moves)
        try:
            score.find_outcome()
        except OutOfNodes:
            return False
    return score.outcome == 0
