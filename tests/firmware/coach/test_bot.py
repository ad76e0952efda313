"""The level `bot`: the owner's /bot.py."""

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


@pytest.mark.parametrize("name", ["greedy", "careful", "lookahead"])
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
        (in_play("import random", "random.shuffle([])"), ("line 3", "shuffle")),
        (in_play("x = []", "while 1: x.append(bytes(999))"), ("line 3", "MemoryError")),
        (in_play("while 1: position.after(0)"), ("line 2", "over ten seconds")),
        (in_play("position.over", "play(position)"), ("line 2", "nested too deeply")),
        ("def play(position)\n", ("line 1", "SyntaxError")),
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


def test_a_loop_that_calls_nothing_resets_the_board_and_the_game_goes_on(against):
    board = against(in_play("import time", "while True: time.sleep(1)"))
    for resets in range(1, 5):  # three of the firmware's own would stop the game
        board.play(str(resets))
        assert board.resets == resets and b"/bot.py, hung" in board.files()["crash.txt"]
        board.press()
        board.wait_until_ready()
        assert len(board.moves()) == 2 * resets


def test_an_empty_loop_does_not_hang_the_simulator(against):
    board = against(in_play("while True: pass"))
    board.play("4")
    assert board.resets == 1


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
