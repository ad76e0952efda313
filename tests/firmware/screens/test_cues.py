"""What the panel shows to someone who has read nothing."""

import pytest

from host_sim import frames
from host_sim.wiring import Wiring
from tests.firmware.display.test_payoff import against_the_computer
from tests.firmware.screens.test_game_over import RED_WINS
from tests.player import CELEBRATION_MS, YELLOW_WINS, in_the_grid


def lines(board):
    return board.picture().split()


def passing(board, ms, ink="W"):
    """The five rows of whatever passes the seventh column meanwhile, without the gaps around it."""
    pictures = [picture.split() for picture in board.pictures(ms)]
    columns = [[row[6] for row in rows[2:7]] for rows in pictures]
    return ["".join(row).replace(ink, "#").strip(".") for row in zip(*columns, strict=True)]


def has_hold_cue(board):
    board.wait(12_000)
    return any("G" in picture for picture in board.pictures(2500))


def test_whoever_hesitates_is_told_to_hold_in_words_that_cover_no_disc(board):
    board.start_two_player_game()
    board.play("444")
    position = board.picture()
    assert board.changing(11_000) == set()
    pictures = board.pictures(4000)
    assert ["G.G", "G.G", "GGG", "G.G", "G.G"] in [
        [r[:3] for r in p.split()[2:7]] for p in pictures
    ]
    for picture in pictures:
        assert all(now == was for now, was in zip(picture, position, strict=True) if was in "YR")
    board.turn(+1)
    assert "G" not in board.picture()


def test_a_frame_of_six_rows_gets_its_cues(boards):
    shape = {"panel_width": 7, "panel_height": 6}
    board = boards(settings=shape, wiring=Wiring(**shape))

    def is_green(frame):
        return any(green and not red for red, green, _ in frame)

    board.start_two_player_game()
    assert not any(map(is_green, board.watch(11_000)))
    assert any(map(is_green, board.watch(3000)))
    board.play(YELLOW_WINS)
    assert any(map(is_green, board.watch(CELEBRATION_MS + 1000)))


def test_an_entry_that_the_knob_rests_on_scrolls_its_name_once(board):
    board.turn(+1)
    picture = board.picture()
    board.wait(1380)
    assert passing(board, 1100)[1].startswith("#..#...#.#")  # t, w, o
    board.wait(4000)
    assert board.picture() == picture and board.changing(4000) == set()


def test_no_name_passes_over_the_discs_of_a_kept_game(board):
    board.start_two_player_game()
    board.play("44")
    board.cut()
    board.turn(+1)
    board.turn(-1)
    assert not any("W" in picture for picture in board.pictures(4000))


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


def test_an_idle_menu_points_to_the_settings(board):
    assert has_hold_cue(board)
    board.turn(+1)
    assert lines(board)[7] == "..Y.R..B"


def test_a_result_points_to_the_rematch_until_the_knob_is_turned(board):
    board.start_two_player_game()
    board.play(YELLOW_WINS)
    board.wait(CELEBRATION_MS)
    assert ["......G.", "BBBGGGGG"] in [picture.split()[:2] for picture in board.pictures(1500)]
    board.turn(+1)
    assert (board.screen()["entry"], board.top_row()) == ("again", ".WWWWW..")
    board.turn(-1)
    assert board.changing() == in_the_grid(board.changing())


def test_the_puzzles_entry_shows_how_many_are_solved(board):
    for column in range(7):
        board.call("answer_puzzle", 0, [column])
    against_the_computer(board, RED_WINS)
    board.wait_until_ready()
    board.turn(-2)
    assert lines(board)[7] == ".YYYW..B"
    board.wait(8500)  # past its name
    assert lines(board)[2:7] == "......W. .....WW. ...G..W. G.G...W. .G...WWW".split()
    assert "1 solved" in board.screen()["caption"]


def test_a_count_of_two_digits_comes_after_its_tick(board):
    progress = board.chip.app.parts.store.progress().player()
    progress.solved = bytearray(b"\xff" * 14).ljust(len(progress.solved), b"\0")
    board.chip.app.parts.store.save_progress()
    against_the_computer(board, RED_WINS)
    board.wait_until_ready()
    board.turn(-2)
    board.wait(8500)  # past its name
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
    ending = {"stronger": ": harder", "weaker": ": easier", None: ""}[word]
    assert board.chip.app.ui.screen.label.lower() == "play again" + ending
    assert (f"is now {word}" in board.screen()["caption"]) == bool(word)


@pytest.mark.parametrize("moves", [YELLOW_WINS, RED_WINS])
def test_nothing_around_a_result_has_a_players_colour(board, moves):
    board.start_two_player_game()
    board.play(moves)
    for frame in board.watch(5000):
        rows = frames.letters(frame).upper().split()
        assert not {"Y", "R"} & {*rows[0], *rows[1], *(row[7] for row in rows)}


def test_a_result_that_is_left_alone_says_in_words_how_to_go_on(board):
    board.start_two_player_game()
    board.play(YELLOW_WINS)
    board.wait(12_000)
    assert any("G" in picture.split()[6] for picture in board.pictures(1000))
