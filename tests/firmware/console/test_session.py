import json
import random
import re
import tomllib

import pytest

from firmware import VERSION
from host_sim.paths import ROOT
from tests.player import YELLOW_WINS, Refused


def test_every_command_in_help_answers_on_an_empty_board(board):
    names = [line.split()[0] for line in board.ask("help").splitlines()[1:-1]]
    assert len(names) > 15
    for name in names:
        answer = board.ask(name)
        assert len(answer.splitlines()) >= 2
        assert "no command" not in answer
        assert "internal" not in answer


def test_a_game_from_the_console(board):
    board.start_two_player_game()
    for digit in YELLOW_WINS:
        board.send("move " + digit)
    assert board.ask("board").splitlines()[-5:] == [
        "Y . . . . . .",
        "Y R . . . . .",
        "Y R . . . . .",
        "Y R . . . . .",
        "1 2 3 4 5 6 7",
    ]
    board.wait(4500)
    assert {(x, y) for x, y in board.blinking() if y > 1} == {(0, 4), (0, 5), (0, 6), (0, 7)}
    assert "two players, yellow won: 1" in board.ask("stats")
    assert '1. id "knob"' in board.ask("history")
    assert "refused: the game is over" in board.ask("move 3")


def test_a_number_that_the_history_lists_means_that_game(board):
    for id, column in (("a", 0), ("b", 6)):
        board.call("start_game", id, ["A", "B"], 6, 7, None, 2, [column, 1] * 3)
        board.call("drop_token", id, 1, column)
    assert '2. id "b"' in board.ask("history")
    assert "7272727" in board.ask("moves 2")
    assert board.ask("board 2").splitlines()[-2] == ". R . . . . Y"
    assert "review: move 6, missed block" in board.ask("review 2")


def test_a_move_in_the_knobs_game_shows_on_the_panel_and_counts_as_input(board):
    board.start_two_player_game()
    board.play("1")
    board.wait(61_000)
    board.call("drop_token", "knob", 2, 6)
    board.wait(59_000)
    assert board.picture().split()[-1] == "Y.....RB"
    board.call("drop_token", "knob", 1, 6)
    board.wait(5000)
    assert board.state == "play"


def test_stopping_the_knobs_game_returns_to_the_menu(board):
    board.start_two_player_game()
    board.play("1")
    board.call("stop_game", "knob")
    assert board.picture() == "........ BBBBBBBB" + " ..Y.R..B" * 6


def test_games_lists_the_unfinished_game_while_a_new_one_waits_for_its_first_disc(board):
    board.start_two_player_game()
    board.play("443")
    board.cut()
    board.start_computer_game()
    assert "two players, 3 moves" in board.ask("games")


def test_a_replay_keeps_the_colours_of_a_game_that_red_started(board):
    board.call("create_game", "g", "Ada", "red")
    board.call("join_game", "g", "Bo", "yellow")
    board.send("move 4 g")
    board.call("stop_game", "g")
    board.send("replay 1")
    board.wait(2000)
    assert board.picture().split()[-1] == "...R...B"


@pytest.mark.parametrize(
    "typed",
    [
        b"get rows\r",
        b"get rows\n",
        b"get rows\r\n",
        b"  GET \t Rows  \r",
        "get roé\x7fx\bws\r".encode(),
    ],
)
@pytest.mark.parametrize("pace_ms", [0, 150])
def test_line_ends_case_spaces_and_backspace_all_work(board, typed, pace_ms):
    for byte in typed:
        board.type(bytes([byte]))
        board.wait(pace_ms)
    board.wait(100)
    assert board.log().count("rows is 6") == 1
    assert "refused" not in board.log()


def test_typing_is_echoed_and_a_log_line_starts_on_a_line_of_its_own(board):
    board.type(b"he")
    board.wait(100)
    board.turn(+1)
    board.type(b"l")
    assert re.search(r"\n> he\n[\d.]+ menu: two players\n> hel$", board.log())


@pytest.mark.parametrize(
    "noise",
    [
        b"\xff" + random.Random(1).randbytes(5000).replace(b"\x03", b""),
        b"move \xc3",
        b"x" * 30_000,
        b"{" + b"[" * 30_000,
        b"\x1b[A",
    ],
    ids=["binary", "half a character", "endless", "endless request", "arrow key"],
)
def test_noise_gets_one_short_refusal_and_the_game_does_not_notice(board, noise):
    board.start_two_player_game()
    picture = board.picture()
    (refusal,) = board.ask(noise).splitlines()
    assert len(refusal) < 120
    assert "refused" in refusal or "-32700" in refusal
    assert board.picture() == picture
    assert "rows is 6" in board.ask("get rows")


def test_noise_without_a_line_end_does_not_swallow_the_next_command(board):
    board.type(b"\x00\x01")
    board.wait(2000)
    assert "rows is 6" in board.ask("get rows")


def test_a_request_is_answered_on_one_line_and_never_echoed(board):
    request = {"jsonrpc": "2.0", "id": "é", "method": "list_games"}
    (line,) = board.ask("  " + json.dumps(request)).splitlines()
    result = {"games": [], "page": 0, "pages": 0, "total": 0}
    assert json.loads(line) == {"jsonrpc": "2.0", "id": "é", "result": result}


def test_params_go_by_position_or_name_and_errors_have_codes(board):
    board.call("create_game", colour="red", id="g", name="Ada", cols=12)
    assert board.call("get_game", "g")["cols"] == 12
    with pytest.raises(Refused) as refusal:
        board.call("join_game", "g", "Bo", "red")
    assert (refusal.value.code, refusal.value.name) == (4, "ColourTaken")


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ('{"jsonrpc":"2.0" "id":1,"method":"get_totals"}', -32700),
        ('{"id":1,"method":"get_totals"}', -32600),
        ('{"jsonrpc":"2.0","id":[],"method":"get_totals"}', -32600),
        ('{"jsonrpc":"2.0","id":1,"method":"play"}', -32601),
        ('{"jsonrpc":"2.0","id":1,"method":"__init__"}', -32601),
        ('{"jsonrpc":"2.0","id":1,"method":"get_state"}', -32602),
        ('{"jsonrpc":"2.0","id":1,"method":"get_state","params":["a","b"]}', -32602),
        ('{"jsonrpc":"2.0","id":1,"method":"get_state","params":{"self":1}}', -32602),
    ],
)
def test_a_bad_request_gets_its_standard_code(board, line, code):
    assert json.loads(board.ask(line))["error"]["code"] == code


def test_a_notification_acts_and_is_not_answered(board):
    answer = board.ask('{"jsonrpc":"2.0","method":"create_game","params":["g","Ada","red"]}')
    assert "{" not in answer
    assert board.call("get_state", "g")["status"] == "waiting"


def test_requests_sent_without_waiting_are_all_answered_in_order(board):
    board.call("create_game", "g", "Ada", "red", 12, 12)
    request = '{{"jsonrpc":"2.0","id":{},"method":"get_game","params":["g"]}}\r\n'
    answer = board.ask("".join(request.format(id) for id in range(50)))
    assert [json.loads(line)["id"] for line in answer.splitlines()] == list(range(50))


def test_the_uart_has_the_same_log_and_its_own_console(board):
    line = bytearray()
    board.on_uart = line.extend
    board.cut()
    board.chip.uart.type(b"get rows\r")
    board.wait(300)
    assert board.chip.uart.baudrate == 115200
    assert re.sub(rb"\d+\.\d+ ", b"", line).splitlines() == [
        b"Connect Four: starting",
        b'notice: {"jsonrpc":"2.0","method":"started","params":{"version":"%s"}}'
        % VERSION.encode(),
        b"state: menu",
        b"menu: play the computer",
        b"> get rows",
        b"rows is 6",
    ]
    assert "rows is 6" not in board.log()


def test_a_host_that_stops_reading_never_stalls_the_game(board):
    board.start_two_player_game()
    board.send("timing")
    board.chip.usb.set_host_reading(False)
    board.type(b"help\r" * 20)
    board.turn(+201)
    assert board.top_row() == "......Y."
    board.chip.usb.set_host_reading(True)
    board.wait(1000)
    assert "lines were lost" in board.log()
    assert int(re.search(r"longest frame (\d+)", board.ask("timing"))[1]) < 40


def test_the_log_level_silences_the_log_but_not_the_answers(board):
    board.send("log off")
    length = len(board.log())
    board.turn(+1)
    assert len(board.log()) == length
    assert "log level: off" in board.ask("log")


@pytest.mark.parametrize("pace_ms", [1, 7, 150])
def test_a_host_that_echoes_makes_the_board_do_nothing_and_fall_quiet(board, pace_ms):
    board.start_two_player_game()
    board.play("4")
    echoed, files = len(board.log()), board.files()
    heard = len(board.serial)
    requests = b'{"jsonrpc":"2.0","id":1,"method":"watch"}\r{"id":2}\r'
    board.type(b"help\rsettings\rboard\rgames\rlog\rnonsense\r" + requests)
    for turned in (0, 1):
        for _ in range(5000 // pace_ms):
            board.type(bytes(board.serial[heard:]))
            heard = len(board.serial)
            board.wait(pace_ms)
        assert heard == len(board.serial)
        board.turn(1 - turned)
    assert board.log()[echoed:].count("refused") < 35  # at most one for each line of the answers
    assert board.log().endswith("select: column 5\n")
    assert (board.files(), board.state) == (files, "play")


def test_the_version_is_the_package_s(board):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert f"Connect Four {project['version']} on " in board.ask("version")


def test_every_command_in_the_help_is_known_and_takes_what_it_says(board):
    for line in board.ask("help").splitlines()[1:-1]:
        name, *takes = line[:24].split()
        said = board.ask(name + " ?")
        assert "is no command" not in said and "internal error" not in said
        assert ("takes nothing" in said) == (not takes)
