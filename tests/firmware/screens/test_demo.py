import pytest

from host_sim.parts import DARK
from tests.player import YELLOW_WINS

ARRIVE = {
    "menu": lambda board: board.turn(+2),
    "play": lambda board: board.start_two_player_game(),
    "game_over": lambda board: (
        board.start_two_player_game(),
        board.play(YELLOW_WINS),
        board.turn(1),
    ),
    "settings": lambda board: board.hold(),
    "pause": lambda board: (board.start_two_player_game(), board.hold()),
}


@pytest.mark.parametrize("state", ARRIVE)
def test_it_starts_after_60_seconds_in_any_state(board, state):
    ARRIVE[state](board)
    board.wait(59_500)
    assert board.state == state
    board.wait(600)
    assert board.state == "demo"


@pytest.mark.parametrize(
    "touch", [lambda b: b.turn(+1), lambda b: b.turn(-4), lambda b: b.press(), lambda b: b.hold()]
)
def test_a_touch_returns_to_the_menu_and_does_nothing_else(board, touch):
    menu = board.picture()
    board.wait(65_000)
    touch(board)
    board.wait(500)
    assert (board.state, board.picture()) == ("menu", menu)
    board.turn(+1)
    assert board.picture() != menu


def test_the_hovering_disc_fades_from_50_seconds(board):
    board.start_two_player_game()
    full = board.pixel(3, 0)
    board.wait(49_800)
    assert board.pixel(3, 0) == full
    drives = [frame[3][0] for frame in board.watch(9800)]
    assert drives == sorted(drives, reverse=True)
    assert 0 < drives[-1] < full[0] / 5
    board.turn(+1)
    assert board.pixel(4, 0) == full


def test_varied_silent_games_write_nothing_and_then_the_panel_goes_dark(boards):
    board = boards(settings={"music": True, "dark_after_min": 4})
    board.wait(60_100)
    board.tones.clear()
    board.wait(4 * 60_000 - 2000)
    results = [line for line in board.log().splitlines() if "demo: result" in line]
    assert 4 <= len(results) < 16
    assert len({line.split("result")[1] for line in results}) > 2
    assert (board.state, board.flash.writes, list(board.tones)) == ("demo", 0, [])
    board.wait(3000)
    assert set(board.watch(60_000)) == {DARK}
    board.press()
    assert board.state == "menu"
    assert board.frame != DARK


@pytest.mark.parametrize(("wait", "state"), [("never", "menu"), (20, "demo")])
def test_the_wait_is_a_setting(boards, wait, state):
    board = boards(settings={"demo_after_s": wait})
    board.wait(21_000 if state == "demo" else 200_000)
    assert board.state == state


def test_no_frame_of_it_has_a_colour_of_the_game_that_it_interrupts(board):
    board.start_two_player_game()
    board.play("45")
    of_the_game = set(board.frame) - {(0, 0, 0)}
    board.wait_until(lambda: board.state == "demo")
    board.wait(100)
    assert not of_the_game & {colour for frame in board.watch(20_000) for colour in frame}
    assert {(x, 1) for x in range(8)} <= board.changing()
