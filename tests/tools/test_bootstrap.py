import ast
import shutil
import subprocess
import sys

import pytest

from host_sim.paths import ROOT
from tools import bootstrap, oldest


def test_an_old_python_can_read_the_file_and_is_told_so(monkeypatch):
    ast.parse((ROOT / "tools/bootstrap.py").read_text("utf-8"), feature_version=(3, 6))
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as stop:
        patch.setattr(sys, "version_info", (3, 9, 6))
        bootstrap.main(["play"])
    assert "needs Python 3.11 or later" in str(stop.value) and "is Python 3.9" in str(stop.value)


def test_an_unknown_task_lists_the_known_ones(capsys):
    assert bootstrap.main(["paly"]) == 2
    assert "play in the terminal" in capsys.readouterr().err


def test_only_what_is_missing_is_installed_and_a_failure_is_tried_again(monkeypatch, tmp_path):
    python, asked, results = tmp_path / "bin" / "python", [], iter([0, 1, 0])
    monkeypatch.setattr(subprocess, "call", lambda words: asked.append(words[-1]) or next(results))
    assert bootstrap.install(python, ["b"])
    assert bootstrap.install(python, ["b"])
    assert not bootstrap.install(python, ["a", "b"])
    assert bootstrap.install(python, ["a", "b"])
    assert asked == ["b", "a", "a"]


def test_without_a_compiler_one_can_play_flash_and_test(monkeypatch, tmp_path, capsys):
    python = tmp_path / "bin" / "python"
    monkeypatch.setattr(subprocess, "call", lambda words: "littlefs-python" in words)
    for task in ("play", "flash", "test"):
        bootstrap.provide(python, task)
    assert "tests that need it will skip" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="could not install littlefs-python.*compiler"):
        bootstrap.provide(python, "uf2")


def make(*words):
    if not shutil.which("make"):
        pytest.skip("needs make")
    command = ["make", "--dry-run", "--no-print-directory", "PYTHON=python", *words]
    return subprocess.check_output(command, cwd=ROOT, text=True).split()


def test_each_task_is_a_make_target_with_known_requirements():
    for task, (needs, _, _) in bootstrap.TASKS.items():
        assert make(task) == ['"python"', "tools/bootstrap.py", task]
        assert len(bootstrap.requirements(needs)) >= len(needs or ())


def test_make_takes_a_port_from_its_command_line_only(monkeypatch):
    monkeypatch.setenv("PORT", "8080")
    assert make("flash")[3:] == []
    assert make("flash", "PORT=COM3", "EDITABLE=1")[3:] == ["--port", '"COM3"', "--editable"]


def test_every_dependency_has_a_lower_bound_for_the_oldest_run():
    for line in bootstrap.project()["dependencies"]:
        assert "==" in oldest.pinned(line).partition(";")[0], line
    assert oldest.pinned("a>=1,<2; python_version >= '3'") == "a==1,<2; python_version >= '3'"
