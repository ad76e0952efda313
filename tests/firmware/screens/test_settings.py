import pytest

from firmware.ai import LEVELS
from firmware.settings import options
from firmware.settings.options import OPTIONS


def change(board, entry, detents=None):
    board.hold()
    board.choose("settings: " + entry)
    if detents is not None:
        board.turn(detents)
        board.press()
    board.choose("settings: back")


def test_it_opens_on_back_with_the_level_next_and_every_picture_differs(board):
    board.hold()
    assert board.log().endswith("settings: back\n")
    pictures = []
    for _ in range(11):
        board.turn(+1)
        pictures.append(board.picture())
    assert (
        pictures[0]
        == """
        ........
        ........
        GGGGGGG.
        .W.G.W..
        .W.G.W..
        YYYGRRR.
        ...G....
        ..GGG...
    """
    )
    assert len(set(pictures)) == 11
    board.press()
    assert (board.state, board.flash.writes) == ("menu", 0)


@pytest.mark.parametrize(
    ("entry", "detents", "key", "value"),
    [
        ("level", +9, "level", "perfect"),
        ("starter", None, "starter", "computer"),
        ("size", -1, "rows", "5"),
        ("size", -20, "cols", "4"),
        ("brightness", -1, "brightness", "12"),
        ("palette", None, "palette", "colour_blind"),
        ("sound", None, "sound", "false"),
        ("music", None, "music", "true"),
        ("demo_after_s", +9, "demo_after_s", "never"),
    ],
)
def test_a_change_survives_a_power_cut(board, entry, detents, key, value):
    change(board, entry, detents)
    board.cut()
    assert board.setting(key) == value


def test_a_value_that_the_knob_rests_on_is_saved_without_a_press(board):
    board.hold()
    board.choose("settings: level")
    board.turn(+4)
    board.wait(1000)
    board.cut()
    assert board.setting("level") == "hard"


@pytest.mark.parametrize("level", LEVELS)
def test_a_game_starts_with_its_level_as_dots_that_delay_nothing(boards, level):
    board = boards(settings={"level": level})
    board.press()
    assert board.picture().count("G") == LEVELS.index(level) + 1
    board.press()
    assert board.moves()[0] == "4"
    assert "G" not in board.picture()


def test_level_and_size_wait_for_the_next_game_and_brightness_does_not(board):
    board.start_computer_game()
    board.play("4")
    before = board.pixel(0, 1)
    for line in ("set level hard", "set cols 5", "set brightness 10"):
        board.send(line)
    state = board.call("get_state", "knob")
    assert (state["level"], state["cols"]) == ("auto", 7)
    assert board.pixel(0, 1)[2] == before[2] // 2


def test_when_the_computer_starts_the_person_is_red(boards):
    board = boards(settings={"starter": "computer"})
    board.press()
    board.wait_until_ready()
    assert (board.top_row(), board.picture().count("Y")) == ("...R....", 1)


def test_a_small_board_has_its_border_around_it(boards):
    board = boards(settings={"cols": 5, "rows": 4})
    board.start_two_player_game()
    board.play("15")
    board.turn(+9)
    assert (
        board.picture()
        == """
        .....Y..
        BBBBBBB.
        B.....B.
        B.....B.
        B.....B.
        BY...RB.
        BBBBBBB.
        ........
    """
    )


@pytest.mark.parametrize("cols", range(4, 8))
@pytest.mark.parametrize("rows", range(4, 7))
def test_the_computer_plays_every_size(boards, cols, rows):
    board = boards(settings={"cols": cols, "rows": rows})
    board.start_computer_game()
    while board.state == "play":
        board.play(str(board.call("get_state", "knob")["board"][0].index(0) + 1))
    assert board.call("get_state", "knob")["status"] in ("won", "draw")
    assert "error" not in board.log()


def test_every_value_that_the_knob_offers_is_one_that_the_file_takes(board):
    for key, values in board.chip._runtime.load("firmware.screens.settings")._ENTRIES:
        for value in values if key in OPTIONS else ():
            assert options.parse(key, value) == value
