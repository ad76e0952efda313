"""The puzzles, and the computer's answers in them."""

from collections import Counter

import pytest

from connect4 import cli
from connect4.puzzles import read_all
from host_sim.runtime import load_pure
from tests.positions import game
from tools.native.engines import run
from tools.native.games import Grid
from tools.puzzles.check import faults
from tools.puzzles.find import WANTED, shape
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


def test_the_referee_agrees_with_a_sample(fast, referee):
    assert [fault for puzzle in ALL[19::20] for fault in faults(fast, referee, *puzzle)] == []


def test_every_puzzle_can_be_won_in_time_and_every_try_is_answered(fast):
    for moves, discs in ALL:
        answers = list(every_line(fast, moves, discs))
        assert sum(a.right for a in answers if a.discs_left == discs - 1) == 1
        assert {a.discs_left for a in answers if a.reply is None} == {0}
        assert None not in [a.right for a in answers]
        assert max(a.effort.board_ms for a in answers) <= 500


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


@pytest.mark.parametrize("index", [-1, 320])
def test_a_puzzle_that_is_not_there_is_refused(index):
    with pytest.raises(IndexError, match="no such puzzle"):
        puzzles.read(index)


def test_the_command_prints_moves_and_discs(capsys):
    assert cli.main(["puzzles"]) == 0
    lines = [line.split(" ") for line in capsys.readouterr().out.splitlines()]
    assert [(game(digits), int(discs)) for digits, discs in lines] == ALL
