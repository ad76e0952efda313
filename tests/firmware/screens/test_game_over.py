"""The match at the knob: what carries its score on, and what ends it."""

import pytest

from tests.firmware.display.test_payoff import (
    DRAW,
    against_the_computer,
    back_to_the_menu,
    end_game,
)
from tests.player import YELLOW_WINS

RED_WINS = "12121232"


def score(board):
    match = board.call("get_progress")["match"]
    return match and (match["yellow"], match["red"])


def two_players(board, moves):
    board.start_two_player_game()
    end_game(board, moves)


def through_the_demo(board):
    board.wait(61_000)
    assert board.state == "demo"
    board.press()


@pytest.mark.parametrize("way", [back_to_the_menu, through_the_demo, lambda board: board.cut()])
def test_two_friends_who_only_press_play_on_in_their_match(board, way):
    two_players(board, YELLOW_WINS)
    way(board)
    board.press()
    board.wait_until(lambda: board.state == "play", 1000)
    end_game(board, RED_WINS)
    assert board.screen()["facts"].items() >= {"yellow": 1, "red": 1}.items()
    expected = {"level": None, "cols": 7, "rows": 6, "computer": None, "yellow": 1, "red": 1}
    assert board.call("get_progress")["match"].items() >= expected.items()


@pytest.mark.parametrize("change", [{"level": "easy"}, {"cols": 6}, {"rows": 5}])
def test_another_level_or_size_is_another_match(board, change):
    against_the_computer(board, YELLOW_WINS)
    board.call("set_settings", change)
    back_to_the_menu(board)
    against_the_computer(board, RED_WINS)
    assert score(board) == (0, 1)


def test_other_players_are_another_match_and_the_menu_follows(board):
    two_players(board, YELLOW_WINS)
    back_to_the_menu(board)
    against_the_computer(board, YELLOW_WINS)
    board.cut()
    assert (score(board), board.screen()["entry"]) == ((1, 0), "play the computer")


def test_a_draw_a_stopped_game_and_a_hosts_game_leave_the_score(board):
    two_players(board, YELLOW_WINS)
    back_to_the_menu(board)
    two_players(board, DRAW)
    back_to_the_menu(board)
    board.start_computer_game()
    board.play("4")
    board.call("stop_game", "knob")
    board.call("start_game", id="other", names=["A", "B"], moves=[0, 1, 0, 1, 0, 1])
    board.call("drop_token", "other", 1, 0)
    assert score(board) == (1, 0)


def test_wins_stay_with_a_player_who_changes_colour(board):
    against_the_computer(board, YELLOW_WINS)
    board.call("set_settings", {"starter": "computer"})
    back_to_the_menu(board)
    against_the_computer(board, RED_WINS)
    assert score(board) == (0, 2)


@pytest.mark.parametrize("where", ["score", "settings"])
def test_a_match_can_begin_again(board, where):
    two_players(board, YELLOW_WINS)
    board.wait_until_ready()
    if where == "score":
        board.turn(-1)
        board.hold()
        assert board.picture().split()[4] == "Y.YWWR.R"
    else:
        board.press()
        board.hold()
        board.choose("settings: score")
        board.wait_until(lambda: board.state == "menu", 500)
    board.cut()
    assert score(board) is None
    two_players(board, RED_WINS)
    assert score(board) == (0, 1)
