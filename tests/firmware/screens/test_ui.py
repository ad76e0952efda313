"""The knob, the console and the search, all at once."""

import json
import re

import pytest

from tests.player import YELLOW_WINS


def start_against(board, level, id="g"):
    board.call("start_game", id, ["Ada", "Pico"], 6, 7, level)


@pytest.mark.parametrize("after_ms", range(0, 120, 15))
def test_a_move_that_overtakes_a_hint_is_played_and_the_hint_dropped(board, after_ms):
    board.start_two_player_game()
    board.play(YELLOW_WINS[:-1])
    board.send("board")
    board.hold()
    board.turn_to("pause: hint")
    board.set_button(True)
    board.wait(80)
    board.set_button(False)
    board.wait(after_ms)
    board.send("move 1")
    board.wait(1500)
    assert (board.state, board.call("get_totals")[0]["games"]) == ("game_over", 1)
    assert "error" not in board.log()


def test_a_program_gets_the_reply_in_the_knobs_game_after_a_cut(board):
    board.start_computer_game()
    board.press()
    board.wait(100)
    board.cut()
    board.wait(3000)
    assert board.moves() == "4"
    board.wait(500)
    assert (len(board.moves()), board.state) == (2, "menu")
    assert "R" in board.picture().upper()


def test_a_setting_from_the_console_leaves_the_trial_layout_alone(board):
    board.send("setup")
    board.turn(2)
    picture = board.picture()
    board.send("set sound off")
    assert board.picture() == picture
    for _ in range(3):
        board.press()
    board.follow_the_arrows()
    assert json.loads(board.files()["settings.json"])["first_led"] == "bottom_left"


def test_a_review_gives_way_to_a_reply(board):
    start_against(board, "beginner", "old")
    for column in (0, 6, 0):
        board.call("drop_token", "old", 1, column)
    board.call("stop_game", "old")
    start_against(board, "easy")
    board.send("replay")
    board.call("drop_token", "g", 1, 3)
    times = re.findall(r'([\d.]+) game "g": move', board.log())
    assert float(times[1]) - float(times[0]) < 0.1


def test_a_slice_of_the_search_lasts_under_5_ms(board):
    board.call("start_game", "g", ["Ada", "Pico"], 6, 7, "hard")
    board.call("drop_token", "g", 1, 0)
    board.wait(500)
    assert 2000 < int(re.search(r"slice (\d+) us", board.ask("timing"))[1]) <= 5000


def test_after_three_faults_the_computer_leaves_that_game_and_serves_the_others(board):
    engine = board.chip._runtime.load("firmware.ai.engine").Engine
    start_move = engine.start_move
    engine.start_move = lambda self, moves, *rest: start_move(self, moves[: 9 // moves[0]], *rest)
    for id, column in (("bad", 0), ("good", 1)):
        start_against(board, "easy", id)
        board.call("drop_token", id, 1, column)
    board.wait(3000)
    assert board.log().count('the computer\'s move in game "bad" failed') == 3
    assert len(board.moves("good")) == 2


def test_a_press_that_began_before_a_move_from_elsewhere_plays_nothing(board):
    board.start_two_player_game()
    board.set_button(True)
    board.send("move 1")
    board.wait(700)
    board.press(0)
    assert board.moves() == "1"


def test_a_page_with_the_longest_names_comes_whole(board):
    for number in range(10):
        board.call("start_game", "😀" * 39 + str(number), ["😀" * 32] * 2)
    assert len(board.ask("games").splitlines()) == 12


def test_log_lines_wait_for_the_end_of_a_long_answer(board):
    for number in range(10):
        board.call("start_game", str(number), ["😀" * 32] * 2)
    said = len(board.log())
    board.type(b'{"jsonrpc":"2.0","id":1,"method":"list_games"}\r')
    board.wait_until(lambda: b'"games":[' in board.serial)
    board.turn(1, let_go=False)
    board.wait(500)
    answer, logged = board.log()[said:].splitlines()
    assert len(json.loads(answer)["result"]["games"]) == 10
    assert logged.endswith("menu: two players")


@pytest.mark.parametrize("char", "\x9d\u202e\u2066")
def test_a_hidden_character_in_an_id_is_escaped_in_the_log(board, char):
    board.call("create_game", char, "Ada", "red")
    assert f'game "\\u{ord(char):04x}": created' in board.log()
    assert char not in board.log()


def test_a_start_and_a_stop_are_announced_even_with_the_log_off(board):
    board.send("log off")
    board.type(b"\x03")
    board.wait(500)
    board.send("app.run()")
    notices = re.findall(r"\d notice: (.*)", board.log())
    assert [json.loads(line)["method"] for line in notices] == ["started", "stopped", "started"]


def test_the_knobs_game_has_a_slot_of_its_own_and_never_times_out(board):
    board.start_two_player_game()
    board.play("4")
    for number in range(32):
        board.chip.app.games.create_game(str(number), "Ada", "red")
    assert board.call("list_games", 0, "active")["total"] == 33
    for _ in range(33):
        board.chip.app.games.pass_time(24 * 3600)
    assert [game["id"] for game in board.call("list_games", 0, "active")["games"]] == ["knob"]
