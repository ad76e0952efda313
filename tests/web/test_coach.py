"""Hints, undo, analysis and review over REST."""

import json
import queue
from concurrent.futures import ThreadPoolExecutor

import pytest

from connect4.web.background import serving
from tests.web.rig import PATIENCE_S, Client, ScriptedWire, eventually


@pytest.mark.parametrize(
    "cols, given, string",
    [(7, [3, 3, 4], "445"), (7, "4, 4, 5", "445"), (9, "991", "991"), (12, "12 1,11", "12,1,11")],
)
def test_a_game_starts_from_moves_and_gives_them_back(api, cols, given, string):
    record = api.read(api.start(cols=cols, moves=given))
    assert (record["moveString"], record["activePlayer"]) == (string, 2)
    assert api.read(f"/position?cols={cols}&moves={string}").items() < record.items()


def test_the_computer_may_start(api):
    game = api.start(level="beginner", computer=1)
    eventually(lambda: api.read(game)["moves"])
    assert api.read(game)["playerNames"] == {"1": "Computer", "2": "Red"}


@pytest.mark.parametrize(
    "wishes, cause",
    [
        ({"moves": "448"}, "move 3"),
        ({"moves": [0] * 7}, "move 7: the column is full"),
        ({"moves": "12121212"}, "move 8: the game is over"),
        ({"moves": "1212121"}, "over"),
        ({"moves": "1x", "cols": 9}, "only columns"),
        ({"moves": [True]}, "moves: "),
        ({"computer": 1}, "with a level"),
    ],
)
def test_an_impossible_start_names_its_cause(api, wishes, cause):
    response = api.post("/game", json=wishes)
    assert response.is_client_error and cause in response.json()["detail"]
    assert api.read("/game?which=active")["total"] == 0


def test_a_hint_and_an_undo_are_counted(api):
    game = api.start(moves="121212")
    assert api.post(game + "/hint").json() == {"column": 0, "proven": True, "result": "win"}
    assert api.post(game + "/undo?unchangedSince=1").json()["error"] == "GameChanged"
    record = api.post(game + "/undo").json()
    assert (record["moveString"], record["hints"], record["undos"]) == ("12121", 1, 1)
    assert api.post(api.start() + "/undo").is_client_error
    assert api.post(api.start(cols=8) + "/hint").status_code == 422


def test_analysis_and_review(api):
    found = api.read("/analysis?moves=12121")
    assert found["columns"][1:] == ["loss"] * 6
    review = api.read("/review?moves=1212131")
    note = next(note for note in review["notes"] if note["move"] == 6)
    assert (note["why"], note["better"]) == ("missed_block", 0)
    assert note["line"] == ["2_0", "3_0", "4_0", "5_0"]
    assert review["leaders"][6:] == [1, 1]


def test_long_work_holds_up_no_other_call():
    class Slow(ScriptedWire):
        waiting = queue.SimpleQueue()

        def send(self, data):
            self.waiting.put(json.loads(data)["id"]) if b"analyse" in data else super().send(data)

    wire = Slow(get_totals=[], cancel=None)
    with serving(wire) as address, Client(address) as client, ThreadPoolExecutor() as pool:
        answers, ids = [], []
        for moves in "12":
            answers.append(pool.submit(client.read, f"/analysis?moves={moves}"))
            ids.append(wire.waiting.get(timeout=PATIENCE_S))
        assert client.read("/totals") == []
        for best in (1, 0):
            result = {"result": "win", "best": best, "columns": []}
            wire.say(json.dumps({"jsonrpc": "2.0", "id": ids[best], "result": result}))
            assert answers[best].result()["best"] == best
