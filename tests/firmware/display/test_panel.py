import pytest

from host_sim.frames import milliamps
from tests.player import CELEBRATION_MS, in_the_grid, table

FULL_BOARD_WIN = next(game["moves"] for game in table("games.tsv") if "move 42" in game["case"])
LINE = {(x, 2) for x in range(2, 6)}


def fill_the_board(board):
    board.start_two_player_game()
    for digit in FULL_BOARD_WIN[:-1]:
        board.send("move " + digit)
    board.wait_until_ready()
    board.play(FULL_BOARD_WIN[-1])


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"brightness": 100},
        {"brightness": 100, "max_ma": 100},
        {"brightness": 100, "max_ma": 100, "palette": "colour_blind"},
        {"brightness": 100, "max_ma": 900, "palette": "colour_blind"},
    ],
    ids=str,
)
def test_no_frame_passes_the_limit_and_steady_discs_do_not_flicker(boards, settings):
    board = boards(settings=settings)
    fill_the_board(board)
    assert len({frame[8] for _, frame in board.frames if any(frame[8])}) == 2  # or a white light
    board.wait(CELEBRATION_MS)
    assert in_the_grid(board.changing()) == in_the_grid(board.blinking()) == LINE
    board.press()
    board.hold()
    board.turn(-2)
    board.send("selftest")
    board.wait(11_000)
    peak, limit = max(milliamps(frame) for _, frame in board.frames), settings.get("max_ma", 400)
    assert 0.8 * limit < peak <= limit


def test_the_limit_keeps_the_hue(boards):
    free = boards(settings={"brightness": 100, "max_ma": 5000}).pixel(3, 7)
    limited = boards(settings={"brightness": 100}).pixel(3, 7)
    assert free[0] == 255 > 3 * limited[0]
    assert limited[1] / limited[0] == pytest.approx(free[1] / free[0], abs=0.02)


@pytest.mark.parametrize("palette", ["classic", "colour_blind"])
def test_at_every_brightness_both_players_and_their_dimmed_forms_differ(boards, palette):
    board = boards(settings={"palette": palette, "max_ma": 5000, "demo_after_s": 0})
    board.start_two_player_game()
    board.play("12")

    def at_each_brightness(x_yellow, x_red):
        for percent in range(1, 101):
            board.send(f"set brightness {percent}")
            yield board.pixel(x_yellow, 7), board.pixel(x_red, 7), board.pixel(7, 7)

    bright = list(at_each_brightness(0, 1))
    board.play("7676767")
    board.wait(CELEBRATION_MS)
    for in_play, dimmed in zip(bright, at_each_brightness(0, 1), strict=True):
        assert len({*in_play, *dimmed, (0, 0, 0)}) == 6
        lit = [tuple(map(bool, colour)) for colour in in_play]
        assert [tuple(map(bool, colour)) for colour in dimmed] == lit
        assert len(set(lit)) == 3
        assert max(dimmed[0]) * 4 < max(in_play[0])


def test_a_picture_that_is_hungrier_than_any_game_is_dimmed_to_the_limit(boards):
    board = boards(settings={"brightness": 100})
    board.chip.app.ui.screen.draw = lambda canvas: canvas.rect(0, 0, 8, 8, 1)
    board.wait(50)
    assert board.picture() == "YYYYYYYY " * 8
    assert 380 < milliamps(board.frame) <= 400


def test_a_still_picture_is_sent_again_each_second_but_not_while_the_knob_turns(board):
    board.start_two_player_game()
    board.wait(2000)
    assert len(board.watch(5000)) == 1 + 5
    board.turn(+3)
    sent = len(board.frames)
    board.turn(+60, let_go=False)
    assert len(board.frames) == sent


def test_newer_leds_turn_white_on_the_librarys_default_timing(boards):
    assert set(boards(settings={"led_timing": "400,850,800,450"}).frame) == {(255, 255, 255)}
