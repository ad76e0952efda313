import json

import pytest

from firmware.game import Games
from tests.player import HARD_TO_PROVE, SLIP_DECIDES, Refused


def columns(moves):
    return [int(digit) - 1 for digit in moves]


def begin(board, id, method, *params):
    request = {"jsonrpc": "2.0", "id": id, "method": method, "params": params}
    board.type(json.dumps(request).encode() + b"\r")
    board.wait(60)


def answers(board):
    found = [json.loads(line) for line in board.log().splitlines() if line.startswith("{")]
    return {answer["id"]: answer for answer in found}


def test_the_opening_is_known_for_every_column(board):
    found = board.call("analyse", columns("21"))
    assert [col + 1 for col in range(7) if found["columns"][col] == "win"] == [2, 5]
    assert found["result"] == "win" and found["best"] in (1, 4)
    assert "analysis: win; by column: 1 " in board.ask("analyse 2, 1")


@pytest.mark.parametrize("moves", ["4 4 5 3", "4-4-5-3", "[4,4,5,3]"])
def test_a_typed_list_is_read_however_it_is_separated(board, moves):
    assert "analysis: loss" in board.ask("analyse " + moves)


@pytest.mark.parametrize("moves", ["4453 2", "4453 -2", "4 4 5 3 -2"])
def test_a_score_is_never_taken_for_a_move(board, moves):
    assert "refused: that may end in a score" in board.ask("analyse " + moves)


def test_hint_and_undo_in_a_game_that_starts_from_given_moves(board):
    board.call("start_game", "g", ["Ada", "Bo"], 6, 7, None, 2, columns("121212"))
    assert board.call("hint", "g") == {"column": 0, "proven": True, "result": "win"}
    assert "hint: column 1, a proven win" in board.ask("hint g")
    with pytest.raises(Refused, match="other moves"):
        board.call("undo", "g", columns("12121"))
    state = board.call("undo", "g", columns("121212"))
    assert (state["hints"], state["undos"], state["given_moves"]) == (2, 1, 5)
    assert "12121" in board.ask("moves g").split()


def test_a_hint_that_is_cancelled_before_its_answer_is_not_counted(board):
    board.call("start_game", "g", ["Ada", "Bo"], 6, 7, None, 2, columns(HARD_TO_PROVE))
    begin(board, 1, "hint", "g", True)
    begin(board, 2, "cancel", 1)
    assert answers(board)[1]["error"]["data"] == "Cancelled"
    assert board.call("get_state", "g")["hints"] == 0


def test_the_computer_may_be_either_player(board):
    board.call("start_game", "g", ["It", "Ada"], 6, 7, "perfect", 1)
    board.wait(500)
    assert board.moves("g") == "4"


def test_a_review_names_the_mistakes_and_who_was_winning(board):
    review = board.call("review", columns("44556"))
    assert (review["notes"][0]["move"], review["notes"][0]["why"]) == (4, "allowed_two_threats")
    assert review["leaders"] == [1, 1, 1, 2, 1, 1]
    lines = board.ask("review 1212127").splitlines()
    assert "review: move 7, missed win, gave up a win; column 1 was better" in lines


@pytest.mark.parametrize(("deciding", "first_notes"), [(10, [15, 10]), (11, [11, 13])])
def test_a_deciding_slip_leads_the_review_only_after_move_ten(board, deciding, first_notes):
    review = board.call("review", columns(SLIP_DECIDES[deciding]), 4, 5)
    assert review["deciding"] == deciding
    assert [note["move"] for note in review["notes"][:2]] == first_notes


@pytest.mark.parametrize(
    ("method", "params", "why"),
    [
        ("analyse", [columns("1212121")], "the game is over"),
        ("analyse", [[7]], "move 1: no such column"),
        ("review", [[], 7, 7], "rows must be"),
        ("analyse", ["4453"], "a list of columns"),
        ("get_puzzle", [320], "0 to 319"),
        ("answer_puzzle", [0, []], "must end with"),
        ("hint", ["none"], "no game"),
    ],
)
def test_a_bad_question_is_refused_by_name(board, method, params, why):
    with pytest.raises(Refused, match=why):
        board.call(method, *params)


def test_long_work_blocks_nothing_is_bounded_and_can_be_cancelled(board):
    for id in "abcde":
        begin(board, id, "analyse", columns(HARD_TO_PROVE))
    board.turn(+1)
    board.press()
    board.play("4")
    begin(board, "move", "drop_token", "knob", 2, 3)
    for id in "abcd":
        begin(board, None, "cancel", id)
    found = answers(board)
    assert list(found)[:2] == ["e", "move"] and found["move"]["result"] == "playing"
    assert [found[id]["error"]["data"] for id in "abcde"] == ["Cancelled"] * 4 + ["Busy"]
    assert board.call("analyse", [])["best"] == 3


@pytest.mark.parametrize("level", ["easy", "auto"])
def test_on_cpython_the_computer_replies_at_once(level):
    games = Games()
    games.create_game("g", "Ada", "yellow")
    games.join_game("g", "It", "red", level)
    games.drop_token("g", 1, 3)
    assert games.get_state("g")["move_count"] == 2
