"""How `auto` plays at each strength."""

import random
import statistics

import pytest

from tests.positions import game
from tools.bench import auto as bench
from tools.native.engines import run
from tools.native.games import Computer, Grid, completing, match, open_columns, play
from tools.native.people import person


def reply(engine, moves, strength, seed=0, cols=7, rows=6):
    engine.start_move(moves, cols, rows, strength, seed)
    run(engine)
    return engine.column


def player(engine, strength):
    seeds = random.Random(strength)
    return lambda g: reply(engine, g.moves, strength, seeds.getrandbits(14), g.cols, g.rows)


@pytest.mark.parametrize("strength", range(0, 101, 10))
def test_it_always_takes_a_win_and_caps_a_stack_of_three(fast, strength):
    for seed in range(30):
        assert reply(fast, game("121212"), strength, seed) == 0
        assert reply(fast, game("112233"), strength, seed) == 3
        assert reply(fast, game("61626"), strength, seed) == 5


def test_at_the_bottom_it_copies_and_starts_at_an_edge(fast):
    assert [reply(fast, game(digits), 0) for digits in ("4", "446", "72")] == [3, 5, 1]
    assert {reply(fast, b"", 0, seed) for seed in range(20)} == {0, 6}


def test_it_overlooks_a_row_of_three_less_and_less_and_never_from_40(fast):
    missed = [
        sum(reply(fast, game("11223"), strength, seed) != 3 for seed in range(200))
        for strength in (0, 20, 30, 40)
    ]
    assert missed == sorted(set(missed), reverse=True)
    assert missed[-1] == 0


@pytest.mark.parametrize(
    ("strength", "level"), [(55, "easy"), (70, "medium"), (85, "hard"), (100, "perfect")]
)
def test_a_named_level_is_a_point_on_the_scale(fast, strength, level):
    moves = play(Computer(fast, "medium", 1), Computer(fast, level, 1)).moves
    for count in range(1, len(moves), 2):
        fast.start_move(moves[:count], 7, 6, level, count)
        nodes, column = run(fast).nodes, fast.column
        assert (reply(fast, moves[:count], strength, count), fast.nodes) == (column, nodes)


def test_just_above_hard_it_knows_the_opening(fast):
    reply(fast, game("4"), 87)
    assert fast.source == "book"
    reply(fast, game("4"), 86)
    assert fast.source == "search"


@pytest.mark.parametrize("strength", [0, 20, 40, 60])
def test_twenty_more_is_stronger(fast, strength):
    assert match(player(fast, strength + 20), player(fast, strength), 40) > 0.6


@pytest.mark.parametrize(("cols", "rows"), [(4, 4), (5, 6), (7, 4), (7, 6)])
def test_every_move_is_legal_and_no_win_is_passed_over(fast, cols, rows):
    for strength in range(0, 90, 4):
        computer = player(fast, strength)

        def checked(grid, computer=computer):
            col = computer(grid)
            assert col in (completing(grid, grid.turn) or open_columns(grid))
            return col

        assert play(checked, checked, cols, rows).over


def test_the_plain_kernel_plays_as_the_compiled_one_does(engine, fast):
    for strength in range(0, 70, 7):
        moves = game("445326")
        assert reply(engine, moves, strength, 5) == reply(fast, moves, strength, 5)


@pytest.mark.parametrize("strength", [-1, 101])
def test_a_strength_off_the_scale_is_refused(fast, strength):
    with pytest.raises(ValueError, match="from 0 to 100"):
        fast.start_move(b"", 7, 6, strength, 0)


@pytest.mark.parametrize("start", ["first", "second", "alternating"])
def test_players_who_follow_each_other_all_get_an_even_game(fast, start):
    computer = bench.Auto(fast, "test")
    for name in ("careless", "medium", "random", "careful"):
        assert 0.4 <= statistics.mean(computer.series(name, 50, start)[9:]) <= 0.6, name


def test_the_scripted_players_have_their_habits(fast):
    def choices(name, digits):
        choose = person(name, fast, random.Random(1))
        return [choose(Grid(7, 6, game(digits))) for _ in range(200)]

    assert set(choices("careless", "121212")) == {0}
    assert 130 < choices("careless", "12121").count(0) < 160
    assert set(choices("blocker", "12121")) == {0}
    under_a_threat = "11227373"
    assert 3 in choices("blocker", under_a_threat)
    assert 3 not in choices("careful", under_a_threat)
