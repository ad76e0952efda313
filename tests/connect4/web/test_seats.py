"""The server's seats, where the page's tests do not reach."""

import json

from connect4.web.seats import Seats
from tests.player import YELLOW_WINS

GAME = {"id": "a", "players": [{"colour": one, "computer": False} for one in ("red", "yellow")]}


def sit(live, seat, **more):
    live.socket.send(json.dumps({"seat": seat, **more}))


def test_a_device_keeps_to_its_seat_and_a_program_needs_none(api):
    host, guest = {"Device": "host"}, {"Device": "guest"}
    game = api.post("/game", json={"moves": "44"}, headers=host).headers["location"]
    with api.live(f"game={game.removeprefix('/game/')}&device=guest&watch=seats") as live:
        assert live.next("seats") == {"type": "seats", "given": ["1", "2"], "seat": "none"}
        for seat, more in [("2", {}), ("both", {"by": "invitation"})]:
            sit(live, seat, **more)
            assert live.next("error")["error"] == "SeatTaken"
        sit(live, "2", by="force")
        assert "choice, invitation" in live.next("error")["detail"]
        sit(live, "2", by="invitation")
        assert live.next("seats")["seat"] == "2"
    for response in [
        api.patch(game, json={"column": 0}, headers=guest),
        api.post(game + "/undo", headers=guest),
        api.post(game + "/undo", headers=host),
    ]:
        assert (response.status_code, response.json()["error"]) == (409, "NoSeat")
    assert api.play(game, "12")["moveString"] == "4412"


def test_at_the_knob_a_seat_lasts_into_the_next_game_for_those_who_stay(pico, cabled):
    def device(name):
        return cabled.live(f"game=knob&device={name}&watch=seats")

    pico.do(lambda board: (board.turn(1), board.press(), board.play(YELLOW_WINS[:-1])))
    with device("stays") as stays:
        with device("leaves") as leaves:
            sit(leaves, "1")
            sit(stays, "2")
            stays.next("seats", lambda news: len(news["given"]) == 2)
        cabled.read("/status")
        pico.do(lambda board: board.play(YELLOW_WINS[-1]))
        assert stays.next("seats")["given"] == ["2"]
        pico.do(lambda board: (board.wait(3000), board.turn(1), board.press()))
        assert stays.next("seats")["seat"] == "1"  # red starts


def test_a_file_that_fails_costs_only_the_seats(tmp_path, caplog):
    file = tmp_path / ".seats"
    for damage in (b"\xff", b"[]", b'{"game a": {"red": 1}}'):
        file.write_bytes(damage)
        assert Seats(file).holders(GAME) == {}
    seats = Seats(file / "below a file")
    seats.sit(GAME, "phone", "2")
    assert seats.holders(GAME) == {"2": "phone"}
    assert "every seat is free" in caplog.text and "will not outlast" in caplog.text
