"""Finding exact scores by asking a prover about a range of them, until one is left."""

import contextlib
from collections.abc import Callable
from functools import partial

from connect4.engine.prover import NO_LIMIT, OutOfNodes, Prover, win_leaving

_FIRST_SHARES = 64  # under a limit, each column first gets one such share of the nodes


class Score:
    """A move's or a position's score, which is known to lie from `low` to `high`."""

    def __init__(self, left: int, between: Callable[[int, int], int], is_free: bool) -> None:
        """`left` cells are free before the move. `between` is as `Prover.score`."""
        self.low, self.high = -win_leaving(left - 2), win_leaving(left - 1)
        self._left, self._between, self._is_free = left, between, is_free

    @property
    def outcome(self) -> int | None:
        """1, 0 or -1, if that much is known."""
        if self.low == self.high == 0:
            return 0
        return 1 if self.low > 0 else -1 if self.high < 0 else None

    @property
    def exact(self) -> int | None:
        return self.low if self.low == self.high else None

    @property
    def plies(self) -> int | None:
        if not self.exact:
            return None
        if self.low > 0:
            return 1 + 2 * (win_leaving(self._left - 1) - self.low)
        return 2 + 2 * (win_leaving(self._left - 2) + self.low)

    def keep(self, low: int, high: int) -> None:
        self.low, self.high = max(low, self.low), min(high, self.high)

    def keep_outcome(self, outcome: int) -> None:
        self.keep(outcome if outcome >= 0 else self.low, outcome if outcome <= 0 else self.high)

    def find_outcome(self) -> None:
        for goal in (1, 0):
            if self.low < goal <= self.high:
                self._ask(goal)

    def find_exact(self) -> None:
        """From the slowest end: wins with time to spare are soon found, so halving costs more."""
        if self._is_free:  # no limit can cut it short, so one call will do
            self.low = self.high = self._between(self.low, self.high)
            return
        self.find_outcome()
        while self.low < self.high:
            self._ask(self.low + 1 if self.low > 0 else self.high)

    def _ask(self, goal: int) -> None:
        if self._between(goal - 1, goal) == goal:
            self.low = goal
        else:
            self.high = goal - 1


def of_position(prover: Prover, moves: bytes) -> Score:
    left = prover.cols * prover.rows - len(moves)
    return Score(left, partial(prover.score, moves), prover.looks_up(len(moves)))


def of_column(prover: Prover, moves: bytes, col: int) -> Score:
    left = prover.cols * prover.rows - len(moves)
    return Score(left, partial(prover.column_score, moves, col), prover.looks_up(len(moves) + 1))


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


def best_line(prover: Prover, moves: bytes, first: int, score: Score) -> list[int]:
    """A game to its end after the column `first`, whose score is exact. Empty if nodes run out."""
    line, goal = [first], score.low
    with contextlib.suppress(OutOfNodes):
        while len(line) < (score.plies or prover.cols * prover.rows - len(moves)):
            goal = -goal
            line.append(prover.column_keeping(moves + bytes(line), goal))
        return line
    return []
