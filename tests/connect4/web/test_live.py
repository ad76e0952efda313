import json

import pytest
from websockets.exceptions import ConnectionClosed

from connect4.web.simulated import SimulatedWire
from host_sim.wiring import Wiring
from tests.connect4.web.rig import Client, eventually
from tests.player import YELLOW_WINS
from tools.serving import serving


def test_a_spectator_gets_its_own_game_only(api):
    mine, other = api.start(), api.start()
    with api.live("game=" + mine.removeprefix("/game/")) as live:
        assert live.next("status").items() >= {"away": None, "simulated": True}.items()
        assert live.next("game")["game"] == api.read(mine)
        api.play(other, "1")
        record = api.play(mine, "4")
        assert live.next("game")["game"] == record


def test_the_start_page_hears_of_every_game_and_of_the_history(api):
    with api.live("watch=games") as live:
        record = api.play(api.start(), YELLOW_WINS)
        assert live.next("game", lambda message: message["game"]["winner"])["game"] == record
        live.next("history")


def test_the_knob_works_the_panel(own_api):
    with own_api.live("game=knob&watch=panel&watch=log") as live:
        assert live.next("game")["game"] is None
        live.knob("right", "down", "up", "left", "down", "up")
        live.logged("move 1, yellow drops in column 3")
        pixels = live.next("frame", lambda frame: frame["pixels"][58] != "000000")["pixels"]
        red, green, blue = bytes.fromhex(pixels[58])
        assert red > green > 150 and blue == 0
        assert own_api.read("/game/knob")["moves"] == [2]


def test_a_wired_panel_shows_the_picture_once_the_settings_match(tmp_path):
    def is_doubled(frame):
        doubled = [frame["pixels"][y // 2 * 8 + x // 2] for y in range(16) for x in range(16)]
        lit = [[one != "000000" for one in row] for row in (doubled, frame["panel"]["pixels"])]
        return any(lit[0]) and lit[0] == lit[1]

    shape = {"panel_width": 16, "panel_height": 16, "colour_order": "grbw"}
    wire = SimulatedWire(tmp_path, wiring=Wiring(**shape))
    with serving(wire) as address, Client(address) as api, api.live("watch=panel") as live:
        assert not is_doubled(live.next("frame"))
        api.patch("/settings", json=shape)
        assert live.next("frame", is_doubled)["panel"]["width"] == 16


def test_a_button_is_its_client_s_and_rises_with_it_without_a_press(pico, cabled):
    with cabled.live("watch=log") as staying:
        with cabled.live() as leaving:
            # The error shows that the message before it has been dealt with.
            leaving.knob("down", "no such action")
            leaving.next("error")
            staying.knob("up", "no such action")
            staying.next("error")
        eventually(lambda: b'"cancel"' in pico.heard)
        staying.knob("right")
        staying.logged("menu: two players")
    assert cabled.get("/game/knob").status_code == 404


def test_a_wrong_message_or_topic_is_named(api):
    with api.live() as live:
        for message in ["{", b"\x03", "[]", '{"knob": {}}', "[" * 9000]:
            live.socket.send(message)
            assert "left, right" in live.next("error")["detail"]
    with api.live("watch=all") as live, pytest.raises(ConnectionClosed, match="watch must be"):
        live.next("status")


def test_a_late_message_does_not_work_the_knob(api):
    with api.live("watch=beat") as live:
        live.socket.send(json.dumps({"knob": "down", "deadline": live.next("beat")["time"] - 1}))
        assert "too late" in live.next("error")["detail"]


def say(device, **message):
    """The error shows that the message before it has been dealt with."""
    device.socket.send(json.dumps(message))
    device.knob("no such action")
    device.next("error")


def test_only_the_other_seat_can_allow_an_undo(api):
    game = api.start()
    api.play(game, "445")
    query = "game=" + game.removeprefix("/game/")
    with api.live(query) as asker, api.live(query) as same_seat, api.live(query) as other_seat:
        for device, seat in ((asker, "1"), (same_seat, "1"), (other_seat, "2")):
            say(device, seat=seat)
        for own_side in (asker, same_seat):
            say(asker, undo="ask")
            say(own_side, undo="allow")
            assert api.read(game)["moveString"] == "445"
        say(other_seat, undo="allow")
        eventually(lambda: api.read(game)["moveString"] == "44")


def test_a_press_s_length_must_be_a_number(api):
    with api.live() as live:
        live.socket.send(json.dumps({"knob": "up", "heldMs": "long"}))
        assert "heldMs is a whole number" in live.next("error")["detail"]
