"""Small versions of `make bench ARGS=room`, on real MicroPython."""

import json
import re
from functools import partial

import pytest

pytest.importorskip("littlefs")

from connect4.install import filesystem
from tools.stress import limits
from tools.stress.littlefs_flash import BLOCK, BLOCKS
from tools.unix import launch


@pytest.fixture
def unix(micropython, program, tmp_path):
    return partial(launch.run, micropython, program, tmp_path / "flash")


def test_a_tight_heap_holds_the_same_whatever_is_stored(unix, tmp_path):
    used = []
    for past, active in ((3, 3), (200, 32)):
        (tmp_path / "flash").write_bytes(
            filesystem.pack(limits.files(past, active), BLOCK * BLOCKS)
        )
        ids = map(limits.longest_id, (0, past, past + active - 1))
        output = unix("crowd", *ids)
        assert "MemoryError" not in output
        assert output.count('{"jsonrpc":"2.0","id":1,"result"') == 7
        assert f"{active} active games" in output and f"{past} past games" in output
        used.append(int(re.search(r"(\d+) in use", output)[1]))
    assert used[1] - used[0] < 1500


@pytest.mark.parametrize("by", ["call", "knob"])
@pytest.mark.parametrize(("before", "status"), [("30", "playing"), ("303030", "won")])
def test_running_out_of_heap_anywhere_in_a_move_loses_nothing(unix, by, before, status):
    output = unix("squeeze", by, before, 22_000, 550)
    old, new = f"{len(before)}:playing", f"{len(before) + 1}:{status}"
    trials = re.findall(r"^trial (\d+) (\S+) (\S+) (\w+)", output, re.M)
    lines = re.findall(r'^\{"jsonrpc":"2.0","id":.*', output, re.M)
    answers = {answer["id"]: answer for answer in map(json.loads, lines)}
    assert output.count("Connect Four: starting") == 1
    assert f"counted {len(trials)}" in output
    assert set(re.findall(r"(\w+Error)\b", output)) == {"MemoryError"}
    assert {in_memory for _, in_memory, _, _ in trials} == {old, new}
    for size, in_memory, on_flash, screen in trials:
        assert in_memory == on_flash
        if by == "knob":
            assert screen == ("game_over" if in_memory.endswith("won") else "play")
        else:
            assert "error" in answers[int(size)] or in_memory == new
