"""Finding exact scores by asking a prover "is it at least this?" until one score is left."""

import contextlib
from collections.abc import Callable

from connect4.engine.prover import DRAW, NO_LIMIT, WIN, OutOfNodes, Prover

_FIRST_SHARES = 64  # under a limit, each column first gets one such share of the nodes


class Score:
    """The scores that a move or a position may still have, from the worst up."""

    def __init__(self, left: int, reaches: Callable[[int], bool]) -> None:
        """`left` cells are free before the move."""
        losses = [256 - (WIN + left + 1 - plies) for plies in range(2, left + 1, 2)]
        wins = [WIN + left + 1 - plies for plies in range(1, left + 1, 2)]
        self.possible = [*losses, DRAW, *reversed(wins)]
        self._left = left
        self._reaches = reaches

    @property
    def outcome(self) -> int | None:
        """1, 0 or -1, if that much is known."""
        worst, best = _outcome(self.possible[0]), _outcome(self.possible[-1])
        return worst if worst == best else None

    @property
    def exact(self) -> int | None:
        return self.possible[0] if len(self.possible) == 1 else None

    @property
    def plies(self) -> int | None:
        if self.exact in (None, DRAW):
            return None
        return WIN + self._left + 1 - max(self.possible[0], 256 - self.possible[0])

    def keep(self, is_possible: Callable[[int], bool]) -> None:
        self.possible = list(filter(is_possible, self.possible))

    def keep_outcome(self, outcome: int) -> None:
        self.keep(lambda score: _outcome(score) == outcome)

    def find_outcome(self) -> None:
        for goal in (DRAW + 1, DRAW):
            if self.possible[0] < goal <= self.possible[-1]:
                self._ask(goal)

    def find_exact(self) -> None:
        """From the slowest end: wins with time to spare are soon found, so halving costs more."""
        self.find_outcome()
        while self.exact is None:
            self._ask(self.possible[1] if self.outcome == 1 else self.possible[-1])

    def _ask(self, goal: int) -> None:
        reached = self._reaches(goal)
        self.keep(lambda score: (score >= goal) == reached)


def of_position(prover: Prover, moves: bytes) -> Score:
    return Score(prover.cols * prover.rows - len(moves), lambda goal: prover.reaches(moves, goal))


def of_column(prover: Prover, moves: bytes, col: int) -> Score:
    def reaches(goal: int) -> bool:
        return prover.column_reaching(moves, goal, 1 << col) is not None

    return Score(prover.cols * prover.rows - len(moves), reaches)


def share_nodes(prover: Prover, limit: int, jobs: list[Callable[[], None]]) -> None:
    """Do the jobs that `limit` allows: the cheap ones first, and then the rest in equal shares."""
    for patient in (False, True) if limit < NO_LIMIT else (True,):
        unfinished = []
        for place, job in enumerate(jobs):
            shares = len(jobs) - place if patient else _FIRST_SHARES
            prover.limit = prover.nodes + (limit - prover.nodes) // shares
            try:
                job()
            except OutOfNodes:
                unfinished.append(job)
        jobs = unfinished
    prover.limit = limit


def best_line(prover: Prover, moves: bytes, first: int, score: int) -> list[int]:
    """A game to its end after the column `first`, which has `score`. Empty if nodes run out."""
    free_at_end = 0 if score == DRAW else max(score, 256 - score) - WIN - 1
    line = [first]
    with contextlib.suppress(OutOfNodes):
        while len(moves) + len(line) < prover.cols * prover.rows - free_at_end:
            score = 256 - score
            line.append(prover.column_keeping(moves + bytes(line), score))
        return line
    return []


def _outcome(score: int) -> int:
    return (score > DRAW) - (score < DRAW)
