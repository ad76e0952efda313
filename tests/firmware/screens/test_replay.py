import pytest

from tests.player import SLIP_DECIDES, YELLOW_WINS


def replay(board, moves):
    board.start_two_player_game()
    board.play(moves)
    board.hold()


def notes(board):
    return [line.split("replay: ")[1] for line in board.log().splitlines() if "better" in line]


def test_it_goes_first_to_the_move_that_decided_the_game_and_shows_the_line(board):
    replay(board, "4455667")
    board.wait_until(lambda: b"better" in board.serial)
    board.wait_until(lambda: "G" in board.picture())
    first = notes(board)[0]
    assert first.startswith("move 4, column 5, allowed two threats, gave up a ")
    assert board.screen()["caption"].startswith("Replay, move 4: Red allowed two")


def test_a_missed_win_is_shown_with_the_four_that_it_would_have_made(boards):
    board = boards(settings={"cols": 4, "rows": 4})
    replay(board, "12121232")
    board.wait_until(lambda: b"replay: move 7" in board.serial, 30_000)
    assert notes(board) == ["move 7, column 3, missed win, gave up a win; column 1 was better"]
    assert (
        board.picture()
        == """
        ........
        .BBBBBB.
        .BG...B.
        .BYr..B.
        .BYr..B.
        .BYrY.B.
        .BBBBBB.
        ........
    """
    )
    assert board.blinking(1200) == {(4, 5)}
    board.wait(30_000)
    assert board.blinking() == {(3, y) for y in range(2, 6)}
    board.press()
    assert board.state == "menu"


@pytest.mark.parametrize(("deciding", "first_notes"), [(10, [15]), (11, [11, 13])])
def test_a_deciding_slip_comes_before_the_playback_only_after_move_ten(
    boards, deciding, first_notes
):
    board = boards(settings={"cols": 5, "rows": 4})
    replay(board, SLIP_DECIDES[deciding])
    board.wait_until(lambda: b"replay: move 1," in board.serial, 30_000)
    assert [int(note.split()[1].strip(",")) for note in notes(board)] == first_notes


def test_turning_steps_through_it_and_a_long_press_plays_on_as_a_new_game(board):
    replay(board, YELLOW_WINS)
    board.turn(+9)
    board.hold()
    assert "refused: turn back" in board.log()
    board.turn(-2)
    board.hold()
    board.play("1")
    state = board.call("get_state", "knob")
    assert (board.moves(), state["given_moves"], state["status"]) == ("121211", 5, "playing")
    assert board.call("get_past_game", 1)["move_count"] == 7
    board.call("stop_game", "knob")
    assert board.ask("history").count("played on from move 5") == 1


def test_it_brings_back_a_game_that_was_replaced_by_accident(board):
    board.start_two_player_game()
    board.play("4453")
    board.cut()
    board.start_two_player_game()
    board.play("1")
    board.cut()
    board.hold()
    board.choose("settings: replay")
    board.hold()
    board.play("2")
    assert board.moves() == "44532"
