import re

import pytest

from host_sim.wiring import Wiring

BUTTONS = {"input": "buttons"}


@pytest.fixture
def playing(boards):
    def start(parts):
        board = boards(wiring=Wiring(**parts), settings=parts)
        board.start_two_player_game()
        return board

    return start


@pytest.mark.parametrize("bounces", [0, 5])
@pytest.mark.parametrize(
    "parts",
    [
        BUTTONS,
        BUTTONS | {"button_type": "normally_closed", "knob_reverse": True},
        BUTTONS | {"button_type": "active_high"},
        {"button_type": "normally_closed"},
        {"button_type": "active_high"},
        {"knob_quarter_step": True},
        {"knob_quarter_step": True, "knob_reverse": True, "knob_invert": True},
    ],
    ids=str,
)
def test_each_click_or_tap_is_one_column_and_a_press_drops(playing, parts, bounces):
    board = playing(parts)
    board.bounces = bounces
    for step in (+3, -1, +1, -6, +1):
        board.turn(step, detent_ms=15, let_go=False)
    board.press()
    assert "".join(re.findall(r"select: column (\d)", board.log())) == "567676543212"
    assert board.moves() == "2"
    board.wait(600)
    board.hold()
    assert board.state == "pause"


def test_a_held_button_repeats_after_a_while_and_stops_when_let_go(playing):
    board = playing(BUTTONS)
    board.hold_arrow(-1, 350)
    assert board.top_row() == "..Y....."
    board.hold_arrow(+1, 630)
    board.wait(1000)
    assert board.top_row() == ".....Y.."


def test_a_repeating_button_stops_when_drop_goes_down(playing):
    board = playing(BUTTONS)
    board.chip.gpio.set_contact(board.wiring.pin_a, True)
    board.wait(450)
    board.press(500)
    assert board.moves() == "2"


def test_buttons_that_are_not_set_get_one_hint_and_an_encoder_none(boards):
    board, usual = boards(wiring=Wiring(**BUTTONS)), boards()
    for each in (board, usual):
        each.wait(3000)
        assert "knob: " not in each.log()
        for step in (+1, -1):
            each.turn(step)
            each.wait(2500)
    assert board.log().count("set input buttons") == 1
    assert "knob: " not in usual.log()


@pytest.mark.parametrize(
    ("built", "set_as"),
    [
        ("normally_closed", "normally_open"),
        ("active_high", "normally_open"),
        ("normally_open", "normally_closed"),
    ],
)
def test_the_message_for_a_switch_of_another_kind_names_a_cure_that_works(boards, built, set_as):
    board = boards(wiring=Wiring(button_type=built), settings={"button_type": set_as})
    assert board.chip.at_repl
    for line in re.search(r"type `(.*?)`, then `(.*?)`", board.log()).groups():
        board.send(line)
        board.wait(1000)
    board.cut()
    board.press()
    assert board.state == "play"


def test_an_active_high_switch_is_pulled_down_and_still_skips_the_game_when_held(playing):
    board = playing({"button_type": "active_high"})
    assert board.chip.gpio._pulls[4] == 2
    board.power_off()
    board.set_button(True)
    board.power_on()
    assert board.chip.at_repl
