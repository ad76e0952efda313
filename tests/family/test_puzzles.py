"""The puzzles, their file, and the computer's answers in them."""

from collections import Counter

import pytest

from connect4 import puzzles as command
from connect4.puzzles import read_all
from host_sim.runtime import load_pure
from tests.ai.positions import game
from tools.arm.timing import run
from tools.native.games import Grid
from tools.puzzles import file
from tools.puzzles.check import faults
from tools.puzzles.find import WANTED, find, shape
from tools.puzzles.lines import every_line

puzzles = load_pure("firmware.coach.puzzles")
ALL = read_all()


def answer(engine, digits, discs_left):
    """Whether the last move is right, and the reply, counted from 1."""
    puzzles.start_reply(engine, game(digits), discs_left)
    run(engine)
    return {-1: "right", 1: "wrong", None: "unproven"}[engine.outcome], engine.column + 1


def test_they_go_from_one_disc_to_six_and_none_comes_twice():
    discs = [discs for _, discs in ALL]
    assert discs == sorted(discs)
    assert Counter(discs) == WANTED
    assert len({shape(moves) for moves, _ in ALL}) == len(ALL) >= 300
    assert shape(game("1234")) == shape(game("5476"))


def test_the_module_is_what_the_tool_writes():
    assert file.source(ALL) == file.PATH.read_text("utf-8")


def test_the_tool_refuses_a_puzzle_too_long_for_a_record():
    with pytest.raises(ValueError, match="more than 30 moves"):
        file.source([(bytes(32), 1)])


def test_the_referee_agrees_with_a_sample(fast, referee):
    assert [fault for puzzle in ALL[19::20] for fault in faults(fast, referee, *puzzle)] == []


def test_every_puzzle_can_be_won_in_time_and_every_try_is_answered(fast):
    for moves, discs in ALL:
        answers = list(every_line(fast, moves, discs))
        assert sum(a.right for a in answers if a.discs_left == discs - 1) == 1
        assert {a.discs_left for a in answers if a.reply is None} == {0}
        assert None not in [a.right for a in answers]


def test_the_plain_kernel_answers_as_the_compiled_one_does(engine, fast):
    assert list(every_line(engine, *ALL[100])) == list(every_line(fast, *ALL[100]))


def test_a_row_open_at_both_ends_is_right_only_with_a_disc_left(fast):
    assert answer(fast, "44553", 1) == ("right", 2)
    assert answer(fast, "44553", 0) == ("wrong", 2)


def test_a_wrong_move_is_blocked_or_punished(fast):
    assert answer(fast, "44557", 1) == ("wrong", 6)
    assert answer(fast, "4141317", 3) == ("wrong", 1)


def test_a_question_beyond_any_puzzle_ends_unproven_with_a_legal_move(fast):
    verdict, column = answer(fast, "4", 20)
    assert (verdict, fast.source, fast.nodes) == ("unproven", "unproven", 21_000)
    assert Grid(7, 6).has_room(column - 1)


def test_the_same_puzzles_are_found_each_time(fast):
    wanted = {1: 2, 2: 2, 3: 1}
    found = find(fast, wanted)
    assert found == find(fast, wanted)
    assert [discs for _, discs in found] == [1, 1, 2, 2, 3]


@pytest.mark.parametrize(
    ("digits", "discs", "fault"),
    [
        ("4455", 2, "not exactly one move"),
        ("445436", 2, "wins sooner"),
        ("1111111", 1, "no legal game"),
        ("1212121", 1, "the game is over"),
    ],
)
def test_the_check_sees_a_bad_puzzle(fast, referee, digits, discs, fault):
    assert fault in next(faults(fast, referee, game(digits), discs))


def test_the_check_sees_a_firmware_that_miscounts(fast, referee, monkeypatch):
    start = puzzles.start_reply
    monkeypatch.setattr(puzzles, "start_reply", lambda e, m, left: start(e, m, max(0, left - 1)))
    assert "verdict is wrong" in next(faults(fast, referee, *ALL[150]))


@pytest.mark.parametrize("index", [-1, 320])
def test_a_puzzle_that_is_not_there_is_refused(index):
    with pytest.raises(IndexError, match="no such puzzle"):
        puzzles.read(index)


def test_the_command_prints_moves_and_discs(capsys):
    assert command.main([]) == 0
    lines = [line.split(" ") for line in capsys.readouterr().out.splitlines()]
    assert [(game(digits), int(discs)) for digits, discs in lines] == ALL
