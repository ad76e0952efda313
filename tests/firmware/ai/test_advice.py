"""Hints and analyses."""

import pytest

from tests.positions import SIZES, analyse, game, hint, quiet_position, solve, true_score
from tools.bench import coach
from tools.book.referee import sign
from tools.native.games import Grid


def true_columns(referee, grid):
    return [referee.outcome_of(grid.moves, col) if grid.has_room(col) else 2 for col in range(7)]


def test_the_empty_board_has_its_published_results(engine):
    assert analyse(engine, Grid(7, 6), 0) == [-1, -1, 0, 1, 0, -1, -1]
    assert (engine.column, engine.source, engine.outcome) == (3, "book", 1)


@pytest.mark.parametrize("moves", ["21", "33", "7365", "444444", "121212", "44556", "776655321"])
def test_up_to_nine_discs_every_column_is_known_without_a_search(fast, referee, moves):
    grid = Grid(7, 6, game(moves))
    columns = analyse(fast, grid, 0)
    assert columns == true_columns(referee, grid)
    assert fast.outcome == columns[fast.column] == referee.outcome(grid.moves)
    assert fast.nodes == 0


def test_at_ten_discs_the_result_is_known_even_where_the_move_is_not(fast, referee):
    sources = set()
    for seed in range(20):
        grid = quiet_position(seed, 10)
        assert solve(fast, grid, 500, use_book=True) == referee.outcome(grid.moves)
        if fast.source != "unproven":
            assert referee.outcome_of(grid.moves, fast.column) == fast.outcome
        sources.add(fast.source)
    assert sources == {"book", "search", "unproven"}


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_an_analysis_of_the_end_is_that_of_plain_minimax(fast, size):
    for seed, left in enumerate((7, 6, 3, 2, 1)):
        grid = quiet_position(seed, size[0] * size[1] - left - 1, *size)
        # Any move, so that some of the positions have a win on the spot.
        grid = grid.after(next(col for col in range(size[0]) if grid.has_room(col)))
        assert analyse(fast, grid) == [
            -sign(true_score(grid.after(col))) if grid.has_room(col) else 2
            for col in range(size[0])
        ]
        assert fast.outcome == fast.columns[fast.column] == sign(true_score(grid))


def test_an_analysis_stops_at_its_limit_and_claims_only_what_is_true(fast, referee):
    seen = set()
    for seed in range(30):
        grid = quiet_position(seed, 10 + seed % 2)
        columns = analyse(fast, grid, 5000)
        assert fast.nodes <= 5000
        for found, truth in zip(columns, true_columns(referee, grid), strict=True):
            assert found in (None, truth)
        assert fast.outcome in (None, referee.outcome(grid.moves))
        assert fast.source == "unproven" or columns[fast.column] == fast.outcome
        seen |= set(columns)
    assert seen >= {1, -1, None}


def test_after_21_the_hint_wins(engine):
    assert hint(engine, Grid(7, 6, game("21"))) + 1 in (2, 5)
    assert engine.outcome == 1


def test_a_hint_claims_only_what_is_true(fast, referee):
    outcomes = set()
    for seed in range(80):
        grid = quiet_position(seed, seed % 20)
        column = hint(fast, grid, 3000)
        assert grid.has_room(column)
        assert (fast.source == "unproven") == (fast.outcome is None)
        if fast.outcome is not None:
            assert referee.outcome(grid.moves) == fast.outcome
            assert referee.outcome_of(grid.moves, column) == fast.outcome
        outcomes.add(fast.outcome)
    assert outcomes == {1, 0, -1, None}


def test_a_hint_has_a_guess_long_before_its_proof(fast):
    found = [coach.hint(fast, quiet_position(seed, 11).moves) for seed in range(12)]
    assert max(each.guess_ms for each in found) < 200
    assert any(1000 < each.proof_ms < float("inf") for each in found)
