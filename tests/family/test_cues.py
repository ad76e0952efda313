"""What the panel shows to someone who has read nothing."""

import pytest

from connect4.captions import caption
from host_sim import frames
from tests.family.test_match import RED_WINS
from tests.family.test_payoff import against_the_computer
from tests.player import CELEBRATION_MS, YELLOW_WINS, in_the_grid


def has_hold_cue(board):
    board.wait(12_000)
    return any("WWWW" in picture.split()[1] for picture in board.pictures(2500))


def test_whoever_hesitates_is_shown_the_long_press_in_the_border(board):
    board.start_two_player_game()
    board.play("44")
    assert board.changing(11_000) == set()
    assert board.changing(4000) == {(x, 1) for x in range(8)}
    board.wait(3500)
    assert "W" in board.picture()
    board.turn(+1)
    assert "W" not in board.picture()


def test_once_the_long_press_is_found_its_cue_is_gone_for_good(board):
    board.start_two_player_game()
    assert has_hold_cue(board)
    board.hold()
    board.press()
    assert not has_hold_cue(board)
    board.play(YELLOW_WINS)
    board.wait(5000)
    board.cut()
    board.press()
    assert not has_hold_cue(board)


def test_an_idle_menu_points_to_the_puzzles(board):
    board.wait(13_000)
    assert board.picture().split()[2] == "...Y.GG."


def test_a_result_points_to_the_rematch_until_the_knob_is_turned(board):
    board.start_two_player_game()
    board.play(YELLOW_WINS)
    board.wait(CELEBRATION_MS)
    assert ["......G.", "BBBGGGGG"] in [picture.split()[:2] for picture in board.pictures(1500)]
    board.turn(+1)
    assert (board.screen()["entry"], board.top_row()) == ("again", "W.W.W.W.")
    board.turn(-1)
    assert board.changing() == in_the_grid(board.changing())


def test_the_puzzles_entry_shows_how_many_are_solved(board):
    for column in range(7):
        board.call("answer_puzzle", 0, [column])
    against_the_computer(board, RED_WINS)
    board.wait_until_ready()
    board.turn(+3)
    board.wait(1300)
    assert board.picture().split()[2:7] == "YY...G.. ..Y.GG.. .Y...G.. .....G.. .Y..GGG.".split()
    assert "1 solved" in caption(board.screen(), "classic")


@pytest.mark.parametrize(
    ("level", "moves", "word"),
    [("auto", YELLOW_WINS, "stronger"), ("auto", RED_WINS, "weaker"), ("easy", RED_WINS, None)],
)
def test_auto_shows_which_way_it_has_gone(boards, level, moves, word):
    board = boards(settings={"level": level})
    against_the_computer(board, moves)
    tops = {picture[:17] for picture in board.pictures(7000)}
    heads = {"stronger": "...GG...\nBBGBBGBB", "weaker": "..W..W..\nBBBWWBBB"}
    assert [name for name in heads if heads[name] in tops] == ([word] if word else [])
    assert (f"is now {word}" in caption(board.screen(), "classic")) == bool(word)


@pytest.mark.parametrize("moves", [YELLOW_WINS, RED_WINS])
def test_nothing_around_a_result_has_a_players_colour(board, moves):
    board.start_two_player_game()
    board.play(moves)
    for frame in board.watch(5000):
        rows = frames.letters(frame).upper().split()
        assert not {"Y", "R"} & {*rows[0], *rows[1], *(row[7] for row in rows)}
