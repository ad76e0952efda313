"""The bitboards and the search, held against the plain rules."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from host_sim.runtime import load_pure
from tests.positions import SIZES, quiet_position, safe_columns, solve, true_score
from tools.book.referee import sign
from tools.native.engines import UNLIMITED
from tools.native.games import Grid, completing, open_columns

kernel = load_pure("firmware.ai.kernel")
has_four = kernel._has_four
searching = load_pure("firmware.ai.search")

CELLS = [(col, row) for col in range(7) for row in range(6)]
RUNS = [
    {(col + n * right, row + n * up) for n in range(4)}
    for col, row in CELLS
    for right, up in ((1, 0), (0, 1), (1, 1), (1, -1))
]
LINES = [run for run in RUNS if run <= set(CELLS)]


def words(cells):
    return [sum(1 << row // 2 * 8 + col for col, row in cells if row % 2 == h) for h in (0, 1)]


def column_set(columns):
    return sum(1 << col for col in columns)


def loaded(grid):
    search = searching.Search(4096)
    search.begin(grid.cols, grid.rows)
    search.rank_cells(0, 0)
    search.load(bytearray(grid.moves), len(grid.moves))
    return search


def test_every_line_is_a_four_and_none_wraps_round_an_edge():
    assert len(LINES) == 69
    for run in RUNS:
        wrapped = {(col % 7, row % 6) for col, row in run}
        assert has_four(*words(wrapped)) == (run in LINES)


@given(st.lists(st.booleans(), min_size=42, max_size=42))
def test_fours_and_threats_are_those_of_the_lines(taken):
    discs = {cell for cell, mine in zip(CELLS, taken, strict=True) if mine}
    assert has_four(*words(discs)) == any(line <= discs for line in LINES)
    threats = {
        cell
        for line in LINES
        for cell in line
        # A free cell has no disc above it.
        if line - {cell} <= discs and (cell[0], cell[1] + 1) not in line
    }
    found = [kernel.odd_threats(*words(discs)), kernel.even_threats(*words(discs))]
    assert found == words(threats)


@given(st.sampled_from(SIZES), st.lists(st.integers(0, 6), max_size=41))
def test_wins_blocks_and_safe_columns_are_those_of_the_rules(size, wishes):
    grid = Grid(*size)
    for col in wishes:
        if grid.has_room(col) and not grid.after(col).over:
            grid = grid.after(col)
    search = loaded(grid)
    assert search.room == column_set(open_columns(grid))
    assert search.wins == column_set(completing(grid, grid.turn))
    assert search.blocks == column_set(completing(grid, 3 - grid.turn))
    assert search.wins or search.safe == column_set(safe_columns(grid))


@pytest.mark.parametrize("size", SIZES, ids=str)
@settings(max_examples=20)
@given(seed=st.integers(0, 10**6), left=st.sampled_from([11, 10, 9, 8, 5, 2, 1]))
def test_the_score_to_the_end_is_that_of_plain_minimax(size, seed, left):
    grid = quiet_position(seed, size[0] * size[1] - left, *size)
    search = loaded(grid)
    search.ask(kernel.WORST, kernel.BEST, searching.TO_THE_END, search.safe, UNLIMITED)
    search.allowance = 10**6
    assert search.step()
    truth = true_score(grid)
    assert search.score == kernel.DRAW + sign(truth) * 64 + truth
    assert -true_score(grid.after(search.column)) == truth


@pytest.mark.parametrize(
    ("cols", "rows", "outcome"),
    [(4, 4, 0), (4, 5, 0), (4, 6, 0), (5, 4, 0), (5, 5, 0), (6, 4, -1)],
)
def test_small_boards_have_their_published_results(fast, cols, rows, outcome):
    assert solve(fast, Grid(cols, rows)) == outcome


def test_middle_games_have_the_referees_results(fast, referee):
    outcomes = set()
    for seed in range(300):
        grid = quiet_position(seed, 16 + seed % 14)
        assert solve(fast, grid) == referee.outcome(grid.moves)
        assert referee.outcome_of(grid.moves, fast.column) == fast.outcome
        outcomes.add(fast.outcome)
    assert outcomes == {1, 0, -1}


def test_a_question_needs_a_safe_column():
    search = loaded(Grid(7, 6, bytes([0, 6, 0, 6, 0])))
    with pytest.raises(ValueError, match="safe"):
        search.ask(kernel.WORST, kernel.BEST, 2, 0b10, 100)
