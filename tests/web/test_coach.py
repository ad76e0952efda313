"""Hints, undo, analysis and review over REST."""

import json
import socket
from contextlib import ExitStack

import pytest

from connect4.web import link
from tests.web.rig import eventually

# Beyond the book, and some 300,000 nodes: many seconds of the board's time.
HARD = "/analysis?moves=117711771177"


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
        ({"moves": "1x", "cols": 9}, "move 2 is 'x'"),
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
    assert api.read("/position?moves=4453+2")["moveString"] == "4453"  # 2 is a score
    found = api.read("/analysis?moves=12121&cols=5&rows=4")
    assert found["columns"][1:] == ["loss"] * 4
    review = api.read("/review?moves=1212131&cols=5&rows=4")
    note = next(note for note in review["notes"] if note["move"] == 6)
    assert (note["why"], note["better"]) == ("missed_block", 0)
    assert note["line"] == ["0_0", "1_0", "2_0", "3_0"]
    assert review["leaders"][6:] == [1, 1]


def jobs(pico):
    return len(pico.board.chip.app.calls.jobs)


def test_long_work_holds_up_no_move_and_ends_when_its_client_leaves(pico, cabled):
    game = cabled.start(level="beginner")
    with ExitStack() as clients:
        for _ in range(4):
            client = socket.create_connection(("127.0.0.1", cabled.base_url.port))
            clients.enter_context(client)
            client.sendall(f"GET {HARD} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        eventually(lambda: jobs(pico) == 4)
        cabled.play(game, "4")
        eventually(lambda: len(cabled.read(game)["moves"]) == 2)
        refused = cabled.get(HARD)
        assert (refused.status_code, refused.json()["error"]) == (429, "Busy")
        assert refused.headers["retry-after"]
    eventually(lambda: jobs(pico) == 0)
    assert pico.methods().count("cancel") == 4


def test_work_that_takes_too_long_is_cancelled(pico, cabled, monkeypatch):
    monkeypatch.setattr(link, "_LONG_WORK_S", 0.05)
    assert cabled.get(HARD).status_code == 504
    eventually(lambda: "cancel" in pico.methods() and jobs(pico) == 0)
    asked, cancelled = (
        next(json.loads(line) for line in pico.heard.split(b"\r") if method in line)
        for method in (b"analyse", b"cancel")
    )
    assert cancelled["params"] == [asked["id"]]


def test_a_puzzle_s_number_counts_from_1(api):
    count = api.read("/progress")["puzzles"]["count"]
    assert [api.get(f"/puzzle/{n}").is_success for n in (0, 1, count, count + 1)] == [0, 1, 1, 0]
