"""The words for the firmware's real screens."""

from tests.player import YELLOW_WINS


def words(board):
    return board.call("get_screen")["caption"]


def test_they_follow_a_game_from_the_menu_to_its_result(board):
    assert words(board).startswith("Menu: one bar, play the computer.")
    board.start_two_player_game()
    board.play(YELLOW_WINS[0])
    assert words(board) == "Red to move."
    board.call("set_settings", {"palette": "colour_blind"})
    assert words(board) == "Blue to move."
    board.call("rename_player", "knob", 1, "Ada")
    board.hold()
    assert words(board).startswith("Paused: back to the game.")
    board.press()
    board.play(YELLOW_WINS[1:])
    board.wait(1000)
    assert words(board).startswith("Ada (yellow) wins.")


def test_each_setting_is_named_with_its_value(board):
    board.call("set_settings", {"demo_after_s": "never", "palette": "colour_blind", "cols": 5})
    board.hold()
    said = []
    for _ in range(8):
        board.turn(1)
        said.append(words(board).removeprefix("Settings: ").partition(". Turn")[0])
    assert said == [
        "the computer's level, auto",
        "who starts, you",
        "size, 5 columns by 6 rows",
        "brightness, 20%",
        "colours, colour-blind",
        "sound, on",
        "music, off",
        "seconds until the demo, never",
    ]


def test_the_pause_promises_to_keep_only_a_game_that_is_kept(board):
    board.start_two_player_game()
    board.play("4")
    board.hold()
    board.turn(-1)
    assert "keeping the game" in words(board)
    board.press()
    board.start_two_player_game()
    board.hold()
    board.turn(-1)
    assert board.call("get_screen")["kept"]  # the earlier game
    assert "dropping this unplayed game" in words(board)


def test_the_demo_says_that_a_game_is_kept(board):
    board.call("set_settings", {"demo_after_s": 15})
    board.start_two_player_game()
    board.play("4")
    board.wait(16_000)
    assert words(board).startswith("This is the demo; your game is kept.")


def test_every_screen_has_words_of_its_own(board):
    screens = board.chip.app.parts.screens
    assert len(screens) > 10
    plain = screens[0].__mro__[-2].caption
    assert [one.NAME for one in screens if not one.CAPTION and one.caption is plain] == []
