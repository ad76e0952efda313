import random

import pytest

from host_sim.runtime import load_pure
from tests.positions import SIZES, game, move, quiet_position, true_score
from tools.bench.perfect import SKILLS, faults, opponent
from tools.book.referee import sign
from tools.native.engines import native_engine
from tools.native.games import Computer, Grid, match, play, win_or_block

CAP_NODES = load_pure("firmware.ai.levels").CAP_NODES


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


@pytest.mark.parametrize("table_bytes", [16384, 32768])
def test_the_book_keeps_its_own_games_quick(table_bytes):
    """This fails if the search has changed and `make book` has not been run."""
    engine = native_engine(table_bytes=table_bytes)
    computer = Computer(engine, "perfect", 5)
    match(computer, Computer(engine, "medium", 5), 200)
    assert max(reply.effort.nodes for reply in computer.replies) < 21_000


@pytest.mark.parametrize("moves", ["1", "3", "21", "33", "41", "7365", "1177", "1234567"])
def test_it_chooses_among_all_its_best_moves(fast, referee, moves):
    grid = Grid(7, 6, game(moves))
    truth = referee.outcome(grid.moves)
    best = {col for col in range(7) if referee.outcome_of(grid.moves, col) == truth}
    assert {move(fast, grid, "perfect", seed) for seed in range(40)} == best


def test_its_games_vary(fast):
    def moves(seed):
        return play(Computer(fast, "perfect", seed), Computer(fast, "perfect", -seed)).moves

    assert len({moves(seed) for seed in range(10)}) >= 8


def test_a_position_and_its_mirror_image_take_the_same_thought(fast):
    for seed in range(10):
        grid = quiet_position(seed, 15)
        column, nodes = move(fast, grid, "perfect"), fast.nodes
        mirror = Grid(7, 6, bytes(6 - col for col in grid.moves))
        assert (move(fast, mirror, "perfect"), fast.nodes) == (6 - column, nodes)


def test_off_its_own_lines_it_stops_at_the_cap_and_says_so(fast):
    stopped = []
    for seed in range(40):
        move(fast, quiet_position(seed, 11), "perfect")
        if fast.source == "unproven":
            stopped.append((fast.outcome, fast.nodes // 10_000))
    assert set(stopped) == {(None, CAP_NODES // 10_000)}


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_on_every_size_it_proves_every_reply_within_a_second(fast, size):
    computer = Computer(fast, "perfect", 5)
    match(computer, win_or_block(random.Random(5)), 10, *size)
    for reply in computer.replies:
        grid = Grid(*size, reply.moves)
        assert reply.source != "unproven" and reply.effort.nodes < 42_000
        if grid.cells.count(0) <= 8:
            assert sign(true_score(grid)) == -sign(true_score(grid.after(reply.column)))
