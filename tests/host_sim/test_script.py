import re
import subprocess
import sys

import pytest

from connect4.cli import main
from host_sim.paths import ROOT


@pytest.fixture
def run(capfd):
    def run(*arguments):
        assert main(["run", *map(str, arguments)]) == 0
        return capfd.readouterr().out.splitlines()

    return run


def pictures(lines):
    return [line for line in lines if re.fullmatch(r"[.BYRyr]{8}", line)]


def test_steps_play_a_game_and_show_it(run):
    lines = run("right", "press", "play:445", "left:2", "show", "rgb")
    assert pictures(lines) == [".R......", "BBBBBBBB", *[".......B"] * 4, "...R...B", "...YY..B"]
    (rgb,) = [line.split() for line in lines if line.startswith("rgb")]
    assert (len(rgb), rgb[1], rgb[2], rgb[9]) == (65, "000000", "330000", "000033")


def test_a_flash_folder_outlasts_the_run_and_a_cut(run, tmp_path):
    run("--flash", tmp_path / "new", "right", "press", "play:1")
    assert pictures(run("--flash", tmp_path / "new", "cut", "press", "show"))[-1] == "Y......B"


def test_a_seed_repeats_the_whole_output(run):
    steps = ("--seed", 5, "press", "play:4", "hold", "press", "wait:65000", "send:board")
    assert run(*steps) == run(*steps)


def test_the_board_can_be_wired_otherwise(run):
    assert pictures(run("--wiring", "first_led=bottom_left", "show"))[-2:] == [
        "BBBBBBBB",
        "........",
    ]


def test_moves_after_the_end_of_a_game_are_named_and_left_out(capfd):
    assert main(["run", "right", "press", "play:121212134"]) == 0
    assert "34 was left out" in capfd.readouterr().err


@pytest.mark.parametrize(
    "wrong", ["jump", "left:x", "wait", "wait:-1", "play:48", "play:", "press:1", "send", "hold:"]
)
def test_a_wrong_step_exits_2_and_is_named_before_anything_runs(capfd, wrong):
    code = main(["run", "show", wrong])
    output = capfd.readouterr()
    assert (code, output.out) == (2, "")
    assert f"'{wrong}'" in output.err


def test_a_flash_has_one_board_at_a_time(boards, tmp_path, capfd):
    board = boards(flash=tmp_path)
    board.cut()
    steps = ["run", "--flash", str(tmp_path), "right", "press", "play:1212121"]
    assert main(steps) == 2 and f"another game is using {tmp_path}" in capfd.readouterr().err
    assert board.files() == {}
    board.close()
    assert main(steps) == 0


def test_a_flash_that_is_a_file_is_refused(capfd):
    assert main(["run", "--flash", __file__]) == 2
    assert "--flash needs a folder" in capfd.readouterr().err


def test_it_runs_as_a_module():
    command = [sys.executable, "-m", "host_sim", "think", "--level", "easy", "--seed", "1"]
    answer = subprocess.run(command, input="121212\n", capture_output=True, text=True, cwd=ROOT)
    assert answer.stdout.split()[0] == "1"


def test_play_takes_moves_with_separators(run):
    shown = [pictures(run("right", "press", step, "show")) for step in ("play:4, 4 5", "play:445")]
    assert shown[0] == shown[1]
