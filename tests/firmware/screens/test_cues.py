"""What the panel shows to someone who has read nothing."""

import pytest

from host_sim import frames
from tests.firmware.display.test_payoff import against_the_computer
from tests.firmware.screens.test_game_over import RED_WINS
from tests.player import CELEBRATION_MS, YELLOW_WINS, in_the_grid

KNOB_UP = ["...Y.GGG", "BBBBBBGB"]
KNOB_DOWN = ["...Y..W.", "BBBBBGGG"]


def lines(board):
    return board.picture().split()


def has_hold_cue(board):
    board.wait(12_000)
    return any("GGG" in picture.split()[1] for picture in board.pictures(2500))


def test_whoever_hesitates_is_shown_a_knob_that_goes_down_and_stays(board):
    board.start_two_player_game()
    board.play("44")
    position = lines(board)[2:]
    assert board.changing(11_000) == set()
    board.wait(1400)
    assert lines(board) == KNOB_UP + position
    board.wait(700)
    assert lines(board) == KNOB_DOWN + position
    assert board.changing(1900) == set()
    board.turn(+1)
    assert lines(board)[:2] == ["....Y...", "BBBBBBBB"]


@pytest.mark.parametrize("detents", range(-3, 4))
def test_the_knob_keeps_clear_of_the_hovering_disc(board, detents):
    board.start_two_player_game()
    board.turn(detents)
    board.wait(12_400)
    assert "GGG" in board.top_row()
    assert board.top_row()[3 + detents] == "Y"


def test_a_frame_of_six_rows_gets_no_knob_over_its_discs(boards):
    board = boards(settings={"panel_width": 7, "panel_height": 6})
    board.start_two_player_game()
    board.wait(11_000)
    assert len({str(frame) for frame in board.watch(4000)}) <= 1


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
    seen = {(p.split()[1], p.split()[7]) for p in board.pictures(1000)}
    assert seen == {("BBBBBGGG", ".YYYW..B"), ("BBBBBGGG", ".YYY...B")}
    board.turn(+1)
    assert lines(board)[7] == "..Y.R..B"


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
    assert lines(board)[7] == ".YYYW..B"
    board.wait(1300)
    assert lines(board)[2:7] == "......W. .....WW. ...G..W. G.G...W. .G...WWW".split()
    assert "1 solved" in board.screen()["caption"]


def test_a_count_of_two_digits_comes_after_its_tick(board):
    progress = board.chip.app.parts.store.progress()
    progress.solved = bytearray(b"\xff" * 14).ljust(len(progress.solved), b"\0")
    board.chip.app.parts.store.save_progress()
    against_the_computer(board, RED_WINS)
    board.wait_until_ready()
    board.turn(+3)
    board.wait(1300)
    assert lines(board)[4:7] == ["...G....", "G.G.....", ".G......"]
    board.wait(500)
    assert lines(board)[1:7] == ".G...... ..W..WWW .WW....W ..W..WWW ..W..W.. .WWW.WWW".split()


@pytest.mark.parametrize(
    ("level", "moves", "word"),
    [("auto", YELLOW_WINS, "stronger"), ("auto", RED_WINS, "weaker"), ("easy", RED_WINS, None)],
)
def test_auto_shows_which_way_it_has_gone(boards, level, moves, word):
    board = boards(settings={"level": level})
    against_the_computer(board, moves)
    board.wait_until_ready()
    board.turn(+1)
    pictures = board.pictures(3500)
    heads = {"stronger": "....G...\n...GGG..", "weaker": "...RRR..\n....R..."}
    numbers = {name: {p for p in pictures if p.startswith(heads[name])} for name in heads}
    assert [name for name in heads if len(numbers[name]) > 1] == ([word] if word else [])
    assert (f"is now {word}" in board.screen()["caption"]) == bool(word)


@pytest.mark.parametrize("moves", [YELLOW_WINS, RED_WINS])
def test_nothing_around_a_result_has_a_players_colour(board, moves):
    board.start_two_player_game()
    board.play(moves)
    for frame in board.watch(5000):
        rows = frames.letters(frame).upper().split()
        assert not {"Y", "R"} & {*rows[0], *rows[1], *(row[7] for row in rows)}
