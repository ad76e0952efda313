"""The other rules, over REST."""

import random

import pytest

from connect4.web.positions import RULES, numbers_of
from tests.connect4.web.rig import eventually


def refusal(response):
    assert response.is_client_error, response.text
    return response.json()["detail"]


@pytest.mark.parametrize("rules", RULES)
def test_any_rules_are_played_by_their_legal_moves_and_replayed_by_their_steps(api, rules):
    game = api.start(rules=rules, cols=5, rows=4)
    record, boards = api.read(game), []
    while not record["isGameOver"]:
        move = record["legal"][-(len(boards) ** 2) % len(record["legal"])]
        record = api.patch(game, json={"move": move["move"]}).json()
        assert next(iter(record["steps"][-1])) == move["cell"]
        assert record["moveString"].endswith(move["word"])
        boards.append(record["board"])
    board = dict.fromkeys(record["board"], 0)
    for step, then in zip(record["steps"], boards, strict=True):
        board |= step
        assert board == then
    query = f"rules={rules}&cols=5&rows=4&moves={record['moveString']}"
    assert api.read("/position?" + query).items() < record.items()
    assert api.post(game + "/rematch").json()["rules"] == rules
    assert rules in {total["rules"] for total in api.read("/totals")}


def test_a_pop_is_a_move_a_board_or_a_word(api):
    popped = api.read(api.start(rules="pop_out", moves="4 4, P4"))
    assert (popped["moves"], popped["moveString"], popped["lastPlayer"]) == ([3, 3, -4], "44p4", 1)
    assert popped["steps"][-1] == {"5_3": 2, "4_3": 0}
    assert popped["legal"][-1] == {"move": -4, "word": "p4", "cell": "5_3"}
    assert popped["phrases"] == {"-4": "a pop of column 4"}
    for body in ({"move": -4}, {"board": popped["board"]}):
        game = api.start(rules="pop_out", moves=[3, 3])
        assert api.patch(game, json=body).json()["moves"] == popped["moves"]
    assert api.read("/position?rules=pop_out&cols=12&moves=12,1,p12")["moves"] == [11, 0, -12]


def test_a_move_that_the_rules_lack_names_its_cause(api):
    game = api.start(rules="pop_out", moves="45")
    for response, cause in [
        (api.patch(game, json={"move": -5}), "no disc of the mover's"),
        (api.patch(game, json={"move": -4, "column": 3}), "not both"),
        (api.patch(game, json={"move": -4, "playerNames": {"1": "Ada"}}), "with a drop"),
        (api.patch(api.start(moves="45"), json={"move": -4}), "no such column"),
        (
            api.post("/game", json={"rules": "three", "moves": "45p4"}),
            "move 3 is 'p4', a pop of column 4, which is for the rules pop_out",
        ),
        (api.post("/game", json={"rules": "six"}), "pop_out"),
        (api.post("/game", json={"rules": "five", "cols": 4, "rows": 4}), "no line of 5"),
    ]:
        assert cause in refusal(response)
    assert api.read(game)["moveString"] == "45"


def test_other_rules_get_a_guess_and_nothing_proven(api):
    game = api.start(rules="three", moves="1122", level="easy")
    for _ in range(2):
        hint = api.post(game + "/hint").json()
        assert hint == {"column": 2, "proven": False, "result": "unknown", "plies": None}
    assert api.read(game)["hints"] == 1
    for response in [
        api.post(game + "/hint?prove=true"),
        api.post("/game", json={"rules": "three", "level": "perfect"}),
        *(api.get(path + "?rules=three") for path in ("/hint", "/analysis", "/review")),
        api.get("/review/steps?rules=three"),
    ]:
        assert "needs the classic rules" in refusal(response)
    api.play(game, "7")
    eventually(lambda: len(api.read(game)["moves"]) == 6)


def test_the_longest_game_can_be_undone_and_stopped_but_not_given(api):
    grid, dice = RULES["pop_out"](12, 12), random.Random(1)
    while len(grid.moves) < 199:
        grid = grid.after(dice.choice([one for one in grid.legal() if not grid.after(one).over]))
    moves, wishes = numbers_of(grid), {"rules": "pop_out", "cols": 12, "rows": 12}
    assert "180 moves at most" in refusal(api.post("/game", json={"moves": moves[:181], **wishes}))
    game = api.start(moves=moves[:180], **wishes)
    for move in moves[180:]:
        record = api.patch(game, json={"move": move}).json()
    assert api.patch(game, json=record).json()["error"] == "OutOfTurn"  # and not too large
    record = api.post(game + "/undo").json()
    assert record["moves"] == moves[:-1]
    assert api.delete(game, params={"unchangedSince": record["lastUpdate"]}).is_success
