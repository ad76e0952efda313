import pytest

from host_sim.wiring import Wiring
from tests.player import HARD_TO_PROVE


@pytest.mark.parametrize("bounces", [1, 10, 100])
def test_contact_bounce_never_doubles_a_press(board, bounces):
    board.turn(+1)
    board.bounces = bounces
    board.press()
    board.wait(1000)
    assert (board.state, board.moves()) == ("play", "")
    board.press()
    board.wait(1000)
    assert board.moves() == "4"


def test_a_glitch_is_neither_a_press_nor_a_release(board):
    board.press(2)
    assert board.state == "menu"
    board.set_button(True)
    board.wait(100)
    board.set_button(False)
    board.wait(2)
    board.press(100)
    board.wait(1000)
    assert (board.state, board.moves()) == ("play", "")


def test_a_press_acts_on_release_where_the_button_went_down(board):
    board.start_two_player_game()
    board.turn(+1)
    board.set_button(True)
    board.turn(+1, detent_ms=8)
    board.turn(+1)
    assert board.moves() == ""
    board.press(0)
    assert board.moves() == "5"


def test_a_fast_bouncing_spin_loses_no_detent_while_the_search_runs(board):
    board.start_two_player_game()
    board.type(f"analyse {HARD_TO_PROVE}\r".encode())
    board.wait(100)
    board.serial.clear()
    board.bounces = 2
    for detents in (-3, +6, -6, +6, -6):
        board.turn(detents, detent_ms=10, let_go=False)
    assert "analysis" not in board.log()
    assert board.log().count("select: column") == 27


def test_presses_while_a_disc_falls_or_the_computer_thinks_never_play(board):
    board.start_computer_game()
    board.press()
    for _ in range(5):
        board.press()
    board.hold(900)  # goes down in the computer's turn, and up in the person's
    board.wait(3000)
    assert len(board.moves()) == 2


def test_a_button_that_is_down_at_power_up_starts_nothing(board):
    board.power_off()
    board.set_button(True)
    board.power_on(wait=False)
    board.press(1500)
    board.wait_until_ready()
    assert board.state == "menu"


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("half_step", [False, True])
@pytest.mark.parametrize("invert", [False, True])
def test_every_kind_of_encoder_moves_one_column_a_click(boards, reverse, half_step, invert):
    kind = {"knob_reverse": reverse, "knob_half_step": half_step, "knob_invert": invert}
    board = boards(settings=kind, wiring=Wiring(**kind))
    board.turn(+1)
    board.cut()  # a half-step encoder now rests on its other code
    board.turn(+1)
    board.press()
    columns = []
    for step in (+1, +1, -1, -1, -1):
        board.turn(step)
        columns.append(board.top_row().index("Y"))
    assert columns == [4, 5, 4, 3, 2]
    assert board.call("get_state", "knob")["level"] is None
