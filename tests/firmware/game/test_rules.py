import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware.game.rules import Grid
from tests.player import table


def played(moves, cols=7, rows=6):
    grid = Grid(cols, rows)
    for digit in moves:
        grid.drop(int(digit) - 1)
    return grid


@pytest.mark.parametrize("game", table("games.tsv"), ids=lambda game: game["case"])
def test_reference_games(game):
    stepped = played(game["moves"])
    for grid in (stepped, Grid(7, 6, stepped.moves)):
        result = ("draw" if grid.over else "open", "yellow", "red")[grid.winner]
        assert result == game["result"]
        assert [f"{at // 7},{at % 7}" for at in grid.winning] == game["winning cells"].split()


def position_counts(cols, rows, depth):
    layer = [Grid(cols, rows)]
    for _ in range(depth + 1):
        yield len(layer)
        following = {}
        for grid in layer:
            for col in range(cols):
                if not grid.over and grid.has_room(col):
                    child = grid.after(col)
                    following[bytes(child.cells)] = child
        layer = list(following.values())


def test_positions_after_each_move_on_7x6():
    counts = position_counts(7, 6, 8)
    assert [next(counts) for _ in range(9)] == [1, 7, 49, 238, 1120, 4263, 16422, 54859, 184275]


def test_all_positions_of_4x4():
    assert sum(position_counts(4, 4, 16)) == 161_029


@given(st.integers(4, 12), st.integers(4, 12), st.integers())
def test_winning_cells_are_those_of_every_window_of_four(cols, rows, seed):
    dice = random.Random(seed)
    grid = Grid(cols, rows)
    while not grid.over:
        grid.drop(dice.choice([col for col in range(cols) if grid.has_room(col)]))
    expected = set()
    for row in range(rows):
        for col in range(cols):
            for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
                if row + 3 * down < rows and 0 <= col + 3 * right < cols:
                    window = [(row + n * down) * cols + col + n * right for n in range(4)]
                    if {grid.cells[at] for at in window} in ({1}, {2}):
                        expected.update(window)
    assert grid.winning == sorted(expected)


@pytest.mark.parametrize(
    ("moves", "cause"),
    [("1111111", "full"), ("8", "no such"), ("0", "no such"), ("12121212", "over")],
)
def test_an_illegal_move_names_its_cause(moves, cause):
    with pytest.raises(ValueError, match=cause):
        played(moves)
