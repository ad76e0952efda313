import pytest

from host_sim.chip import LIBRARIES

TASKS = [
    "frames",
    "knob",
    "computer",
    "replies",
    "clock",
    "jobs",
    "host",
    "usb_in",
    "usb_out",
    "uart_in",
    "uart_out",
]
ERROR_SIGN = "R......R .R....R. ..R..R.. ...RR... ...RR... ..R..R.. .R....R. R......R"


@pytest.fixture
def playing(board):
    board.start_computer_game()
    board.play("4")
    board.before = board.moves()
    return board


def assert_the_game_goes_on(board):
    board.wait_until_ready()
    if board.state == "menu":
        board.press()
    assert board.moves() == board.before
    board.play("1")
    assert len(board.moves()) == 4


def test_the_list_of_drills_names_every_task(playing):
    assert playing.ask("drill").split("tasks: ")[1].strip().split(", ") == sorted(TASKS)


def test_a_bug_inside_a_move_is_logged_with_its_traceback_and_costs_nothing(playing):
    playing.send("drill move")
    playing.press()
    playing.wait(500)
    assert 'File "firmware/game/games.py"' in playing.log()
    assert "restarting task knob" in playing.log()
    assert_the_game_goes_on(playing)
    playing.cut()
    assert "Drill: a bug inside a move" in playing.ask("crash")


@pytest.mark.parametrize("task", TASKS)
def test_a_killed_task_is_restarted(playing, task):
    playing.send("drill kill " + task)
    playing.wait(500)
    assert "restarting task " + task in playing.log()
    assert_the_game_goes_on(playing)
    assert playing.resets == 0


@pytest.mark.parametrize("drill", ["hang", "supervisor"])
def test_the_watchdog_catches_what_the_supervisor_cannot(playing, drill):
    playing.send("drill " + drill)
    playing.wait(9000)
    assert playing.resets == 1
    assert "watchdog" in playing.ask("crash")
    assert_the_game_goes_on(playing)


def test_a_task_that_keeps_failing_resets_the_board(playing):
    playing.send("drill crashloop clock")
    playing.wait(3000)
    assert playing.resets == 1
    assert "task clock keeps failing" in playing.log()
    assert "a task that cannot start" in playing.ask("crash")
    assert_the_game_goes_on(playing)


def test_a_board_that_keeps_resetting_stops_at_the_repl_with_a_sign(playing):
    for _ in range(3):
        playing.send("drill crashloop clock")
        playing.wait(3000)
    playing.wait(20_000)
    assert (playing.resets, playing.chip.at_repl, playing.picture()) == (3, True, ERROR_SIGN)
    playing.cut()
    assert_the_game_goes_on(playing)


def test_resets_far_apart_do_not_add_up(boards):
    board = boards(settings={"demo_after_s": "never"})
    for _ in range(3):
        board.send("drill hang")
        board.wait(320_000)
    assert (board.resets, board.state) == (3, "menu")


def test_a_fault_in_one_game_touches_no_other(playing):
    playing.call("create_game", "other", "Ada", "red")
    playing.call("join_game", "other", "Pico", "yellow", "easy")
    playing.send("drill move")
    assert "internal error" in playing.ask("move 1 other")
    drill = playing.chip._runtime.load("firmware.console.drills")._spoil_next_move
    playing.chip.app.games.listeners.append(lambda game, change: len(game.moves) == 1 and drill())
    playing.send("move 1 other")
    playing.wait(1000)
    assert playing.log().count("Drill: a bug") == 2
    assert len(playing.moves("other")) == 2
    assert_the_game_goes_on(playing)


@pytest.mark.parametrize("after_ms", [0, 3, 6, 10, 50, 400, 700, 760, 1100])
def test_ctrl_c_gives_the_repl_at_any_time_and_the_game_continues(board, after_ms):
    board.start_computer_game()
    board.set_button(True)
    board.wait(80)
    board.set_button(False)
    board.wait(13 + after_ms)
    board.type(b"\x03")
    board.wait(20_000)
    assert board.log().endswith("Inspect `app`; `app.run()` continues the game.\n>>> ")
    assert board.resets == 0
    board.send("app.run()")
    board.wait_until_ready()
    board.play("1")
    moves = board.moves()
    assert len(moves) in (2, 4)
    board.cut()
    assert board.moves() == moves


def test_a_move_made_at_the_repl_is_on_the_panel_afterwards(board):
    board.start_two_player_game()
    board.type(b"\x03")
    board.wait(100)
    assert "'playing'" in board.ask('app.games.drop_token("knob", 1, 0)')
    board.send("app.run()")
    board.wait_until_ready()
    assert board.picture().split()[::7] == ["...R....", "Y......B"]


def test_one_line_starts_it_after_an_editors_soft_reset(playing):
    playing.type(b"\x03\x03")
    playing.wait(100)
    playing.type(b"\x04")
    playing.wait(20_000)
    playing.send("from main import app")
    playing.wait(500)
    assert_the_game_goes_on(playing)
    assert "watchdog" not in playing.log()


def test_holding_the_button_at_power_up_skips_the_game(board):
    board.power_off()
    board.set_button(True)
    board.power_on(wait=False)
    board.press(3000)
    board.wait(20_000)
    assert board.chip.at_repl
    assert (
        board.picture() == "........ G....... .G...... ..G..... .G...... G....... ....GGGG ........"
    )
    board.send("app.run()")
    board.wait_until_ready()
    assert board.state == "menu"


def test_a_missing_library_shows_the_error_sign_and_is_named(boards):
    board = boards(libraries={"neopixel": LIBRARIES["neopixel"]})
    board.wait(20_000)
    assert (board.picture(), board.resets) == (ERROR_SIGN, 0)
    assert "no module named 'rotary_irq_rp2'" in board.log()


@pytest.mark.parametrize(
    "module", ["system.supervisor", "settings.settings", "display.panel", "ai.engine"]
)
def test_whatever_fails_at_the_start_leaves_a_record_and_the_cross_if_it_can(
    boards, tmp_path, module
):
    (tmp_path / "broken.py").write_text("raise ImportError('spoilt')")
    board = boards(libraries=LIBRARIES | {"firmware." + module: tmp_path / "broken.py"})
    assert board.chip.at_repl
    assert b"the start failed" in board.files()["crash.txt"]
    assert b"spoilt" in board.files()["crash.txt"]
    assert (board.picture() == ERROR_SIGN) == (module != "display.panel")


def out_of_heap(*arguments):
    raise MemoryError


def test_the_last_resort_for_a_full_heap_is_a_restart_that_keeps_the_game(playing):
    playing.chip.app.parts.panel.show = out_of_heap
    playing.wait(5000)
    assert playing.resets == 1
    assert "the heap kept running out" in playing.ask("crash")
    assert_the_game_goes_on(playing)


def test_a_fault_is_saved_as_soon_as_there_is_heap_for_that(board):
    board.wait(3000)
    builtins = board.chip._runtime._builtins
    real_open, builtins["open"] = builtins["open"], out_of_heap
    board.chip.app.faults.record(MemoryError("no gap"), "a test")
    board.wait(1000)
    builtins["open"] = real_open
    board.wait(300)
    assert b"MemoryError: no gap" in board.files()["crash.txt"]
    assert board.log().count("no gap") == 1
