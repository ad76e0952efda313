import pytest

from tests.player import YELLOW_WINS

SLOW_TO_PROVE = "464724733235"


def pause(board, entry):
    board.hold()
    board.choose("pause: " + entry)


def test_the_top_row_fills_from_the_first_second_and_an_early_release_is_a_press(board):
    board.start_two_player_game()
    board.set_button(True)
    board.wait(950)
    assert board.top_row() == "...Y...."
    assert [p.split()[0].count("W") for p in board.pictures(1000)] == list(range(9))
    board.press(0)
    assert board.moves() == "4"


def test_a_long_press_drops_nothing_and_opens_on_back(board):
    board.start_two_player_game()
    board.play("45")
    before = board.picture()
    board.hold()
    assert (
        board.picture()
        == """
        ........
        ...G....
        ..GG....
        .GGGGGG.
        .GGGGGG.
        ..GG....
        ...G....
        ........
    """
    )
    board.press()
    assert (board.picture(), board.moves()) == (before, "45")


def test_undo_takes_back_one_move_for_good(board):
    board.start_two_player_game()
    board.play("453")
    pause(board, "undo")
    assert board.picture().split()[::7] == ["...Y....", "...YR..B"]
    board.cut()
    assert board.moves() == "45"


def test_undo_against_the_computer_goes_back_to_the_persons_turn(board):
    board.start_computer_game()
    board.play("4")
    first = board.moves()
    board.play("1")
    pause(board, "undo")
    board.wait(2000)
    assert board.moves() == first


def test_the_picture_of_undo_follows_a_change_from_elsewhere(board):
    board.start_two_player_game()
    board.play("1")
    board.hold()
    board.turn(+1)
    board.send("undo")
    assert "Y" not in "".join(board.pictures(1500)).upper()


def test_with_nothing_to_undo_it_is_refused(board):
    board.start_two_player_game()
    pause(board, "undo")
    assert board.state == "pause"
    assert "refused: no undo" in board.log()


@pytest.mark.parametrize(
    ("moves", "columns", "mark"),
    [
        ("121212", "1", "G"),  # a win on the spot
        ("14634175776474252656531457253246172213316", "3", "W"),  # a draw is all there is
        ("44556", "37", "B"),  # lost, whatever it plays
    ],
)
def test_a_hint_has_the_colour_of_its_proven_result(board, moves, columns, mark):
    board.start_two_player_game()
    board.play(moves)
    pause(board, "hint")
    board.wait(960)
    ((x, y),) = board.blinking()
    assert {picture.split()[y][x] for picture in board.pictures(600)} == {".", mark}
    assert board.top_row()[x] != "."
    assert board.moves() == moves
    assert str(x + 1) in columns


def test_leaving_keeps_the_game_to_resume(board):
    board.start_two_player_game()
    board.play("45")
    pause(board, "leave")
    assert board.log().endswith("menu: resume the game\n")
    board.press()
    board.play("6")
    assert board.moves() == "456"


def test_history_records_hints_and_undo(board):
    board.start_two_player_game()
    board.play("7")
    pause(board, "undo")
    pause(board, "hint")
    board.wait(1000)
    board.play(YELLOW_WINS)
    board.cut()
    assert "with hints, with undo" in board.ask("history")


def test_a_hint_guesses_within_a_second_and_changes_colour_when_it_knows(board):
    board.start_two_player_game()
    board.play(SLOW_TO_PROVE)
    pause(board, "hint")
    assert board.log().endswith("a guess\n")
    assert "Hint: column" in board.screen()["caption"]
    assert not set("GW") & set("".join(board.pictures(300)))
    board.wait_until(lambda: b"a proven" in board.serial)
    assert set("GW") & set("".join(board.pictures(600)))
