import random

import pytest

from host_sim.runtime import load_pure
from tests.ai.positions import after, game, hint, move, quiet_position, solve, true_score
from tools.bench.perfect import SKILLS, faults, opponent
from tools.book.referee import sign
from tools.native.games import Computer, Grid, match, play, win_or_block

plans = load_pure("firmware.ai.plans")


@pytest.mark.parametrize("skill", SKILLS)
def test_it_never_gives_up_a_result(fast, referee, skill):
    computer = Computer(fast, "perfect", 5)
    other = opponent(referee, skill, random.Random(5))
    for _ in range(3):
        assert play(computer, other).winner == 1
        play(other, computer)
    assert faults(referee, computer.replies) == []
    assert {reply.source for reply in computer.replies} <= {"book", "search", "forced"}


def test_the_referee_would_notice_a_result_given_up(fast, referee):
    computer = Computer(fast, "easy", 5)
    match(computer, win_or_block(random.Random(5)), 2)
    assert faults(referee, computer.replies)


def test_the_book_keeps_its_own_games_quick(fast):
    """This fails if the search has changed and `make book` has not been run."""
    computer = Computer(fast, "perfect", 5)
    match(computer, Computer(fast, "medium", 5), 400)
    assert max(reply.effort.nodes for reply in computer.replies) < plans.SECOND_NODES


def test_once_out_of_the_book_its_games_vary(fast):
    def moves(seed):
        return play(Computer(fast, "perfect", 1), Computer(fast, "perfect", seed)).moves

    assert len({moves(seed) for seed in range(10)}) > 1


def test_off_its_own_lines_it_stops_at_the_cap_and_says_so(fast):
    move(fast, Grid(7, 6, game("17")), "perfect")
    assert (fast.source, fast.outcome) == ("unproven", None)
    assert plans.CAP_NODES < fast.nodes < plans.CAP_NODES + 10_000


@pytest.mark.parametrize("size", [(4, 4), (4, 5), (4, 6), (5, 4)], ids=str)
def test_it_is_exact_on_the_smallest_boards(fast, size):
    computer = Computer(fast, "perfect", 5)
    assert match(computer, win_or_block(random.Random(5)), 10, *size) >= 0.5
    for reply in computer.replies:
        grid = Grid(*size, reply.moves)
        assert reply.source != "unproven"
        if grid.cells.count(0) <= 9:
            assert sign(true_score(grid)) == -sign(true_score(after(grid, reply.column)))


def test_on_a_larger_small_board_it_keeps_to_a_seconds_nodes(fast):
    move(fast, Grid(7, 5), "perfect")
    assert fast.source == "unproven"
    assert fast.nodes < plans.SECOND_NODES + 10_000


def test_a_hint_claims_only_what_is_true(fast, referee):
    outcomes = set()
    for seed in range(60):
        grid = quiet_position(seed, seed % 20)
        column = hint(fast, grid)
        assert grid.has_room(column)
        assert fast.nodes < plans.SECOND_NODES + 12_000
        assert (fast.source == "unproven") == (fast.outcome is None)
        if fast.outcome is not None:
            assert referee.outcome(grid.moves) == fast.outcome
            assert referee.outcome_of(grid.moves, column) == fast.outcome
        outcomes.add(fast.outcome)
    assert outcomes >= {1, -1, None}


@pytest.mark.parametrize("first", range(7))
def test_against_perfect_the_book_serves_the_persons_turn_too(fast, referee, first):
    grid = Grid(7, 6, bytes([first]))
    grid = after(grid, move(fast, grid, "perfect"))
    truth = referee.outcome(grid.moves)
    assert referee.outcome_of(grid.moves, hint(fast, grid)) == fast.outcome == truth
    assert solve(fast, grid, 20_000, use_book=True) == truth
    assert solve(fast, grid, 20_000, use_book=False) is None
