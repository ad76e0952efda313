"""The words for the firmware's real screens."""

from connect4.captions import caption
from host_sim import paths
from tests.player import YELLOW_WINS


def words(board, palette="classic"):
    return caption(board.call("get_screen"), palette, board.settings)


def test_they_follow_a_game_from_the_menu_to_its_result(board):
    assert words(board).startswith("Menu: one bar, play the computer.")
    board.start_two_player_game()
    board.play(YELLOW_WINS[0])
    assert (words(board), words(board, "colour_blind")) == ("Red to move.", "Blue to move.")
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
    screen = board.call("get_screen")
    for told in (screen, screen | {"facts": None}):  # as older firmware tells it
        assert "keeping the game" in caption(told, "classic")
    board.press()
    board.start_two_player_game()
    board.hold()
    board.turn(-1)
    screen = board.call("get_screen")
    assert screen["kept"]  # the earlier game
    for told in (screen, screen | {"facts": None}):
        assert "dropping this unplayed game" in caption(told, "classic")


def test_the_demo_says_that_a_game_is_kept(board):
    board.call("set_settings", {"demo_after_s": 15})
    board.start_two_player_game()
    board.play("4")
    board.wait(16_000)
    assert words(board).startswith("This is the demo; your game is kept.")


def test_every_screen_has_words_of_its_own():
    files = (paths.FIRMWARE / "states").glob("*.py")
    names = [file.stem for file in files if "class Screen(" in file.read_text("utf-8")]
    player = {"name": "Yellow", "colour": "yellow", "computer": False}
    game = {"status": "playing", "turn": 1, "winner": 0, "players": [player]}
    facts = {"puzzle": {"number": 1, "discs": 2}}
    for name in names:
        screen = {"screen": name, "entry": None, "game": game, "kept": False}
        said = caption(screen | {"facts": facts.get(name)}, "classic")
        assert len(said.split()) > 2, name
    assert "menu" in names
