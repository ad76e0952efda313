"""The computer's move under any rules: a plain negamax over the positions that the rules make."""

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Protocol, Self

    from firmware.ai.phases import Phase, Work

    class Position(Protocol):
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
_MAX_NODES = const(600)  # within a second on a Pico; two moves ahead always take fewer
_STEP_NODES = const(3)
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
            score = yield from search.score(position, move, depth, best_score - leaning, _BEYOND)
            if search.is_spent():
                break
            if score + leaning > best_score:
                best, best_score = move, score + leaning
        # The best so far went first, so even a round that is cut short can only improve on it.
        moves.remove(best)
        moves.insert(0, best)
        if search.is_spent() or abs(best_score) > _WIN // 2:
            break
    work.settle(moves[0], "search", None)
    yield None


class _Search:
    def __init__(self, work: "Work", position: "Position", weight: int) -> None:
        self._counter = work.search
        cols, rows = position.cols, position.rows
        self._across = across = [min(col, cols - 1 - col) * weight for col in range(cols)]
        self._down = [min(row, rows - 1 - row) * weight // 2 for row in range(rows)]
        self._columns = sorted(range(cols), key=lambda col: -across[col])

    def is_spent(self) -> bool:
        return self._counter.nodes > _MAX_NODES

    def in_order(self, position: "Position") -> list[int]:
        """Drops from the middle outwards, then any other moves."""
        legal, cols = position.legal(), position.cols
        drops = [col for col in self._columns if col in legal]
        return drops + [move for move in legal if move >= cols]

    def score(
        self, position: "Position", move: int, depth: int, low: int, high: int
    ) -> "Generator[None, None, int]":
        """What a move is worth to its maker. Outside `low` to `high`, that is only a bound.

        Short of the game's end, a disc is worth more the nearer it lies to the middle.
        """
        self._counter.nodes += 1
        if self._counter.nodes % _STEP_NODES == 0:
            yield None
        following, cols = position.after(move), position.cols
        if following.over:
            if not following.winner:
                return 0
            return _WIN * depth if following.winner == position.turn else -_WIN * depth
        cell = following.changed[0]
        gain = self._across[cell % cols] + self._down[cell // cols]
        if move >= cols:  # it gives that disc up
            gain = -gain
        if depth == 1:
            return gain
        best = gain - high
        for reply in self.in_order(following):
            worth = yield from self.score(following, reply, depth - 1, best, gain - low)
            best = max(best, worth)
            if best >= gain - low or self.is_spent():
                break
        return gain - best
