import json

import pytest

from host_sim import frames
from host_sim.wiring import Wiring
from tests.firmware.display.test_panel import fill_the_board
from tests.firmware.screens.test_setup import LETTER_F, TRAFFIC_LIGHT
from tests.player import Refused

BENDS = "0-6,15-9,18-24,33-27,36-42,51-45"


def size(width, height, **more):
    return {"panel_width": width, "panel_height": height, **more}


@pytest.fixture
def built(boards):
    return lambda parts, **more: boards(wiring=Wiring(**parts), settings=parts | more)


def placed(picture, width, height):
    """An 8x8 picture at the largest whole scale, centred."""
    scale = min(width, height) // 8
    rows = ["".join(c * scale for c in row) for row in picture.split() for _ in range(scale)]
    top = (height - len(rows)) // 2
    rows = [""] * top + rows + [""] * (height - top - len(rows))
    return " ".join(("." * ((width - 8 * scale) // 2) + row).ljust(width, ".") for row in rows)


def drives(frame):
    colours = bytes.fromhex(frame["colours"])
    return tuple(tuple(colours[(ord(c) - 48) * 3 :][:3]) for c in frame["pixels"])


AFTER_45 = "...Y.... BBBBBBBB" + " .......B" * 5 + " ...YR..B"


@pytest.mark.parametrize(
    "parts",
    [
        size(16, 16, snake=True),
        size(32, 8, led_lines="columns", snake=True, first_led="top_right"),
        size(8, 32, first_led="bottom_left"),
        size(11, 10, first_led="bottom_right", led_lines="columns"),
        size(16, 16, panel_chain="snake_rows"),
        size(16, 16, panel_chain="columns", first_led="bottom_right", snake=True),
        size(32, 8, panel_chain="rows", colour_order="rgbw"),
        size(8, 8, colour_order="grbw"),
        size(8, 8, colour_order="wrgb", led_timing="400khz"),
        size(16, 16, led_timing="5000,5000,5000,5000"),
        size(8, 8, led_map="0-7,17-10,20-27,37-30,40-47,57-50,60-67,77-70"),
    ],
    ids=str,
)
def test_a_panel_shows_the_picture_scaled_and_centred(built, parts):
    board = built(parts)
    board.start_two_player_game()
    board.play("45")
    board.wait(200)
    assert board.picture() == placed(AFTER_45, parts["panel_width"], parts["panel_height"])
    frame = board.call("get_frame")
    assert frames.letters(drives(frame)).split() == AFTER_45.split()
    assert drives(frame["panel"]) == board.frame
    assert frame["panel"]["width"] == parts["panel_width"]


def test_chained_panels_are_numbered_as_the_manual_says(boards):
    """Two by two, the second row of panels from right to left."""
    first = (0, 64), (192, 128)
    leds = [first[y // 8][x // 8] + y % 8 * 8 + x % 8 for y in range(16) for x in range(16)]
    wiring = Wiring(**size(16, 16, led_map=",".join(map(str, leds))))
    board = boards(wiring=wiring, settings=size(16, 16, panel_chain="snake_rows"))
    board.start_two_player_game()
    board.play("45")
    assert board.picture() == placed(AFTER_45, 16, 16)


def test_a_spot_without_an_led_lights_no_other(built):
    board = built(size(8, 8, led_map="1-8,-1,9-62,0"))
    assert board.picture() == "........ .BBBBBBB" + " ...Y...B" * 6


def test_a_7x7_frame_has_the_aimed_disc_above_the_grid(built):
    board = built(size(7, 7, led_lines="columns", snake=True))
    board.start_two_player_game()
    board.play("17")
    assert board.picture() == "...Y..." + " ......." * 5 + " Y.....R"


def test_a_7x6_frame_has_the_aimed_disc_in_the_top_cell_and_white_over_a_full_column(built):
    board = built(size(7, 6, led_map=BENDS))
    board.start_two_player_game()
    board.play("444444")
    assert board.picture() == "...W... ...Y... ...R... ...Y... ...R... ...Y..."
    board.press()
    assert {picture[3] for picture in board.pictures(600)} == {"W", "R"}
    board.turn(+3)
    assert board.picture() == "...R..y ...Y... ...R... ...Y... ...R... ...Y..."


@pytest.mark.parametrize("height", [6, 7])
def test_on_a_frame_every_entry_of_the_menu_and_the_pause_has_its_own_picture(built, height):
    board = built(size(7, height))
    board.start_two_player_game()
    board.play("45")
    for _ in ("pause", "menu"):
        if board.state == "play":
            board.hold()
        else:
            board.choose("pause: leave")
        seen = {}
        while (entry := board.call("get_screen")["entry"]) not in seen:
            seen[entry] = board.picture().upper()
            board.turn(+1)
        assert len(set(seen.values())) == len(seen) >= 3
        assert all(picture.strip(".\n") for picture in seen.values())


def test_on_a_frame_the_choices_after_a_game_and_a_puzzle_are_whole(built):
    board = built(size(7, 6))
    board.start_two_player_game()
    board.play("1212121")
    board.turn_to("game over: puzzle")
    assert board.picture().split()[-1].startswith(".YYY")
    board.press()
    board.wait(300)
    assert board.picture() == "...W... ..WW... ...W... ...W... ..WWW.. ......."
    board.wait_until_ready()
    assert board.picture().split()[::5] == ["...y...", "..YYYR."]


@pytest.mark.parametrize(
    ("parts", "max_ma"),
    [(size(16, 16), 400), (size(16, 16), 270), (size(32, 8), 900), (size(7, 6), 100)],
    ids=str,
)
def test_the_current_limit_holds(built, parts, max_ma):
    board = built(parts, max_ma=max_ma, brightness=100)
    fill_the_board(board)
    board.send("selftest")
    board.chip.app.ui.screen.age_ms = len(board.frame) * 120 - 200
    board.wait(2800)
    assert max(frames.milliamps(frame) for _, frame in board.frames) <= max_ma


def test_it_says_what_the_idle_leds_leave(built):
    board = built(size(16, 16))
    assert "256 mA when dark, so max_ma 400 holds the brightness at 2%; 20% needs" in board.log()
    assert "warning" not in board.log()
    needed = board.log().split("20% needs ")[1].split()[0]
    assert "warning: panel: 256 LEDs" in board.ask("set max_ma 200")
    assert "leaves too little to light them; a game needs 380" in board.ask("settings")
    assert not any(map(any, board.frame))
    assert "panel: " not in board.ask("set max_ma " + needed) + board.ask("settings")
    assert board.call("get_settings")["max_brightness"] == 20


def test_a_smaller_setting_leaves_no_led_lit_beyond_it(built):
    board = built(size(16, 16))
    board.call("set_settings", size(8, 8))
    assert not any(map(any, board.frame[64:]))
    assert any(map(any, board.frame[:64]))
    assert "panel" not in board.call("get_frame")


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        (size(32, 16), "a panel of 32x16 has more than 256 LEDs"),
        (size(12, 8, panel_chain="rows"), "is not made of 8x8 ones"),
        ({"led_map": BENDS}, "a panel of 8x8 needs a led_map of 64, not 42"),
    ],
)
def test_settings_that_do_not_go_together_are_refused_and_ignored_in_the_file(boards, changes, why):
    board = boards(settings=changes)
    assert why in board.log()
    assert any(map(any, board.frame))
    with pytest.raises(Refused, match=why):
        boards().call("set_settings", changes)


def test_the_self_test_lights_each_led_of_a_long_chain_alone(built):
    board = built(size(16, 9))
    board.type(b"selftest\r")
    seen = [[at for at, led in enumerate(frame) if any(led)] for frame in board.watch(17_800)]
    assert list(dict.fromkeys(lit[0] for lit in seen if len(lit) == 1)) == list(range(144))
    assert len(seen[-1]) == 144


def turn_until(board, looks_right):
    for _ in range(140):
        if looks_right():
            return board.press()
        board.turn(+1, detent_ms=40, let_go=False)
    raise AssertionError("no position of the knob looks right")


def lit(frame):
    return [led for led in frame if any(led)]


@pytest.mark.parametrize(
    "parts",
    [
        size(16, 16, snake=True, knob_reverse=True),
        size(32, 8, first_led="top_right", colour_order="rgb"),
        size(16, 16, panel_chain="rows", colour_order="grbw"),
        size(8, 8, colour_order="rgbw", snake=True),
        size(7, 6, led_lines="columns", snake=True, first_led="bottom_left"),
        size(7, 7, snake=True, colour_order="wrgb"),
    ],
    ids=str,
)
def test_the_set_up_finds_a_panel_by_its_leds_alone(boards, parts):
    board = boards(wiring=Wiring(**parts))
    width, height = parts["panel_width"], parts["panel_height"]

    def shown(picture):
        if width > 7:
            return placed(picture, width, height)
        return " ".join(row[:4] + row[5:] for row in picture.split()[1 : 1 + height])

    def shows_f():
        shape = "".join("W" if any(led) else "." for led in board.frame)
        return shape == shown(LETTER_F).replace(" ", "")

    def last_blinks():
        return {len(lit(frame)) for frame in board.watch(500)[1:]} == {count, count - 1}

    count, light = width * height, TRAFFIC_LIGHT
    if "w" in board.wiring.colour_order:
        light = " ".join(".B" + row[2:] for row in light.split())
    board.hold(10_200)
    turn_until(board, lambda: {bool(lit(f)) for f in board.watch(800)[2:]} == {False, True})
    turn_until(board, lambda: len(set(lit(board.frame))) == 1)
    turn_until(board, last_blinks)
    turn_until(board, shows_f)
    turn_until(board, lambda: board.picture() == shown(light))
    board.turn(+3)
    board.follow_the_arrows()
    saved = json.loads(board.files()["settings.json"])
    assert Wiring(**saved) == board.wiring


def test_the_set_up_keeps_a_map(built):
    board = built(size(7, 6, led_map=BENDS))
    board.send("setup")
    for _ in range(3):
        board.press()
    board.wait(300)
    assert (board.state, board.setting("led_map")) == ("menu", BENDS)


def test_a_long_strip_may_be_replaced_more_often_than_there_are_dma_channels(built):
    board = built(size(16, 16))
    board.start_two_player_game()
    board.play("45")
    for low_ns in range(901, 915):
        board.ask(f"set led_timing 350,{low_ns},800,450")
    board.wait(200)
    assert board.picture() == placed(AFTER_45, 16, 16)
