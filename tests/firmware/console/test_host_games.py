"""Games in which a program on a computer plays: `host_game` and `show_game`."""

import pytest

from tests.player import Refused

NAMES = ["Ada", "agent.py"]


def test_only_the_host_moves_for_its_side_also_after_a_power_cut(board):
    board.call("host_game", NAMES, 2, [])
    board.wait(100)
    board.press()
    board.wait(3000)
    board.press()
    board.cut()
    board.wait_until_ready()
    assert board.call("get_state", "knob")["moves"] == [3]
    board.wait(3000)
    board.press()
    board.wait(3000)
    assert board.screen()["caption"] == "agent.py (red) is thinking."
    board.call("drop_token", "knob", 2, 0, 2)
    board.wait(1000)
    board.press()
    assert board.call("get_state", "knob")["moves"] == [3, 0, 3]
    with pytest.raises(Refused, match="no move to take back"):
        board.call("undo", "knob")


def test_a_win_against_a_host_is_rated_for_nobody_and_auto_plays_the_next_game(board):
    before = board.call("get_players")
    board.call("host_game", NAMES, 2, [])
    for at, column in enumerate([3, 0, 3, 0, 3, 0, 3]):
        board.call("drop_token", "knob", 1 + at % 2, column)
    board.wait(3000)
    assert board.state == "game_over" and board.call("get_players") == before
    board.turn(+1)
    board.press()
    assert board.call("get_state", "knob")["level"] == "auto"


def test_a_shown_game_leaves_the_knobs_game_and_the_flash_alone(board):
    board.start_two_player_game()
    board.play("1")
    board.wait(1000)
    files = board.files()
    board.call("show_game", NAMES, [3, 0, 3, 0, 3, 0, 3])
    board.wait(1000)
    assert board.screen()["caption"] == "Ada against agent.py. Ada (yellow) wins."
    assert board.picture().split()[-1].startswith("r")
    board.press()
    assert board.screen()["entry"] == "resume the game" and board.files() == files


@pytest.mark.parametrize(
    "call",
    [
        ("host_game", NAMES, 3, []),
        ("host_game", NAMES, 1, [3, 0, 3, 0, 3, 0, 3]),
        ("host_game", ["Ada"], 1, []),
        ("show_game", ["Ada", ""], []),
        ("show_game", NAMES, [7]),
        ("show_game", NAMES, [], 7, 7),
    ],
)
def test_a_game_that_cannot_be_is_refused(board, call):
    with pytest.raises(Refused):
        board.call(*call)
    assert board.state == "menu" and not board.call("list_games")["total"]
