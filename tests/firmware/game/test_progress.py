"""How a player's strength moves from game to game."""

import itertools

from firmware.game.player import NEWCOMER, after_game, nearest_level
from firmware.game.record import Game

RECORDS = list(itertools.product(range(101), range(-6, 7)))


def strengths(record, results):
    found = []
    for result in results:
        record = after_game(record, {"w": 1, "d": 0, "l": -1}[result], False)
        found.append(record[0])
    return found


def test_steps_grow_along_a_run_and_are_small_again_after_it():
    assert strengths(NEWCOMER, "wwwwwlllw") == [28, 32, 38, 47, 59, 56, 53, 49, 52]


def test_nine_games_go_from_a_newcomer_to_perfect_and_ten_go_all_the_way_back():
    assert strengths(NEWCOMER, "w" * 9)[-1] == 100
    assert strengths((100, 6), "l" * 10)[-1] == 3


def test_a_draw_changes_nothing():
    assert all(after_game(record, 0, False) == record for record in RECORDS)


def test_help_takes_away_a_win_but_not_a_loss():
    for record in RECORDS:
        assert after_game(record, 1, True) == after_game(record, 0, True) == record
        assert after_game(record, -1, True) == after_game(record, -1, False)


def test_a_result_moves_the_strength_its_own_way_and_never_off_the_scale():
    for record, result in itertools.product(RECORDS, (1, -1)):
        strength, run = after_game(record, result, False)
        assert 0 <= strength <= 100
        assert -6 <= run <= 6
        assert (strength - record[0]) * result > 0 or strength == record[0] == 50 + 50 * result


def test_only_perfect_has_eight_dots():
    def bars(strength):
        game = Game("id", ["A", "B"], "yellow", 7, 6)
        game.strength = strength
        return game.dots

    assert [s for s in range(1, 101) if bars(s) != bars(s - 1)] == [15, 29, 43, 58, 72, 86, 100]
    assert (bars(0), bars(100)) == (1, 8)


def test_each_level_is_nearest_from_half_way_to_it():
    lowest = {nearest_level(s): s for s in range(100, -1, -1)}
    assert lowest == {"beginner": 0, "easy": 43, "medium": 63, "hard": 78, "perfect": 93}
