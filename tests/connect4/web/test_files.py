"""Files of games in and out, and the history's summary, over REST."""

import json
import socket
import time

import pytest

from connect4.notation.files import MAX_BYTES
from connect4.web import connections, files
from tests.connect4.web.rig import PATIENCE_S

CLUB = """\
[Yellow "Ann"] [Red "<i>Bo"] [Date "2026-03-01"] [Size "5x4"]
1. 1 2 2. 1 2 3. 1 3 {oops} 4. 1 1-0

[Yellow "Cy"]
1. 4 9 *

[Yellow "Di"] [Red "Ann"] [Rules "pop_out"] [Starts "red"]
1. 4 4 2. p4 0-1
"""


def lines(response):
    assert response.status_code == 200, response.text
    return [json.loads(line) for line in response.text.splitlines()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_each_game_of_a_file_has_its_facts_and_a_bad_one_costs_only_itself(api, encoding):
    first, bad, last = lines(api.post("/file", content=CLUB.encode(encoding)))
    assert (first["playerNames"], first["date"]) == ({"1": "Ann", "2": "<i>Bo"}, "2026-03-01")
    assert (first["moveString"], first["cols"], first["winner"]) == ("1212131", 5, 1)
    assert bad["place"] == "Line 4" and "move 2" in bad["problem"]
    assert (last["place"], last["moveString"], last["winner"]) == ("Line 7", "44p4", 2)


def test_what_a_file_does_not_say_is_in_the_query(api):
    (game,) = lines(api.post("/file?cols=9&zeroBased=true", content="808"))
    assert game["moveString"] == "919"
    board = "....\n" * 3 + "Y...\n"
    assert "problem" in lines(api.post("/file?cols=4&rows=4", content=board))[0]
    assert lines(api.post("/file?cols=4&rows=4&boards=true", content=board))[0]["moveString"] == "1"
    assert "no game" in lines(api.post("/file"))[0]["problem"]


def test_a_file_beyond_the_limit_is_refused_before_it_is_sent(api, monkeypatch):
    head = f"POST /file HTTP/1.1\r\nHost: localhost\r\nContent-Length: {MAX_BYTES + 1}\r\n\r\n"
    with socket.create_connection(("127.0.0.1", api.base_url.port), PATIENCE_S) as sender:
        sender.sendall(head.encode())
        assert sender.recv(100).startswith(b"HTTP/1.1 413")
    monkeypatch.setattr(files, "MAX_BYTES", 10)
    assert api.post("/file", content=[b"4453\n"] * 3).json()["error"] == "TooLarge"


def test_a_long_upload_has_time_while_it_keeps_coming(api, monkeypatch):
    def slowly():
        for _ in range(6):
            time.sleep(0.25)
            yield (b"#" * 999 + b"\n") * 260
        yield b"4453\n"

    monkeypatch.setattr(connections, "_REQUEST_S", 1.2)
    assert lines(api.post("/file", content=slowly()))[0]["moveString"] == "4453"


def test_the_history_is_exported_read_back_and_summed_up(own_api):
    api, size = own_api, {"cols": 5, "rows": 4}
    assert lines(api.get("/summary")) == [{"reviewed": 0, "games": 0, "players": []}]
    api.play(api.start(playerNames={"1": "=1+1", "2": "Bo"}, **size), "1212131")
    api.play(api.start(playerNames={"1": "bo", "2": "=1+1"}, rules="three"), "12121")
    for _ in range(10):
        api.delete(api.start(cols=12))
    for query in ("", "?csv=true"):
        response = api.get("/export" + query)
        games = lines(api.post("/file", content=response.content))
        assert [game["moveString"] for game in games] == ["1212131", "12121", *[""] * 10]
        assert (games[0]["playerNames"]["1"], games[1]["rules"]) == ("=1+1", "three")
    assert "'=1+1" in response.text and "connect4.csv" in response.headers["content-disposition"]

    whole = lines(api.get("/summary"))[-1]
    bo = next(player for player in whole["players"] if player["player"] == "Bo")
    assert (whole["reviewed"], bo["games"], bo["score"], bo["moves"]) == (12, 2, 1, 3)
    leaders = api.read("/review?moves=1212131&cols=5&rows=4")["leaders"]
    kept = sum(leaders[move - 1] == leaders[move] for move in (2, 4, 6)) / 3
    assert [share["kept"] for share in bo["shares"]] == [bo["kept"]] == [round(kept, 4)] != [1]
