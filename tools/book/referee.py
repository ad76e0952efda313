"""The true value of a 7x6 position, from bitbully: a solver that shares nothing with ours."""

from typing import Any

# Up to this many discs, bitbully answers from its own database, at once.
INSTANT_DISCS = 12


def sign(score: int) -> int:
    return (score > 0) - (score < 0)


class Referee:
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


def _board(moves: bytes) -> Any:
    import bitbully

    return bitbully.Board.from_moves(list(moves))
