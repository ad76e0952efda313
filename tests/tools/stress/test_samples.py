"""Short runs of what `make stress` runs at length."""

import pytest

from tools.stress import formats

pytest.importorskip("littlefs")

from tools.stress import littlefs_flash, load, power_cuts


@pytest.mark.parametrize("history", [0, 200])
def test_a_cut_at_any_block_operation_loses_and_doubles_nothing(history):
    assert power_cuts.cut_everywhere(150, history).faults == []


def test_the_cuts_would_catch_a_save_that_is_not_whole(monkeypatch):
    write = littlefs_flash._File.write

    def in_two_commits(file, data):
        write(file, data[:20])
        littlefs_flash.lfs.file_sync(file._fs, file._file)
        return write(file, data[20:])

    monkeypatch.setattr(littlefs_flash._File, "write", in_two_commits)
    assert power_cuts.cut_everywhere(20, 0).faults


def test_a_move_costs_under_half_an_erase():
    assert 0 < power_cuts.wear(20, 0).erases_per_move < 0.5


@pytest.mark.parametrize("tables", [1, 32])
def test_competing_tasks_leave_every_game_legal(tables):
    result = load.compete(tables, 1500, 500)
    assert result.faults == []
    assert 200 < result.moves < result.attempts


def test_the_board_boots_and_works_on_spoilt_files():
    assert formats.faults(60) == []


def test_a_spoilt_game_costs_its_file_no_other():
    assert formats.lost_games(100) == []
