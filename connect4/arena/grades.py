"""A player's moves, held against the exact solver."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterable
from threading import Event
from typing import Any, NamedTuple

from connect4.arena.matches import Game
from connect4.engine import cores, scores, solver
from connect4.engine.prover import NO_LIMIT, OutOfNodes, borrowed, limit_for, win_leaving
from connect4.engine.search import RESULTS
from connect4.notation.position import Position

_WORST = 3
_SOON_PLIES = 8
_NODES = 1_000_000  # by default, where no book bounds the work

Moves = Counter[bytes]  # how often each was made; a move is the game up to and with it


class _Mistake(NamedTuple):
    move: bytes
    times: int
    had: int
    left: int
    depth: int | None  # in plies, of the win that it missed or the loss that it allowed, if soon


def moves_of(games: Iterable[tuple[Game, int]]) -> Moves:
    """What the given side of each game chose for itself."""
    return Counter(
        bytes(game.end.moves[: discs + 1])
        for game, side in games
        for discs in range(len(game.start.moves), len(game.end.moves))
        if game.side_at(discs) == side
    )


class Grader:
    def __init__(self, size: tuple[int, int], max_nodes: int | None) -> None:
        limit = limit_for(Position("", *size), max_nodes)
        self._size = size
        self._limit = limit if max_nodes or limit == NO_LIMIT else _NODES
        self._outcomes: dict[bytes, int | None] = {}  # for the side to move

    def solve(self, moves: Iterable[bytes], jobs: int, show: Callable[[int, int], object]) -> None:
        """Find the result before and after each move. `show` is told how many of all are done."""
        solver.prepare()
        positions = sorted({each for move in moves for each in (move[:-1], move)})
        with cores.workers(jobs) as (pool, stop):
            futures = [pool.submit(self._outcome, each, stop) for each in positions]
            for each, future in zip(positions, futures, strict=True):
                self._outcomes[each] = cores.result(future)
                show(len(self._outcomes), len(positions))

    def grade(self, moves: Moves) -> dict[str, Any]:
        """Of moves that were solved. docs/arena.md has the fields."""
        found: dict[str, Any] = {"moves": moves.total(), "unknown": 0, "lost": 0, "mistakes": 0}
        mistakes = []
        for move, times in moves.items():
            before, for_other = self._outcomes[move[:-1]], self._outcomes[move]
            if before == -1:
                found["lost"] += times
            elif before is None or for_other is None:
                found["unknown"] += times
            elif -for_other < before:
                found["mistakes"] += times
                mistakes.append(_Mistake(move, times, before, -for_other, self._depth(move)))
        found["worst"] = [self._explain(each) for each in _most_instructive(mistakes)]
        return found

    def _depth(self, move: bytes) -> int | None:
        cols, rows = self._size
        free = cols * rows - len(move) + 1
        with borrowed(cols, rows, lambda nodes: None) as prover:
            for plies in range(1, min(_SOON_PLIES, free) + 1):
                winner_to_move = move[:-1] if plies % 2 else move
                if prover.reaches(winner_to_move, win_leaving(free - plies)):
                    return plies
        return None

    def _outcome(self, moves: bytes, stop: Event) -> int | None:
        position = Position(moves, *self._size)
        if position.over:
            return -1 if position.winner else 0
        with borrowed(*self._size, cores.watch(stop)) as prover:
            prover.limit = self._limit
            score = scores.of_position(prover, moves)
            with contextlib.suppress(OutOfNodes):
                score.find_outcome()
        return score.outcome

    def _explain(self, mistake: _Mistake) -> dict[str, Any]:
        position = Position(mistake.move[:-1], *self._size)
        hint = solver.hint(position, min(NO_LIMIT, 10 * self._limit))
        return {
            "position": str(position),
            "played": mistake.move[-1],
            "times": mistake.times,
            "had": RESULTS[mistake.had],
            "left": RESULTS[mistake.left],
            "better": hint["column"] if hint["proven"] else None,
            "plies": hint["plies"],
            "depth": mistake.depth,
        }


def _most_instructive(mistakes: list[_Mistake]) -> list[_Mistake]:
    """The plainest to see. Of those that nobody could see, the nearest to a full board."""
    plain = [each for each in mistakes if each.depth]
    plain.sort(key=lambda each: (each.depth, each.left - each.had, -each.times, -len(each.move)))
    hidden = [each for each in mistakes if not each.depth]
    hidden.sort(key=lambda each: -len(each.move))
    fresh, repeats = [], []
    for mistake in plain:
        is_repeat = any(_is_same_oversight(mistake, other) for other in fresh[:_WORST])
        (repeats if is_repeat else fresh).append(mistake)
    return (fresh + repeats + hidden)[:_WORST]


def _is_same_oversight(one: _Mistake, other: _Mistake) -> bool:
    """As when a threat is overlooked move after move of one game."""
    shared = min(len(one.move), len(other.move)) - 1
    return one.depth == other.depth and one.move[:shared] == other.move[:shared]
