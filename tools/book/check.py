"""Holding the book's entries against the referee."""

from collections.abc import Mapping

from tools.book.file import Reply, moves_of
from tools.book.referee import Referee


def wrong_entries(replies: Mapping[bytes, Reply]) -> list[str]:
    """A line for each entry whose outcome is not the position's, or whose move gives it up."""
    referee = Referee()
    wrong = []
    for key, (column, outcome) in replies.items():
        moves = moves_of(key)
        if column > 6 or moves.count(column) == 6:
            right = False
        elif outcome == 1:  # a winning move proves the position won
            right = referee.outcome_of(moves, column) == 1
        elif outcome == -1:  # and in a lost position every move loses
            right = referee.outcome(moves) == -1
        else:
            right = referee.outcome(moves) == referee.outcome_of(moves, column) == outcome
        if not right:
            game = "".join(str(col + 1) for col in moves)
            wrong.append(f"After '{game}', column {column + 1} with outcome {outcome} is wrong.")
    return wrong
