import pytest

from tests.player import Refused


def start(board, rules, opponent="two players"):
    board.choose("menu: other games")
    board.choose("other games: " + rules)
    board.choose("other games: " + opponent)


def test_three_in_a_row_wins_and_a_rematch_keeps_the_rules(board):
    start(board, "three")
    board.play("11223")
    assert board.state == "game_over"
    assert board.blinking() >= {(0, 7), (1, 7), (2, 7)}
    board.choose("game over: again")
    assert board.call("get_state", "knob")["rules"] == "three"


def test_the_menus_own_games_follow_the_setting_alone(board):
    start(board, "five")
    board.cut()
    board.press()
    assert board.call("get_state", "knob")["rules"] == "classic"
    board.send("set rules pop out")
    board.cut()
    board.press()
    assert board.call("get_state", "knob")["rules"] == "pop_out"


def test_turning_past_the_last_column_walks_through_ones_own_bottom_discs(board):
    start(board, "pop_out")
    board.play("2361")
    board.turn(+3)
    for cell in ((5, 7), (1, 7), (1, 7)):
        board.turn(+1)
        assert board.changing(500) == {cell} and board.top_row() == "........"
    board.turn(-2)
    assert board.top_row() == "......Y."


def test_a_popped_column_is_seen_to_fall_and_outlasts_a_cut(board):
    start(board, "pop_out")
    board.play("4441")
    board.turn(+4)
    board.set_button(True)
    board.wait(80)
    board.set_button(False)
    columns = ["".join(row[3] for row in p.split()[5:]) for p in board.pictures(600)]
    steps = [now for was, now in zip([""] + columns, columns, strict=False) if now != was]
    assert steps[-3:] == ["YR.", "Y.R", ".YR"]
    board.cut()
    assert board.ask("moves").endswith("moves: 4441p4\n")


def test_a_pop_is_replayed_from_the_history_and_never_reviewed(board):
    start(board, "pop_out")
    board.play("12737461p1")
    board.wait(3000)
    board.cut()
    assert board.call("get_past_game", 1)["winner"] == 2
    assert "needs the classic rules" in board.ask("review 1")
    board.send("replay 1")
    board.wait_until(lambda: b"replay: move 9, a pop of column 1" in board.serial)
    assert "gave up" not in board.log()


def test_nothing_is_perfect_or_proven_and_auto_stays_as_it_was(boards):
    board = boards(settings={"level": "perfect"})
    start(board, "three", "play the computer")
    assert board.call("get_state", "knob")["level"] == "hard"
    assert board.call("hint", "knob", True)["proven"] is False
    with pytest.raises(Refused, match="perfect needs the classic rules"):
        board.call("start_game", "g", ["Ada", "Bo"], 6, 7, "perfect", 2, [], "red", "five")
    board.send("set level auto")
    board.cut()
    start(board, "three", "play the computer")
    while board.state == "play":
        board.play(str(board.call("hint", "knob")["column"] + 1))
    (player,) = board.call("get_players")
    assert (player["games"], player["strength"], player["streak"]) == (1, 25, 0)


def test_whoever_hesitates_is_told_how_to_pop_until_someone_has(board):
    start(board, "pop_out")
    board.hold()
    board.press()
    for moves, is_told in (("43", True), ("p4", False)):
        board.play(moves)
        board.wait(12_000)
        assert any("G" in picture for picture in board.pictures(1500)) == is_told
