"""The level `bot`: the owner's /bot.py."""

import re
from itertools import pairwise

import pytest

from host_sim.paths import ROOT
from tests.player import Refused

LEFTMOST = "def play(position):\n    return position.playable[0]\n"
RIGHTMOST = LEFTMOST.replace("[0]", "[-1]")


@pytest.fixture
def against(boards):
    """A board in a game against a bot of that source."""

    def start(source):
        board = boards(settings={"level": "bot"})
        if source is not None:
            board.path("bot.py").write_bytes(source.encode())
        board.start_computer_game()
        return board

    return start


def in_play(*lines):
    return "def play(position):\n" + "".join(f"    {line}\n" for line in lines)


def test_it_plays_and_an_edit_needs_no_restart(against):
    board = against(LEFTMOST)
    board.play("4")
    board.path("bot.py").write_text(RIGHTMOST)
    board.play("4")
    assert board.moves() == "4147"


def test_a_file_as_notepad_saves_it_plays_the_same(against):
    board = against("\ufeff" + RIGHTMOST.replace("\n", "\r\n"))
    board.play("4")
    assert board.moves() == "47" and "error" not in board.log()


@pytest.mark.parametrize("name", ["greedy", "careful", "lookahead", "deepening"])
def test_the_panel_goes_on_while_an_example_thinks(against, name):
    board = against((ROOT / "examples" / f"{name}.py").read_text("utf-8"))
    began_ms = board.now_ms
    board.play("4")
    assert "computer: bot, /bot.py" in board.log()
    times = [ms for ms, _ in board.frames if ms > began_ms + 400]
    assert max(b - a for a, b in pairwise(times)) < 200


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (in_play("x = 1", "return 1 // 0"), ('"/bot.py", line 3', "ZeroDivisionError")),
        (in_play("return 7"), ("returned 7, not one of [0, 1, 2, 3, 4, 5, 6]",)),
        (in_play("return True"), ("returned True",)),
        (in_play("pass"), ("returned None",)),
        (in_play("position.after(9)"), ("line 2", "move 2 cannot be played: no such column")),
        (in_play("import sys", "sys.exit()"), ("line 3", "SystemExit")),
        (in_play("import numpy"), ("line 2", "no module named 'numpy'")),
        (in_play("import random", "random.gauss(0, 1)"), ("line 3", "gauss")),
        (in_play("x = []", "while 1: x.append(bytes(999))"), ("line 3", "MemoryError")),
        (in_play("play(position.after(0) and position)"), ("line 2", "maximum recursion depth")),
        ("def play(position)\n", ("line 1", "SyntaxError")),
        ("def agent(obs, config): return obs.bord", ("line 1", "there is no 'bord', only")),
        ("def mine(obs): return '3'", ("mine in /bot.py returned '3'",)),
        ("", ("no function play",)),
        (None, ("there is no /bot.py",)),
    ],
)
def test_a_fault_is_shown_and_logged_and_a_level_moves(against, source, cause):
    board = against(source)
    board.play("4")
    log = board.log()
    assert [part for part in (*cause, "medium makes this move") if part not in log] == []
    assert "firmware/" not in log
    assert len(board.moves()) == 2 and board.resets == 0
    cross = [y * 8 + x for y in range(1, 7) for x in sorted((y, 7 - y))]
    assert any([at for at in range(64) if any(frame[at])] == cross for _, frame in board.frames)


NAP = "import time; time.sleep(0.5)"
STUBBORN = in_play(
    "import time", "while True:", "  try: time.sleep(60)", "  except KeyboardInterrupt: pass"
)


def test_a_bot_has_its_ten_seconds_and_the_panel_goes_on(against):
    board = against(in_play(f"while position.after(0).time_left_ms: {NAP}", "return 6"))
    began_ms = board.now_ms
    board.play("4")
    assert board.moves() == "47" and board.now_ms - began_ms > 10_000
    times = [ms for ms, _ in board.frames if ms > began_ms + 400]
    assert max(b - a for a, b in pairwise(times)) < 200


@pytest.mark.parametrize(
    "lines",
    [
        ("while True: pass",),
        ("input()",),
        ("while True:", f"  try: {NAP}", "  except Exception: pass"),
        ("try: input()", "except BaseException: return 0"),
    ],
)
def test_it_is_stopped_after_ten_seconds(against, lines):
    board = against(in_play(*lines))
    board.play("4")
    log = board.log()
    (failed_s,) = re.findall(r"([\d.]+) the bot took over ten seconds", log)
    assert 10 < float(failed_s) < 11.5 and "Keyboard" not in log
    assert board.resets == 0 and board.call("get_state", "knob")["stand_ins"] == 1


def test_a_bot_that_will_not_stop_resets_the_board_and_the_game_goes_on(against):
    board = against(STUBBORN)
    for resets in range(1, 5):  # three of the firmware's own would stop the game
        board.play(str(resets))
        assert board.resets == resets and b"/bot.py, hung" in board.files()["crash.txt"]
        board.press()
        board.wait_until_ready()
        assert len(board.moves()) == 2 * resets


@pytest.mark.parametrize("is_in_a_frame", [False, True])
def test_ctrl_c_stops_the_game_while_the_bot_thinks(against, is_in_a_frame):
    board = against(in_play("import time; time.sleep(3)", "return 6"))
    board.press()
    board.wait(1000)
    while board.chip.clock.interrupts_off != is_in_a_frame:
        board.wait(1)
    board.type(b"\x03")
    board.wait(100)
    assert board.chip.at_repl and "Traceback" not in board.log()


COUNTER = "count = -1\n" + in_play("global count", "count += 1", "return count")


def test_its_variables_last_for_the_game(against):
    board = against(COUNTER)
    board.play("777")
    assert board.moves() == "717273"
    board.call("stop_game", "knob")
    assert board.chip.app.parts.questions.bot._kept == []


def test_a_bot_that_starts_keeps_them_too_and_the_next_game_has_none(boards):
    board = boards(settings={"level": "bot", "starter": "computer"})
    board.path("bot.py").write_text("print('loaded')\n" + COUNTER)
    board.start_computer_game()
    board.play("77")
    assert board.moves() == "17273"
    for _ in range(2):  # these games are only offered
        board.hold()
        board.choose("pause: leave")
        board.start_computer_game()
        board.wait_until_ready()
    assert board.log().count("bot: loaded") == 3
    board.play("7")
    assert board.moves() == "172"


def test_they_start_afresh_after_an_undo_or_a_power_cut(against):
    board = against(COUNTER)
    board.play("77")
    board.call("undo", "knob")
    board.play("66")
    board.cut()
    board.press()
    board.play("5")
    assert board.moves() == "71616251"


def test_a_position_that_comes_again_is_not_asked_again(against):
    board = against(COUNTER)
    board.play("77")
    board.call("undo", "knob")
    board.play("77")
    assert board.moves() == "717273"


def test_each_game_has_variables_and_modules_of_its_own(board):
    board.path("bot.py").write_text("from counter import play\n")
    board.path("counter.py").write_text(COUNTER)
    for id in "ab":
        board.call("start_game", id, ["Ada", "Bot"], 6, 7, "bot")
    for id in "abab":
        board.call("drop_token", id, 1, 6)
    assert board.moves("a") == board.moves("b") == "7172"


def test_they_make_way_when_the_heap_is_short(against):
    board = against("table = bytes(200_000)\n" + COUNTER)
    board.play("77")
    assert board.moves() == "7171" and "variables start afresh" in board.log()
    board.path("bot.py").write_text(COUNTER)
    board.play("6")
    board.chip.app.faults.record(MemoryError(), "elsewhere")
    board.wait(500)
    board.play("6")
    assert board.moves() == "71716161"


def test_it_imports_the_files_beside_it(boards, tmp_path):
    (tmp_path / "engine").mkdir()
    (tmp_path / "engine/side.py").write_text("RIGHT = 6\n")
    (tmp_path / "engine/think.py").write_text("from . import side\nprint('{')\n1 // side.RIGHT\n")
    (tmp_path / "mine.py").write_text("import engine.think\n" + in_play("return engine.side.RIGHT"))
    board = boards(settings={"level": "bot"}, bot=tmp_path / "mine.py")
    board.start_computer_game()
    board.play("4")
    assert board.moves() == "47" and " bot: {" in board.log()
    assert "engine" not in board.chip._runtime.modules


def test_a_long_file_in_pieces_keeps_its_texts_decorators_and_line_numbers(against):
    filler = "# " + "x" * 1600 + "\n"
    text = f'TEXT = """{filler}def no(\n"""\n'
    decorated = f"def same(f): return f\n{filler}@same\ndef one(): return 1\n"
    board = against("\ufeff" + text + decorated + filler + in_play("return one() // 0"))
    board.play("4")
    assert '"/bot.py", line 10, in play' in board.log()


DROP = "def play(board, col=0, mark=1): return 1 // 0\n"
LAST = "def last(state, settings): return settings.columns - 1\n"


@pytest.mark.parametrize(
    "source",
    [
        "def agent(obs, config): return 0\ndef better(obs, config): return 6\n",
        "def agent(board, mark): return 0\n" + LAST,
        DROP + LAST,
        "def play(board, col, mark): pass\n" + LAST,
        "def mine(obs): return obs['step'] + obs.mark + obs.board.index(1) - 35\n",
        "def play(obs, config): return config.rows\n",
        "import copy\ndef mine(obs, config): return copy.deepcopy(config).rows\n",
        "def make(): return lambda obs, config: 6\nmine = make()\n",
        "def play(p, depth=3):\n  return value(p, depth)\ndef value(p, depth): return 6\n",
        RIGHTMOST + "def agent(obs, config): return 0\n",
    ],
)
def test_play_plays_or_else_the_last_callable_as_on_kaggle(against, source):
    board = against(source)
    board.play("4")
    assert board.moves() == "47" and "error" not in board.log()


def test_print_reaches_the_log_a_line_at_a_time(against):
    board = against(
        in_play("print(position, 1, sep='-', end='')", "print('!\\n{', end='')", "return 0")
    )
    board.play("4")
    said = [line.split(" ", 1)[1] for line in board.log().splitlines() if " bot: " in line]
    assert said == ["bot: 4-1!", "bot: {"]


def test_it_has_the_random_numbers_of_a_pico(against):
    calls = "seed(1), random(), uniform(0, 1), randint(1, 2), randrange(3), getrandbits(4)"
    names = "seed, random, uniform, randint, randrange, getrandbits, choice"
    board = against(in_play(f"from random import {names}", calls, "return choice([6])"))
    board.play("4")
    assert board.moves() == "47"


def test_its_games_leave_auto_the_streak_and_the_cups_alone(against):
    board = against(LEFTMOST)
    before = board.call("get_progress")
    board.play("4444")
    assert board.state == "game_over" and not board.screen()["facts"]["first"]
    after = board.call("get_progress")
    assert after["match"]["yellow"] == 1
    assert after | {"match": None} == before
    assert [total["level"] for total in board.call("get_totals")] == ["bot"]


def test_a_game_in_which_medium_moved_is_not_the_bots_win(against):
    board = against(in_play("return 0 if len(position.moves) > 1 else None"))
    board.play("7")
    board.cut()
    board.press()
    while board.state != "game_over":
        board.wait_until_ready()
        rows = board.call("get_state", "knob")["board"]
        board.play(next(str(col + 1) for col in (1, 2, 4, 5, 6) if not rows[4][col]))
    state = board.call("get_state", "knob")
    assert (state["winner"], state["stand_ins"]) == (2, 1)
    assert "not the bot's win" in board.screen()["caption"]
    assert board.call("get_progress")["match"]["red"] == 0
    assert [total["result"] for total in board.call("get_totals")] == ["stand_in_won"]
    board.wait(3000)
    board.cut()
    assert "red wins with a stand-in, medium made 1 of the bot's moves" in board.ask("history")


def test_it_is_offered_only_while_the_file_is_there(board):
    def last_level_at_the_knob():
        board.hold()
        board.choose("settings: level")
        board.turn(8)
        board.press()
        board.turn(-1)
        board.press()
        return board.setting("level")

    assert "there is no /bot.py" in board.ask("set level bot")
    with pytest.raises(Refused, match="no /bot.py"):
        board.call("start_game", id="g", names=["Ada", "Bot"], level="bot")
    assert last_level_at_the_knob() == "perfect"
    board.path("bot.py").write_text(RIGHTMOST)
    assert last_level_at_the_knob() == "bot"
    board.call("start_game", id="g", names=["Ada", "Bot"], level="bot", computer=1)
    board.wait(500)
    assert board.moves("g") == "7"


def test_a_bot_that_hangs_in_its_trial_is_not_held_against_the_boards_own(boards):
    board = boards(settings={"level": "bot"})
    board.path("bot.py").write_text(RIGHTMOST)
    board.path("new").mkdir()
    board.path("new/bot.py").write_text(STUBBORN)
    board.type(b"\x03")
    board.wait(100)
    board.type(b"from firmware.trial import Trial; Trial('/new').run()\r")
    board.wait(20_000)
    board.start_computer_game()
    board.play("4")
    assert (board.resets, board.moves()) == (1, "47") and "crash.txt" not in board.files()
