"""Hints, undo, analysis and review over REST."""

import json

import pytest

from connect4.web import hints
from tests.connect4.web.rig import eventually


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
    assert api.read("/position?moves=445566%0A11")["moveString"] == "44556611"
    assert api.read("/position?rules=pop_out&moves=1. 4 3 2. p4")["moves"] == [3, 2, -4]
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
    assert pico.methods() == ["start_game", "note_hint", "get_puzzle", "note_stumble"]
    cabled.play(game, str(hint["column"] + 1))
    assert cabled.post(game + "/hint").json()["plies"] == hint["plies"] - 1
    assert cabled.read(game)["hints"] == 2


def test_a_slow_proof_gives_a_guess_first(api, monkeypatch):
    monkeypatch.setattr(hints, "_PROOF_S", -1)
    game = api.start(moves="1177117", rows=5)
    assert api.post(game + "/hint").json()["proven"] is False
    assert api.read(game)["hints"] == 1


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
