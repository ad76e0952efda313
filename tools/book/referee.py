"""The true value of a position, from solvers that share no code with the book's."""

import ctypes
from pathlib import Path
from typing import Any

from connect4.engine import scores
from connect4.engine.prover import Prover
from host_sim.runtime import load_pure
from tools.native.compiler import library

_Grid = load_pure("firmware.game.rules").Grid


def sign(score: int) -> int:
    return (score > 0) - (score < 0)


class Referee:
    """bitbully, for 7x6."""

    cols, rows = 7, 6

    def __init__(self) -> None:
        import bitbully  # only here, since it cannot be installed everywhere

        self._solver = bitbully.BitBully("12-ply-dist")
        self._outcomes: dict[int, int] = {}

    def outcome(self, moves: bytes) -> int:
        """1, 0 or -1 for the side to move, also if the game is over."""
        board = _board(moves)
        if board.has_win():
            return -1
        if board.is_full():
            return 0
        if board.can_win_next():
            return 1
        if board.uid() not in self._outcomes:
            # A window from -1 to 1 finds the result without the number of moves.
            self._outcomes[board.uid()] = sign(self._solver.negamax(board, -1, 1))
        return self._outcomes[board.uid()]

    def outcome_of(self, moves: bytes, column: int) -> int:
        """The result of a move, for the side that makes it."""
        return -self.outcome(moves + bytes([column]))

    def scores(self, moves: bytes) -> dict[int, int]:
        """For each column with room, a score that is higher for a quicker win or a slower loss."""
        return self._solver.score_all_moves(_board(moves))


class SmallReferee:
    """referee.c, for the sizes that bitbully does not play."""

    def __init__(self, cols: int, rows: int, slot_bits: int = 24) -> None:
        self.cols, self.rows = cols, rows
        options = (f"-DCOLS={cols}", f"-DROWS={rows}", f"-DSLOT_BITS={slot_bits}")
        self._solve = library(Path(__file__).with_name("referee.c"), *options).solve
        self._task = (ctypes.c_uint64 * (3 + (1 << slot_bits)))()

    def outcome(self, moves: bytes) -> int:
        grid = _Grid(self.cols, self.rows, moves)
        if grid.over:
            return -1 if grid.winner else 0
        self._task[:3] = (*_bitboards(moves), self.cols * self.rows - len(moves))
        return self._solve(self._task)

    def outcome_of(self, moves: bytes, column: int) -> int:
        return -self.outcome(moves + bytes([column]))


class KernelReferee:
    """The desktop's search, for a size whose results would take the plain solver hours.

    It shares no code with the book's solver, but both rest on the follow-up rule.
    """

    def __init__(self, cols: int, rows: int, slot_bits: int = 26) -> None:
        self._prover = Prover(slot_bits)
        self._prover.begin(cols, rows, lambda nodes: None)

    def outcome(self, moves: bytes) -> int:
        grid = _Grid(self._prover.cols, self._prover.rows, moves)
        if grid.over:
            return -1 if grid.winner else 0
        score = scores.of_position(self._prover, moves)
        score.find_outcome()
        return sign(score.low)


Judge = Referee | SmallReferee


def referee_for(cols: int, rows: int) -> Judge:
    return Referee() if (cols, rows) == (7, 6) else SmallReferee(cols, rows)


def _bitboards(moves: bytes) -> tuple[int, int]:
    """The discs of the side to move, and all the discs, as referee.c has them."""
    mine = taken = 0
    for col in moves:
        mine ^= taken
        taken |= taken + (1 << 7 * col)
    return mine, taken


def _board(moves: bytes) -> Any:
    import bitbully

    return bitbully.Board.from_moves(list(moves))
