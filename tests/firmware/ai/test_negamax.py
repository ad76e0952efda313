import random

import pytest

from firmware.ai.engine import Engine
from firmware.game.variants import RULES


def reply(grid, level, seed=0):
    engine = Engine("no book", 4096)
    engine.start_reply(grid, level, seed)
    while not engine.step():
        pass
    assert engine.outcome is None and engine.column in grid.legal()
    return engine.column


def wins(grid):
    return [move for move in grid.legal() if grid.after(move).winner == grid.turn]


def is_safe(grid, move):
    after = grid.after(move)
    return after.winner != after.turn if after.over else not wins(after)


@pytest.mark.parametrize("name", ["three", "five", "pop_out"])
@pytest.mark.parametrize("level", ["medium", "hard"])
def test_no_win_in_one_is_missed_or_needlessly_allowed(name, level):
    dice, grid, taken, stopped = random.Random(2), RULES[name](7, 6), 0, 0
    while min(taken, stopped) < 8:
        safe = [move for move in grid.legal() if is_safe(grid, move)]
        if wins(grid):
            taken += 1
            assert reply(grid, level, taken) in wins(grid)
        elif 0 < len(safe) < len(grid.legal()) and stopped < 12:
            stopped += 1
            assert reply(grid, level, stopped) in safe
        grid = grid.after(dice.choice(grid.legal()))
        if grid.over:
            grid = RULES[name](7, 6)


def test_hard_sees_a_win_in_two_with_two_threats():
    grid = RULES["five"](7, 6, bytes((2, 2, 3, 3, 4, 4)))
    assert {reply(grid, "hard", seed) for seed in range(3)} <= {1, 5}


def test_a_seed_repeats_a_move_and_others_vary_it():
    moves = [reply(RULES["three"](7, 6), 25, seed) for seed in (*range(8), 0)]
    assert moves[0] == moves[-1] and len(set(moves)) > 2
