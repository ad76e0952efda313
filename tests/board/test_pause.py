import pytest

from tests.player import YELLOW_WINS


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
        ("44556", "37", "R"),  # lost: the mover's own colour promises nothing
    ],
)
def test_a_hint_is_marked_as_a_win_or_a_draw_only_where_proven(board, moves, columns, mark):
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


def test_a_long_press_replays_the_game_and_marks_what_was_given_up(board):
    board.type(b"\x03")
    board.wait(100)
    board.send("game = app.games.offer(4, 4, 'medium', 2)")
    board.send("[app.games.play(game, column) for column in (0, 1, 0, 1, 0, 1)]")
    board.send("app.run()")
    board.play("3")  # where column 1 wins
    assert board.moves() == "12121232"
    board.hold()
    board.wait_until(lambda: b"replay: move 7" in board.serial, 30_000)
    assert board.log().endswith("move 7, column 3, gave up a win that column 1 kept\n")
    assert (
        board.picture()
        == """
        ........
        .BBBBBB.
        .BG...B.
        .Byr..B.
        .Byr..B.
        .ByrY.B.
        .BBBBBB.
        ........
    """
    )
    assert board.blinking(1200) == {(4, 5)}
    board.wait(5000)
    assert board.log().count("gave up") == 1
    assert board.blinking() == {(3, y) for y in range(2, 6)}
    board.press()
    assert board.state == "menu"


def test_turning_steps_through_a_replay(board):
    board.start_two_player_game()
    board.play(YELLOW_WINS)
    board.send("replay")
    board.turn(-3)
    board.turn(+3)
    board.wait(3000)
    assert board.picture().split()[-2:] == ["Y......B", "YR.....B"]
