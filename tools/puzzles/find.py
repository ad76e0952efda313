"""Finding puzzles in seeded games, with the firmware's own search."""

import itertools
import random
from collections import Counter
from collections.abc import Iterator
from typing import Any

from connect4.puzzles import Puzzle
from tools.native.engines import run
from tools.native.games import Computer, Grid, completing, play
from tools.native.people import person
from tools.puzzles.lines import answers, every_line

# How many puzzles allow each number of discs.
WANTED = {1: 30, 2: 60, 3: 70, 4: 70, 5: 50, 6: 40}

_PLAYERS = ("careless", "careful", "easy", "medium")
_MOST_MOVES = 30  # a fuller board is hard to read, and leaves few moves to choose from
_LEAST_CHOICE = 4
_REPLY_NODES = 15_000  # well within what the firmware allows itself
_PROOF_NODES = 100_000


def find(engine: Any, wanted: dict[int, int] = WANTED) -> list[Puzzle]:
    """Easiest first. A game gives one at most, since two from the same game are much alike."""
    missing = Counter(wanted)
    found: dict[bytes, Puzzle] = {}
    games = _won_games(engine)
    while missing.total():
        for moves, discs in reversed(list(_wins_before_the_end(engine, next(games)))):
            key = shape(moves)
            if missing[discs] and key not in found and _is_good(engine, moves, discs):
                found[key] = moves, discs
                missing[discs] -= 1
                break
    return sorted(found.values(), key=lambda puzzle: (puzzle[1], _hardness(engine, *puzzle)))


def shape(moves: bytes) -> bytes:
    """The same for a position and its mirror image, in whatever order the moves came."""
    return min(bytes(Grid(7, 6, each).cells) for each in (moves, bytes(6 - c for c in moves)))


def _won_games(engine: Any) -> Iterator[bytes]:
    for seed in itertools.count():
        chance = random.Random(seed)
        first, second = (
            Computer(engine, name, 2 * seed + side)
            if name in ("easy", "medium")
            else person(name, engine, chance)
            for side, name in enumerate(chance.choices(_PLAYERS, k=2))
        )
        grid = play(first, second)
        if grid.winner:
            yield grid.moves


def _wins_before_the_end(engine: Any, game: bytes) -> Iterator[Puzzle]:
    """The winner's turns from the last one back, with the fewest discs that win from each."""
    for count in range(len(game) - 1, -1, -2):
        if count > _MOST_MOVES:
            continue
        for discs in WANTED:
            verdicts = [answer.right for answer in answers(engine, game[:count], discs)]
            if None in verdicts:
                return
            if any(verdicts):
                yield game[:count], discs
                break
        else:
            return


def _is_good(engine: Any, moves: bytes, discs: int) -> bool:
    """There is a real choice, one move wins, and the Pico can answer every try quickly."""
    grid = Grid(7, 6, moves)
    tries = list(answers(engine, moves, discs))
    wrong = [answer.moves for answer in tries if not answer.right]
    if len(wrong) != len(tries) - 1 or completing(grid, 3 - grid.turn):
        return False
    sensible = [move for move in wrong if not completing(Grid(7, 6, move), 3 - grid.turn)]
    return (
        len(sensible) + 1 >= _LEAST_CHOICE
        and not any(_may_win_later(engine, move) for move in sensible)
        and all(answer.effort.nodes <= _REPLY_NODES for answer in every_line(engine, moves, discs))
    )


def _may_win_later(engine: Any, moves: bytes) -> bool:
    """A move that is called wrong and still wins, only more slowly, would feel unfair."""
    engine.start_solve(moves, 7, 6, _PROOF_NODES, False)
    run(engine)
    return engine.outcome not in (0, 1)


def _hardness(engine: Any, moves: bytes, discs: int) -> int:
    """A guess: a point a disc on the board, and more for what people are slow to see."""
    points = len(moves)
    while True:
        answer = next(answer for answer in answers(engine, moves, discs) if answer.right)
        grid = Grid(7, 6, answer.moves)
        if answer.reply is None:
            apart = grid.winning[1] - grid.winning[0]
            return points + {7: 0, 1: 6}.get(apart, 12)  # upright, level or slanting
        if not completing(grid, 3 - grid.turn):
            points += 12  # a move that threatens nothing yet
        moves, discs = answer.moves + bytes([answer.reply]), discs - 1
