"""The computer's move under any rules: a plain negamax over the positions that the rules make."""

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Protocol, Self

    from firmware.ai.phases import Phase, Work

    class Position(Protocol):
        SEARCHED: int
        cols: int
        rows: int
        moves: bytes
        over: bool
        winner: int
        changed: tuple[int, ...]

        @property
        def turn(self) -> int: ...
        @classmethod
        def is_solved(cls) -> bool: ...
        def legal(self) -> list[int]: ...
        def after(self, move: int) -> Self: ...


STRONGEST = "hard"
# Each level: how far it looks, in turn; how much it cares for the middle; and its noise.
_LEVELS = {
    "beginner": ((1,), 0, 8),
    "easy": ((2,), 0, 8),
    "medium": ((2,), 2, 6),
    "hard": ((2, 3, 4, 5, 6), 2, 2),
}
_BY_STRENGTH = ("beginner", "beginner", "easy", "medium", "hard")  # `auto`, for each 20
_STEP_NODES = const(2)
_WIN = const(1000)  # for each move that is left of the depth, so that a sooner win counts more
_BEYOND = const(100_000)


def choose(work: "Work", position: "Position", level: str | int) -> "Phase":
    """A level that has no place here plays as the strongest."""
    if isinstance(level, int):
        level = _BY_STRENGTH[min(level, 99) // 20]
    depths, weight, noise = _LEVELS.get(level, _LEVELS[STRONGEST])
    search = _Search(work, position, weight)
    moves = search.in_order(position)
    leanings = {move: work.dice.below(noise) for move in moves}
    for depth in depths:
        best, best_score = moves[0], -_BEYOND
        for move in moves:
            leaning = leanings[move]
            score = yield from search.score(position, [move], depth, best_score - leaning, _BEYOND)
            if search.is_spent():
                break
            if score + leaning > best_score:
                best, best_score = move, score + leaning
        # The best so far went first, so even a round that is cut short can only improve on it.
        moves.remove(best)
        moves.insert(0, best)
        # Only now, since the first round must overlook nothing. A long game's nodes cost more.
        search.limit = position.SEARCHED - len(position.moves) // 2
        if search.is_spent() or abs(best_score) > _WIN // 2:
            break
    work.settle(moves[0], "search", None)
    yield None


class _Search:
    def __init__(self, work: "Work", position: "Position", weight: int) -> None:
        self.limit = _BEYOND
        self._counter = work.search
        cols, rows = position.cols, position.rows
        self._across = across = [min(col, cols - 1 - col) * weight for col in range(cols)]
        self._down = [min(row, rows - 1 - row) * weight // 2 for row in range(rows)]
        self._columns = sorted(range(cols), key=lambda col: -across[col])

    def is_spent(self) -> bool:
        return self._counter.nodes > self.limit

    def in_order(self, position: "Position") -> list[int]:
        """Drops from the middle outwards, then any other moves."""
        legal, cols = position.legal(), position.cols
        drops = [col for col in self._columns if col in legal]
        return drops + [move for move in legal if move >= cols]

    def score(
        self, position: "Position", moves: list[int], depth: int, low: int, high: int
    ) -> "Generator[None, None, int]":
        """What the best of the moves is worth to the mover, or `low` if that is more.

        Short of the game's end, a disc is worth more the nearer it lies to the middle.
        """
        counter, cols = self._counter, position.cols
        for move in moves:
            counter.nodes += 1
            if counter.nodes % _STEP_NODES == 0:
                yield None
            after = position.after(move)
            cell = after.changed[0]
            worth = self._across[cell % cols] + self._down[cell // cols]
            if move >= cols:  # it gives that disc up
                worth = -worth
            if after.winner:
                worth = _WIN * depth if after.winner == position.turn else -_WIN * depth
            elif after.over:
                worth = 0
            elif depth > 1:
                replies = self.in_order(after)
                worth -= yield from self.score(after, replies, depth - 1, worth - high, worth - low)
            if worth > low:
                low = worth
            if low >= high or counter.nodes > self.limit:
                break
        return low
