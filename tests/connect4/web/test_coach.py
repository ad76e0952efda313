"""Hints, undo, analysis and review over REST."""

import asyncio
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from connect4.engine.solver import Stopped
from connect4.web import hints, solver_process, thinker
from connect4.web.background import serving
from tests.connect4.web.rig import PATIENCE_S, ScriptedWire, eventually

HARD = "/analysis?cols=6&moves=16"  # its distances take some 50 million nodes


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
    assert api.post(game + "/hint").json() == dict(column=0, proven=True, result="win", plies=1)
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


def test_a_review_comes_in_steps(api):
    query = "?moves=1212131&cols=5&rows=4"
    steps = [json.loads(line) for line in api.get("/review/steps" + query).iter_lines()]
    judged = [step["judged"] for step in steps]
    assert judged == sorted(judged) and judged[0] < judged[-1] == 7
    assert steps[0]["notes"] and steps[-1] == api.read("/review" + query)
    assert api.get("/review/steps?cols=8").status_code == 422


def test_an_analysis_has_distances_and_a_line(api):
    found = api.read("/analysis?moves=412723")
    assert found["plies"][1:4] == [29, 29, 35] and found["line"][0] in (1, 2)
    end = api.read("/position?moves=412723" + "".join(str(col + 1) for col in found["line"]))
    assert (len(found["line"]), end["winner"]) == (29, 1)
    assert api.get("/analysis?cols=8").json()["error"] == "BadArgument"


def test_a_position_is_taken_in_every_notation(api):
    board = json.dumps([0] * 31 + [2] + [0] * 6 + [1, 0, 0, 0])
    for moves in ("1. d1 d2 1/2-1/2", "https://connect4.gamesolver.org/?pos=44", board):
        assert api.get("/position", params={"moves": moves}).json()["moveString"] == "44"
    assert "order" in api.get("/review", params={"moves": board}).json()["detail"]
    assert api.read("/position?cols=12&moves=l1 a1")["moves"] == [11, 0]


def test_the_board_searches_for_nothing_and_counts_a_hint_once(pico, cabled):
    game = cabled.start(moves="57557656766")
    for query in ("", "?prove=true"):
        hint = cabled.post(game + "/hint" + query).json()
        assert (hint["proven"], hint["result"], cabled.read(game)["hints"]) == (True, "win", 1)
    cabled.read("/analysis?moves=4453")
    cabled.read("/review?moves=4453")
    assert cabled.post("/puzzle/1", json={"played": [0]}).json()["verdict"] == "wrong"
    assert pico.methods() == ["start_game", "note_hint", "get_puzzle"]
    cabled.play(game, str(hint["column"] + 1))
    assert cabled.post(game + "/hint").json()["plies"] == hint["plies"] - 1
    assert cabled.read(game)["hints"] == 2


def test_a_slow_proof_gives_a_guess_first(api, monkeypatch):
    monkeypatch.setattr(hints, "_PROOF_S", 1e-6)
    game = api.start(moves="1177117", rows=5)
    assert api.post(game + "/hint").json()["proven"] is False
    assert api.read(game)["hints"] == 1


@pytest.fixture
def searches():
    """The questions that the solver's process has not answered."""
    process = solver_process.shared()
    process.prepared.result()
    eventually(lambda: not process.unanswered)
    return process.unanswered


def test_long_work_holds_up_no_move_and_ends_when_its_client_leaves(api, searches, monkeypatch):
    monkeypatch.setattr(thinker, "AT_ONCE", 2)
    game = api.start(level="beginner")
    with ExitStack() as clients:
        for _ in range(2):
            client = socket.create_connection(("127.0.0.1", api.base_url.port))
            clients.enter_context(client)
            client.sendall(f"GET {HARD} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        eventually(lambda: len(searches) == 2)
        api.play(game, "4")
        eventually(lambda: len(api.read(game)["moves"]) == 2)
        refused = api.get(HARD)
        assert (refused.status_code, refused.json()["error"]) == (429, "Busy")
        assert refused.headers["retry-after"]
        answers = list(searches.values())
    assert [type(answer.exception(PATIENCE_S)) for answer in answers] == [Stopped, Stopped]


def test_a_review_in_steps_ends_with_its_client_or_says_why_it_ended(api, monkeypatch):
    ended = []

    async def endless(self, name, game, on_progress):
        on_progress({"notes": [], "leaders": [], "deciding": None, "judged": 0})
        if game.moves:
            raise thinker.TooHard
        try:
            await asyncio.Event().wait()
        finally:
            ended.append(name)

    monkeypatch.setattr(thinker.Thinker, "ask", endless)
    with api.stream("GET", "/review/steps"):
        assert not ended
    eventually(lambda: ended)
    first, last = map(json.loads, api.get("/review/steps?moves=4").iter_lines())
    assert (first["judged"], last["error"]) == (0, "TooHard")


def test_work_that_takes_too_long_is_stopped(api, searches, monkeypatch):
    monkeypatch.setattr(thinker, "_PATIENCE_S", 0.05)
    assert api.get(HARD).status_code == 504
    eventually(lambda: not searches)


def test_ending_the_server_stops_its_searches(searches):
    with serving(ScriptedWire(), wait=False) as address:
        client = socket.create_connection(("127.0.0.1", int(address.rpartition(":")[2])))
        client.sendall(f"GET {HARD} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        eventually(lambda: searches)
    with client:
        assert b"Stopping" in client.makefile("rb").read()


def test_a_solver_that_was_killed_is_started_again(api, searches):
    with ThreadPoolExecutor() as pool:
        lost = pool.submit(api.get, HARD)
        eventually(lambda: searches)
        solver_process.shared()._process.kill()
        assert lost.result().json()["error"] == "SolverFault"
    assert api.read("/analysis?moves=121212")["line"] == [0]


def test_the_solved_puzzles_are_listed(own_api):
    for number in (2, 10):
        moves = own_api.read(f"/puzzle/{number}")["position"]["moveString"]
        played = [own_api.read(f"/hint?moves={moves}")["column"]]
        own_api.post(f"/puzzle/{number}", json={"played": played})
    listed = own_api.read("/puzzle")
    assert [puzzle["number"] for puzzle in listed if puzzle["solved"]] == [2, 10]


def test_a_puzzle_s_number_counts_from_1(api):
    count = api.read("/progress")["puzzles"]["count"]
    assert [api.get(f"/puzzle/{n}").is_success for n in (0, 1, count, count + 1)] == [0, 1, 1, 0]
