import io

import pytest

from connect4 import analyse
from host_sim import paths


@pytest.fixture
def run(monkeypatch, capsys):
    def run(command, text, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(text))
        code = command(*arguments)
        out, err = capsys.readouterr()
        return code, [line.split() for line in out.splitlines()], err

    return run


def test_think_answers_each_line(run):
    code, lines, _ = run(analyse.think, "\n121212 a remark\r\n4455\n", "perfect", None)
    assert code == 0
    assert lines[:2] == [["4", "book", "0"], ["1", "forced", "0"]]
    assert lines[2][0] in "36" and lines[2][1] == "search" and int(lines[2][2]) > 0


def test_a_seed_repeats_a_run(run):
    runs = [run(analyse.think, "\n" * 10, "easy", seed)[1] for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


def test_solve_names_the_result(run):
    code, lines, _ = run(analyse.solve, "4455\n44553\n14634175776474252656531457253246172213316\n")
    assert code == 0
    assert [line[0] for line in lines] == ["win", "loss", "draw"]


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ("48", "move 2 is '8'"),
        ("4444444", "move 7 cannot be played: the column is full"),
        ("1212121", "the game is over"),
        ("12121212", "move 8 cannot be played: the game is over"),
    ],
)
def test_a_wrong_move_string_is_named(run, moves, cause):
    code, lines, error = run(analyse.solve, f"4455\n{moves}\n4455\n")
    assert (code, len(lines)) == (2, 1)
    assert f"Line 2, '{moves}'" in error and cause in error


def test_a_wrong_level_is_named(run):
    code, _, error = run(analyse.think, "", "genius", 1)
    assert code == 2 and "genius" in error and "perfect" in error


def test_a_missing_book_is_mentioned_once(run, monkeypatch, tmp_path):
    monkeypatch.setattr(paths, "BOOK", tmp_path / "none.bin")
    code, lines, error = run(analyse.think, "4455\n4455\n", "perfect", 1)
    assert (code, len(lines), error.count("cannot be read")) == (0, 2, 1)
