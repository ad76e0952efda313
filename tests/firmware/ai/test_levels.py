import csv
import random
from itertools import pairwise

import pytest

from host_sim import paths
from host_sim.runtime import load_pure
from tests.positions import SIZES, game, move, quiet_position, safe_columns
from tools.book.referee import sign
from tools.native.games import Computer, Grid, completing, match, open_columns, play, win_or_block

LEVELS = load_pure("firmware.ai").LEVELS
with open(paths.ROOT / "tests" / "data" / "moves.tsv", encoding="utf-8") as file:
    CASES = list(csv.DictReader(file, delimiter="\t"))


@pytest.mark.parametrize(("lower", "upper"), list(pairwise(LEVELS)))
def test_each_level_takes_70_percent_from_the_one_below(fast, lower, upper):
    assert match(Computer(fast, upper, 7), Computer(fast, lower, 7), 200) >= 0.7


def test_taking_wins_and_blocking_is_enough_against_beginner(fast):
    assert match(win_or_block(random.Random(7)), Computer(fast, "beginner", 7), 200) >= 0.5


@pytest.mark.parametrize("level", LEVELS[1:])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["case"])
def test_the_only_acceptable_replies(engine, level, case):
    for seed in range(3):
        column = move(engine, Grid(7, 6, game(case["moves"])), level, seed)
        assert str(column + 1) in case["replies"].split()


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_on_every_size_it_wins_blocks_and_gives_no_win_away(fast, size):
    checked = 0
    for level in LEVELS[1:]:
        computer = Computer(fast, level, 1)
        match(computer, win_or_block(random.Random(1)), 4, *size)
        for reply in computer.replies:
            grid = Grid(*size, reply.moves)
            wins, blocks = completing(grid, grid.turn), completing(grid, 3 - grid.turn)
            assert reply.column in (wins or blocks or safe_columns(grid) or open_columns(grid))
            checked += bool(wins or blocks)
    assert checked


def moves_to_the_end(grid, score):
    """From the referee's score for a move: the plies until the winning disc, the move included."""
    winner_moves_now = score > 0
    discs_so_far = (len(grid.moves) + (not winner_moves_now)) // 2
    return 2 * (22 - abs(score) - discs_so_far) - winner_moves_now


@pytest.mark.parametrize(
    ("level", "sight"), [("easy", 4), ("medium", 6), ("hard", 7), ("perfect", 7)]
)
def test_within_its_sight_it_wins_soonest_and_loses_last(fast, referee, level, sight):
    seen = set()
    for seed in range(300):
        grid = quiet_position(seed, 16 + seed % 14)
        scores = referee.scores(grid.moves)
        best = max(scores.values())
        if best and moves_to_the_end(grid, best) <= sight:
            assert scores[move(fast, grid, level, seed)] == best
            seen.add(sign(best))
    assert seen == {1, -1}


def test_when_lost_it_leaves_more_ways_to_go_wrong_than_other_moves_would(fast, referee):
    def errors(grid):
        replies = safe_columns(grid)
        return sum(referee.outcome_of(grid.moves, col) < 1 for col in replies) / len(replies)

    chosen = average = 0
    for seed in range(300):
        grid = quiet_position(seed, 16 + seed % 14)
        columns = safe_columns(grid)
        if len(grid.moves) >= 20 and len(columns) > 2 and referee.outcome(grid.moves) < 0:
            chosen += errors(grid.after(move(fast, grid, "perfect", seed)))
            average += sum(errors(grid.after(col)) for col in columns) / len(columns)
    assert chosen > 1.3 * average > 0


@pytest.mark.parametrize("level", LEVELS[:-1])
def test_a_seed_repeats_a_game_and_other_seeds_do_not(fast, level):
    def moves(seed):
        computer = Computer(fast, level, seed)
        return play(computer, computer).moves

    assert moves(1) == moves(1)
    assert len({moves(seed) for seed in range(20)}) >= 19


def repeats(engine, level, lines, replays):
    """How often the first player's moves of a won game win again, played blindly."""
    winner, computer = Computer(engine, "perfect", 2), Computer(engine, level, 2)
    count = 0
    for _ in range(lines):
        line = play(winner, computer).moves[::2]
        for _ in range(replays):
            grid = Grid(7, 6)
            for col in line:
                if grid.over or not grid.has_room(col):
                    break
                grid.drop(col)
                if not grid.over:
                    grid.drop(computer(grid))
            count += grid.winner == 1
    return count


@pytest.mark.parametrize("level", LEVELS[1:-1])
def test_a_winning_line_seldom_wins_again(fast, level):
    assert repeats(fast, level, 10, 10) <= 10
