"""Each recipe of docs/architecture.md, carried out as written on a copy of the source."""

import re
import shlex
import shutil
import subprocess
import sys
import textwrap

import pytest

from host_sim.paths import ROOT

PAGE = (ROOT / "docs" / "architecture.md").read_text("utf-8")
RECIPES = dict(re.findall(r"^## Adding a (\w+)\n(.*?)(?=^## |\Z)", PAGE, re.M | re.S))


def blocks(recipe, language):
    found = re.findall(rf"^ *```{language}\n(.*?)^ *```$", recipe, re.M | re.S)
    return [textwrap.dedent(block).splitlines() for block in found]


def change(file, before, after):
    text = file.read_text("utf-8")
    assert text.count(before) == 1, f"{file.name} has {text.count(before)} of: {before}"
    file.write_text(text.replace(before, after), "utf-8")


def follow(recipe, copy):
    for lines in blocks(recipe, "python"):
        (name,) = re.findall(r"Save it as `(.*?)`", recipe)
        (copy / name).write_text("\n".join(lines) + "\n", "utf-8")
    for name, *lines in blocks(recipe, "diff"):
        before, after = ([line[1:] for line in lines if line[0] != other] for other in "+-")
        change(copy / name, "\n".join(before), "\n".join(after))


def run(copy, *arguments):
    command = [sys.executable, "-m", "host_sim", *arguments]
    return subprocess.check_output(command, cwd=copy, encoding="utf-8", timeout=120)


@pytest.fixture
def copy(tmp_path):
    for folder in ("firmware", "host_sim", "connect4"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("static"))
    for script in ("boot.py", "main.py"):
        shutil.copy(ROOT / script, tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", ["screen", "setting", "level", "call"])
def test_a_recipe_does_what_it_says(copy, name):
    follow(RECIPES[name], copy)
    ((command, *expected),) = blocks(RECIPES[name], "console")
    said = run(copy, *shlex.split(command.removeprefix("$ connect4 ")))
    assert expected and [line for line in expected if line not in said] == []
    assert "error:" not in said


def test_no_recipe_is_left_out():
    assert list(RECIPES) == ["screen", "setting", "level", "call"]


def test_a_plan_that_does_not_rank_the_cells_raises(copy):
    follow(RECIPES["level"], copy)
    change(copy / "firmware/ai/phases.py", "search.rank_cells(noise, ", "(noise, ")
    said = run(copy, "run", "send:set level fair", "press", "press", "wait:1500")
    assert "RuntimeError: rank_cells must come before load" in said
