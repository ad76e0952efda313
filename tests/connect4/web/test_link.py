"""The serial path, against the firmware behind a pseudo-terminal."""

import ast
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from connect4.web import link
from connect4.web.wire import request_line
from tests.connect4.web.rig import eventually
from tests.strategies import CHARACTERS

CODE = "\r\x03\x04print(6*7)#"


def test_a_phone_plays_against_the_person_at_the_knob(pico, cabled):
    pico.do(lambda board: (board.turn(1), board.press(), board.play("4")))
    assert cabled.play("/game/knob", "5")["moves"] == [3, 4]
    eventually(lambda: pico.board.picture().split()[-1] == "...YR..B")
    pico.do(lambda board: board.play("1"))
    eventually(lambda: cabled.read("/game/knob")["moves"] == [3, 4, 0])


def test_an_absent_board_is_503_and_an_unplug_heals(pico, unplugged):
    unplugged.wait_for_refusal("nothing is plugged in")
    assert unplugged.post("/game").status_code == 503
    pico.plug_in()
    unplugged.wait_for_board()
    game = unplugged.start()
    with unplugged.live("game=" + game.removeprefix("/game/")) as live:
        record = unplugged.play(game, "4")
        pico.unplug()
        live.next("status", lambda message: message["away"])
        assert unplugged.get(game).status_code == 503
        pico.plug_in()
        assert live.next("game")["game"] == record
        unplugged.play(game, "4")
        assert live.next("game")["game"]["moves"] == [3, 3]


def test_a_reset_is_503_while_it_boots_and_then_heals(pico, cabled):
    game = cabled.start()
    with cabled.live("watch=games") as live:
        live.next("status")
        pico.do(lambda board: board.cut())
        assert live.next("status")["away"] == "the board is starting"
        assert live.next("status")["away"] is None
        cabled.play(game, "4")
        assert live.next("game")["game"]["moves"] == [3]


def test_a_board_found_at_the_repl_hears_nothing_but_the_probe(pico, unplugged):
    pico.plug_in(at_repl=True)
    unplugged.wait_for_refusal("REPL")
    assert unplugged.post("/game", json={"playerNames": {"1": CODE}}).status_code == 503
    assert unplugged.get("/game/print(1)").status_code == 503
    assert unplugged.patch("/settings", json={"level": CODE}).status_code == 503
    with unplugged.live() as live:
        live.knob("down")
        assert "REPL" in live.next("error")["detail"]
    assert re.fullmatch(
        rb'({"jsonrpc":"2.0","id":\d+,"method":"get_status","params":\[\]}\r)+', pico.heard
    )


def test_ctrl_c_is_503_until_the_game_continues(pico, cabled):
    game = cabled.start(playerNames={"1": CODE})
    pico.do(lambda board: board.type(b"\x03"))
    cabled.wait_for_refusal("REPL")
    assert cabled.patch(game, json={"column": 0}).status_code == 503
    id = game.removeprefix("/game/")
    pico.do(lambda board: board.send(f"\rapp.games.drop_token('{id}', 1, 6)\rapp.run()"))
    cabled.wait_for_board()
    assert cabled.play(game, "1")["moves"] == [6, 0]
    assert re.fullmatch(rb"[ -~\r]+", pico.heard)


def test_a_silent_board_is_503(pico, cabled, monkeypatch):
    monkeypatch.setattr(link, "_ANSWER_S", 0.1)
    pico.frozen = True
    response = cabled.get("/game")
    assert (response.status_code, response.json()["detail"]) == (503, "the board does not answer")
    monkeypatch.undo()
    pico.frozen = False
    cabled.wait_for_board()


def test_moves_that_wait_together_mean_the_same_turn(pico, cabled, monkeypatch):
    game = cabled.start()
    methods, call = [], link.Link.call
    monkeypatch.setattr(link.Link, "call", lambda *given: methods.append(given[1]) or call(*given))
    pico.frozen = True
    with ThreadPoolExecutor() as pool:
        answers = [pool.submit(cabled.patch, game, json={"column": n}) for n in (2, 3)]
        eventually(lambda: methods.count("drop_token") == 2)
        pico.frozen = False
    assert sorted(answer.result().status_code for answer in answers) == [200, 409]


def test_a_lost_notification_is_noticed(pico, cabled):
    game = cabled.start()
    with cabled.live("game=" + game.removeprefix("/game/")) as live:
        live.next("game")
        pico.loses = lambda line: re.search(rb'"method":"(game|moved)"', line)
        assert cabled.patch(game, json={"column": 3}).json()["moves"] == [3]
        assert live.next("game")["game"]["moves"] == [3]


def test_spectators_add_no_call(pico, cabled):
    game = cabled.start()
    before = pico.methods()
    with ExitStack() as stack:
        query = "game=" + game.removeprefix("/game/")
        spectators = [stack.enter_context(cabled.live(query)) for _ in range(20)]
        cabled.play(game, "45")
        for spectator in spectators:
            spectator.next("game", lambda message: message["game"]["moves"] == [3, 4])
            cabled.read(game)
    assert pico.methods() == before + ["drop_token"] * 2


@given(st.text(CHARACTERS, max_size=20))
@example(CODE)
@example("\"\"\"'''\\")
def test_a_request_is_a_literal_and_no_tail_of_it_is_python(text):
    line = request_line(7, "set_settings", ({text: text}, 3)).decode("ascii")
    assert json.loads(line)["params"] == [{text: text}, 3]
    assert line[:-1].isprintable() and isinstance(ast.literal_eval(line), dict)
    for start in range(1, len(line) - 1):
        with pytest.raises(SyntaxError):
            ast.parse(line[start:].strip())
