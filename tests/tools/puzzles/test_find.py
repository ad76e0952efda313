"""Finding, writing and checking the puzzles."""

import pytest

from connect4.puzzles import read_all
from host_sim.runtime import load_pure
from tests.positions import game
from tools.puzzles import file
from tools.puzzles.check import faults
from tools.puzzles.find import find

puzzles = load_pure("firmware.coach.puzzles")

ALL = read_all()


def test_the_module_is_what_the_tool_writes():
    assert file.source(ALL) == file.PATH.read_text("utf-8")


def test_the_tool_refuses_a_puzzle_too_long_for_a_record():
    with pytest.raises(ValueError, match="more than 30 moves"):
        file.source([(bytes(32), 1)])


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
