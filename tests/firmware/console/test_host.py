"""The firmware's side: the calls and notifications of firmware/console/host.py."""

import json

import pytest

from connect4.web.wire import request_line
from host_sim import frames
from host_sim.runtime import load_pure
from tests.player import Refused
from tools.unix import launch

game_file = load_pure("firmware.storage.game_file")


def told(board, method):
    messages = [json.loads(line) for line in board.log().splitlines() if line.startswith("{")]
    return [message["params"] for message in messages if message.get("method") == method]


def drives(frame):
    colours = bytes.fromhex(frame["colours"])
    return tuple(tuple(colours[(ord(char) - 48) * 3 :][:3]) for char in frame["pixels"])


def test_both_ports_may_watch_at_once(board):
    uart = bytearray()
    board.on_uart = uart.extend
    board.call("watch")
    board.chip.uart.type(b'{"jsonrpc":"2.0","id":1,"method":"watch"}\r')
    board.wait(100)
    board.call("create_game", "g", "Ada", "red")
    board.wait(200)
    assert [news["id"] for news in told(board, "game")] == ["g"]
    assert uart.count(b'"method":"game"') == 1


def test_frames_are_what_the_leds_show_and_come_only_on_a_change(board):
    assert drives(board.call("get_frame")) == board.frame
    board.call("watch", True)
    board.turn(+1)
    board.press()
    board.play("44")
    board.wait(200)
    count = len(told(board, "frame"))
    assert drives(told(board, "frame")[-1]) == board.frame
    board.wait(1000)
    assert len(told(board, "frame")) == count


def test_a_move_is_told_in_short_only_to_a_host_that_reads_the_stored_form(board):
    board.call("start_game", "a", ["One", "Two"])
    for player, stored in [(1, False), (2, True)]:
        board.call("watch", False, stored)
        board.call("drop_token", "a", player, 3)
    [long], [short] = told(board, "game"), told(board, "moved")
    assert (long["state"]["moves"], short["count"]) == ([3], long["count"] + 1)
    assert game_file.decode(short["game"]).state() == board.call("get_state", "a")


def test_a_watch_lapses_but_changes_are_still_counted(board):
    assert board.call("watch") == 0
    board.wait(8000)
    board.call("get_totals")
    board.wait(8000)
    board.start_two_player_game()
    board.wait(3000)
    board.play("4")
    assert [(change["count"], change["id"]) for change in told(board, "game")] == [(1, "knob")]
    assert told(board, "frame") == []
    assert board.call("watch") == 2


def test_the_knob_s_id_follows_the_game_that_it_stands_for(board):
    board.call("watch")
    board.start_two_player_game()
    board.play("4")
    board.hold()
    board.choose("pause: leave")
    board.call("watch")
    board.start_two_player_game()
    assert told(board, "game")[-1]["state"]["moves"] == []
    board.play("1")
    last = told(board, "game")[-1]
    assert (last["number"], last["state"]["moves"]) == (1, [0])


def test_a_button_that_is_not_renewed_rises_without_a_press(board):
    board.call("knob", "down")
    board.wait(5000)
    board.call("knob", "held")
    board.call("knob", "up")
    assert board.state == "menu"
    board.press()
    board.wait(100)
    assert board.state == "play"


def test_a_button_that_is_renewed_makes_a_long_press(board):
    board.call("knob", "down")
    for _ in range(4):
        board.wait(500)
        board.call("knob", "held")
    assert board.state == "settings"


def test_a_hand_on_the_real_button_comes_first(board):
    board.set_button(True)
    for action in ("right", "down", "up", "cancel"):
        board.call("knob", action)
    assert board.state == "menu"
    board.press(0)
    assert board.call("get_state", "knob")["level"] == "auto"


def test_the_time_runs_on_and_a_correction_keeps_the_order(board):
    board.call("set_time", 1_800_000_000_000)
    board.wait(5000)
    first = board.call("create_game", "a", "One", "red")["time"]
    assert 5000 < first - 1_800_000_000_000 < 5500
    board.call("set_time", 1_800_000_000_000)
    assert board.call("join_game", "a", "Two", "yellow")["time"] == first + 1
    board.call("set_time", 1_700_000_000_000)
    assert board.call("stop_game", "a")["time"] < 1_700_000_001_000


@pytest.mark.parametrize(
    "method, params",
    [
        ("watch", [1]),
        ("knob", [["down"]]),
        ("set_time", ["now"]),
        ("set_time", [-1]),
        ("set_settings", [["level"]]),
        ("set_settings", [{"colour": 1}]),
        ("rename_and_drop", ["knob", ["One"], 1, 0]),
        ("rename_and_drop", ["knob", ["One", 2], 1, 0]),
    ],
)
def test_a_bad_argument_is_refused(board, method, params):
    with pytest.raises(Refused) as refusal:
        board.call(method, *params)
    assert refusal.value.name == "BadArgument"


def test_every_call_runs_on_real_micropython(micropython, program, tmp_path):
    name = '😀 "é"\n'
    calls = [
        ("set_time", 1_800_000_000_000),
        ("watch", True),
        ("set_settings", {"rows": 4, "sound": False}),
        *[("knob", action) for action in ("right", "down", "held", "up")],
        ("rename_and_drop", "knob", [name, "Two"], 1, 6, 1),
        ("get_settings",),
        ("get_frame",),
    ]
    lines = [request_line(1, method, params).decode().strip() for method, *params in calls]
    output = launch.run(
        micropython, program, tmp_path / "flash", "steps", *[f"send:{line}" for line in lines]
    )
    messages = [json.loads(line) for line in output.split("\n") if line.startswith("{")]
    *_, settings, frame = results = [one["result"] for one in messages if "id" in one]
    assert len(results) == len(calls) and settings["values"]["rows"] == 4
    assert "B" * 8 in frames.letters(drives(frame))
    state = [one["params"]["state"] for one in messages if one.get("method") == "game"][-1]
    assert (state["players"][0]["name"], state["moves"]) == (name, [6])
    assert 0 < state["time"] - 1_800_000_000_000 < 10_000
    assert any(one.get("method") == "frame" for one in messages)
