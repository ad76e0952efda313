"""A match on the simulated firmware, behind a pseudo-terminal."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from connect4.install import ports
from connect4.stage import board as stage
from tests.connect4.web.rig import PATIENCE_S, Pico, eventually

needs_a_pty = pytest.mark.skipif(sys.platform == "win32", reason="it has no pseudo-terminals")


@pytest.fixture
def pico(tmp_path):
    pico = Pico(tmp_path)
    pico.plug_in()
    yield pico
    pico.unplug()


@pytest.fixture
def start(run, pico, tmp_path, monkeypatch):
    """Starts a match of a bot that always plays column 1. It gives the first line of JSON."""
    (tmp_path / "left.py").write_text("def play(position): return position.playable[0]")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(stage, "_MOVE_S", 0.02)
    monkeypatch.setattr(stage, "_RESULT_S", 0)

    def start(*arguments):
        match = pool.submit(run, "match", "left.py", *arguments, "--json", "--serial", pico.port)
        return lambda: json.loads(match.result(PATIENCE_S)[1][0])

    with ThreadPoolExecutor() as pool:
        yield start
        monkeypatch.setattr(stage.BoardStage, "has_left", property(lambda _: True), raising=False)


def see(pico, words):
    eventually(lambda: words in pico.do(lambda board: board.screen()["caption"]))


def press(pico):
    pico.do(lambda board: (board.wait(1200), board.press()))


def drop(pico):
    see(pico, "Yellow to move")
    press(pico)


@needs_a_pty
def test_a_person_plays_a_bot_and_a_pulled_cable_loses_no_move(pico, start):
    result = start("knob")
    drop(pico)
    see(pico, "Yellow to move")
    pico.loses = lambda line: True  # the computer never hears of this move
    press(pico)
    pico.unplug()
    pico.loses = lambda line: False
    pico.plug_in()
    see(pico, "resume")
    press(pico)
    drop(pico)
    see(pico, "left.py (red) wins. Turn right to play again")
    press(pico)
    for _ in range(4):
        drop(pico)
    assert result()["games"] == ["1414141", "4141414"]
    assert pico.methods().count("host_game") == 2


@needs_a_pty
def test_a_person_who_stops_the_game_forfeits_it(pico, start):
    result = start("knob", "--games", 1, "--move-time", 30)
    see(pico, "Yellow to move")
    stop = b'{"jsonrpc":"2.0","id":1,"method":"stop_game","params":["knob"]}\r'
    pico.do(lambda board: board.chip.uart.type(stop))
    assert result().items() >= {"wins": 1, "forfeits": [0], "games": ["1"]}.items()


@needs_a_pty
def test_a_show_waits_for_the_cable_and_leaves_out_no_position(pico, start, run):
    result = start("easy", "--show", "--games", 1, "--seed", 1)
    eventually(lambda: pico.methods().count("show_game") > 1)
    pico.unplug()
    pico.plug_in()
    (game,) = result()["games"]
    calls = [json.loads(line) for line in bytes(pico.heard).split(b"\r")[:-1]]
    shown = {len(call["params"][1]) for call in calls if call["method"] == "show_game"}
    assert shown == set(range(len(game) + 1))
    see(pico, "easy (red) wins")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("easy knob", "no Pico was found, and the simulator's panel needs a terminal"),
        ("easy hard --serial nowhere", "--serial names the board for --show"),
        ("knob KNOB --serial nowhere", "the knob can be only one of the players"),
    ],
)
def test_a_match_that_cannot_have_a_board_is_refused(run, monkeypatch, arguments, said):
    monkeypatch.setattr(ports, "picos", list)
    code, _, error = run("match", *arguments.split())
    assert code == 2 and said in error
