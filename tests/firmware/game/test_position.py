import random

import pytest

from firmware.game.position import Position
from firmware.game.rules import Grid


def test_the_time_counts_down_to_0_also_on_later_positions():
    readings = iter((900, 400, -5))
    start = Position(Grid(7, 6)).timed(lambda: next(readings))
    later = start.after(3).after(3)
    assert [start.time_left_ms, later.time_left_ms, later.time_left_ms] == [900, 400, 0]
    assert (str(start), str(later)) == ("", "44")


@pytest.mark.parametrize("size", [(7, 6), (4, 4), (5, 6), (7, 4)])
def test_it_agrees_with_the_rules_in_random_games(size):
    dice, winners = random.Random(1), set()
    for _ in range(150):
        grid, position = Grid(*size), Position(Grid(*size))
        while not grid.over:
            assert (position.playable, position.turn) == (grid.legal(), grid.turn)
            column = dice.choice(grid.legal())
            grid, position = grid.after(column), position.after(column)
            assert (position.winner, position.over) == (grid.winner, grid.over)
        assert sum(position.board, []) == list(grid.cells) == sum(Position(grid).board, [])
        assert (position.moves, position.playable) == (list(grid.moves), [])
        winners.add(grid.winner)
    assert winners >= ({0, 1, 2} if size == (4, 4) else {1, 2})
