"""The firmware on real MicroPython: its compiler, viper, asyncio, json and littlefs."""

import json
import re

import pytest

from host_sim.parts import LedPanel
from host_sim.wiring import Wiring
from tools.unix import launch

PRESS = "hold:80"


@pytest.fixture
def unix(micropython, program, tmp_path):
    """Each call is one power-up, on the same flash."""

    def run(*arguments, scenario="steps"):
        output = launch.run(micropython, program, tmp_path / "flash", scenario, *arguments)
        assert "Traceback" not in output, output.partition("Traceback")[2][:1000]
        return output

    return run


def frames_of(output):
    strips = re.findall(r"^strip (\w+)", output, re.M)
    return [LedPanel(Wiring()).decode(6, (350, 900, 800, 450), bytes.fromhex(s)) for s in strips]


def request(method, *params):
    return "send:" + json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})


def replies(output):
    return [json.loads(line) for line in output.split("\n") if line.startswith("{")]


@pytest.mark.parametrize("level", ["beginner", "easy", "medium", "hard", "perfect"])
def test_a_whole_game_is_the_same_as_in_the_simulator(unix, board, level):
    steps, expected = [f"send:set level {level}", "send:seed 9", PRESS], []
    board.send(f"set level {level}")
    board.send("seed 9")
    board.press()
    while board.state == "play":
        top = board.call("get_state", "knob")["board"][0]
        column = next(col for col in (3, 1, 5, 2, 4, 0, 6) if not top[col])
        board.play(str(column + 1))
        steps += [f"turn:{column - 3}", PRESS, "wait:5000"]
        if board.state == "play":
            steps.append("strip")
            expected.append(board.frame)
    output = unix(*steps, request("get_state", "knob"))
    assert frames_of(output) == expected
    assert replies(output)[0]["result"] == board.call("get_state", "knob")
    nodes = r"computer: \w+, \w+, \d+ nodes"
    assert re.findall(nodes, output) == re.findall(nodes, board.log())


def test_games_history_and_settings_come_back_from_littlefs(unix):
    name = 'é😀\u2028"\\\n'
    unix(
        *["send:set brightness 10", "turn:1", PRESS, *["send:move 1", "send:move 2"] * 4],
        *["wait:2000", PRESS, "turn:-1", PRESS, PRESS, request("create_game", name, name, "red")],
    )
    output = unix(PRESS, "strip", "send:stats", request("get_state", name))
    assert "two players, yellow won: 1" in output
    assert frames_of(output)[0][7 * 8 + 3] == (25, 18, 0)
    assert replies(output)[0]["result"]["players"][0]["name"] == name


@pytest.mark.parametrize("rules", ["five", "pop_out"])
def test_the_negamax_plays_as_in_the_simulator(unix, board, rules):
    start = [3, 3, 2, 4, 2, 2]
    arguments = "g", ["Ada", "Bo"], 6, 7, "hard", 1, start, "yellow", rules
    output = unix(
        "send:seed 9", request("start_game", *arguments), "wait:3000", request("get_state", "g")
    )
    board.send("seed 9")
    board.call("start_game", *arguments)
    board.wait(3000)
    assert replies(output)[1]["result"] == board.call("get_state", "g")
    assert len(board.moves("g")) > len(start)


def test_names_fold_as_in_the_simulator(unix):
    output = unix(
        request("name_player", "frog", "ÉMILE"), request("name_player", "cat", "e\u0301mile")
    )
    assert replies(output)[1]["error"]["message"] == "the frog has that name"


def test_a_bug_in_a_move_and_a_killed_task_heal(micropython, program, tmp_path):
    steps = ["turn:1", PRESS, "send:drill move", PRESS, "send:drill kill usb_in"]
    steps += ["wait:2000", PRESS]
    output = launch.run(micropython, program, tmp_path / "flash", "steps", *steps, "send:crash")
    assert 'File "firmware/game/games.py"' in output
    assert "move 1, yellow" in output
    assert "task usb_in failed" in output.split("> crash")[1]


def test_random_events_cause_no_fault(unix):
    output = unix(6000, 1, scenario="monkey")
    assert "fault" not in output
    seen = set(re.findall(r"^state (\w+)", output, re.M))
    assert seen >= {"menu", "settings", "play", "pause", "game_over", "replay", "demo"}
    assert "heap 6000" in output
