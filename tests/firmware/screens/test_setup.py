import itertools
import random

import pytest

from firmware.settings.options import COLOUR_ORDERS, CORNERS, LINES
from host_sim.parts import DARK
from host_sim.wiring import Wiring

MENU = "........ BBBBBBBB" + " ...Y...B" * 6
LETTER_F = "........ .WWWWW.. .W...... .WWW.... .W...... .W...... .W...... ........"
TRAFFIC_LIGHT = "...RR... ...RR... ........ ...YY... ...YY... ........ ...GG... ...GG..."


def turn_until(board, looks_right):
    for _ in range(16):
        if looks_right():
            board.press()
            return
        board.turn(+1, detent_ms=20, let_go=False)
    raise AssertionError("no position of the knob looks right")


def shows_traffic_light(board):
    (_, *not_red), (green_a, _, green_b) = board.pixel(3, 0), board.pixel(3, 7)
    return board.picture() == TRAFFIC_LIGHT and not any([*not_red, green_a, green_b])


@pytest.mark.parametrize(
    ("number", "built"),
    list(enumerate(itertools.product(CORNERS, LINES, (False, True), COLOUR_ORDERS[:6]))),
    ids=str,
)
def test_the_set_up_finds_every_wiring_by_the_picture_alone(boards, number, built):
    board = boards(wiring=Wiring(*built, knob_reverse=number % 5 < 2))
    board.hold(10_200)
    turn_until(board, lambda: board.picture() == LETTER_F)
    turn_until(board, lambda: shows_traffic_light(board))
    board.turn(+6)
    board.follow_the_arrows()
    assert board.picture() == MENU
    board.cut()
    assert board.picture() == MENU
    board.press()
    board.turn(+1)
    assert board.top_row() == "....Y..."


@pytest.mark.parametrize("leave", ["hold", "press through"])
def test_the_set_up_can_be_left_without_a_change(board, leave):
    board.send("setup")
    if leave == "hold":
        board.turn(+3)
        board.hold()
    else:
        for _ in range(3):
            board.press()
    board.wait(200)
    assert board.picture() == MENU


def reach_the_proof_scrambled(board):
    board.send("setup")
    board.turn(+2)
    board.press()
    board.turn(+1)
    board.press()
    board.turn(-3)


@pytest.mark.parametrize("end", ["cut", "hold", "abandon", "guess"])
def test_a_scrambled_picture_is_not_kept_without_the_proof(board, end):
    chance = random.Random(1)
    reach_the_proof_scrambled(board)
    if end == "abandon":
        board.wait(301_000)
        board.press()  # out of the demo
    elif end == "guess":
        while board.state == "setup":
            board.wait(450)
            chance.choice((board.press, lambda: board.turn(1), lambda: board.turn(-1)))()
    else:
        getattr(board, end)()
    board.wait(200)
    assert (board.picture(), board.flash.writes) == (MENU, 0)


def test_the_proof_is_eight_arrows_of_three_kinds_and_a_slip_at_the_last_fails(board):
    seen = []
    for _ in range(3):
        board.send("setup")
        board.press()
        board.press()
        board.turn(-3)
        for left in range(7, -1, -1):
            board.wait(450)
            assert board.state == "setup"
            seen.append(board.arrow())
            step = seen[-1] if left else (seen[-1] + 2) % 3 - 1
            board.turn(-2 * step) if step else board.press()
        board.wait(200)
        assert (board.state, board.flash.writes) == ("menu", 0)
    assert set(seen) == {-1, 0, 1} and seen[:8] != seen[8:16]


@pytest.mark.parametrize("screen", ["setup", "selftest"])
def test_neither_gives_way_to_the_demo(board, screen):
    board.send(screen)
    board.wait(130_000)
    assert board.state == screen


def test_the_self_test_lights_each_led_and_logs_the_knob(board):
    board.hold(20_100)
    alone = {
        frame.index(max(frame)) for frame in board.watch(11_000) if frame.count((0, 0, 0)) == 63
    }
    assert alone == set(range(64))
    board.turn(-1)
    board.press()
    for line in ("turn left", "press", "A=1 B=1 button=0"):
        assert "selftest: " + line in board.log()
    board.hold()
    assert board.picture() == MENU


@pytest.mark.parametrize(
    "built",
    [
        {"pin_leds": 28, "pin_a": 10, "pin_b": 11, "pin_button": 12},
        {"led_timing": "400khz"},
        {"led_timing": "220,1000,580,640"},
    ],
)
def test_other_pins_and_timings_work_once_they_are_set(boards, built):
    assert boards(wiring=Wiring(**built)).frame == DARK
    board = boards(wiring=Wiring(**built), settings=built)
    board.start_two_player_game()
    board.play("5")
    assert board.picture().split()[-1] == "....Y..B"
