"""Each recipe of the manual, carried out as written on a copy of the source."""

import re
import shlex
import shutil
import subprocess
import sys
import textwrap

import pytest

from host_sim.paths import ROOT

PAGE = (ROOT / "docs" / "makers.md").read_text("utf-8") + (
    ROOT / "docs" / "architecture.md"
).read_text("utf-8")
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
        (name,) = re.findall(r"(?:Save it as|Add it to) `(.*?)`", recipe)
        with (copy / name).open("a", encoding="utf-8") as file:
            file.write("\n".join(lines) + "\n")
    for name, *lines in blocks(recipe, "diff"):
        before, after = ([line[1:] for line in lines if line[0] != other] for other in "+-")
        change(copy / name, "\n".join(before), "\n".join(after))


def run(copy, *arguments):
    command = [sys.executable, "-m", "host_sim", *arguments]
    return subprocess.check_output(command, cwd=copy, encoding="utf-8", timeout=120)


def failing(copy, *steps):
    with pytest.raises(subprocess.CalledProcessError) as failure:
        run(copy, "run", *steps)
    assert failure.value.returncode == 1
    return failure.value.output


@pytest.fixture
def copy(tmp_path):
    for folder in ("firmware", "host_sim", "connect4"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("static"))
    for script in ("boot.py", "main.py"):
        shutil.copy(ROOT / script, tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", ["variant", "screen", "setting", "level", "call"])
def test_a_recipe_does_what_it_says(copy, name):
    follow(RECIPES[name], copy)
    ((command, *expected),) = blocks(RECIPES[name], "console")
    said = run(copy, *shlex.split(command.removeprefix("$ connect4 ")))
    assert expected and [line for line in expected if line not in said] == []
    assert "error:" not in said


def test_no_recipe_is_left_out():
    assert list(RECIPES) == ["variant", "screen", "setting", "level", "call"]


def test_a_plan_that_does_not_rank_the_cells_raises(copy):
    follow(RECIPES["level"], copy)
    change(copy / "firmware/ai/phases.py", "search.rank_cells(noise, ", "(noise, ")
    said = failing(copy, "send:set level fair", "press", "press", "wait:1500")
    assert "RuntimeError: rank_cells must come before load" in said


def test_the_recipes_screen_stays(copy):
    follow(RECIPES["screen"], copy)
    assert "state: demo" not in run(copy, "run", "hold", "left", "press", "wait:61000")


@pytest.mark.parametrize("line", ["self._x = 0", "self._x = (self", "canvas.dot(self._x"])
def test_a_screen_that_raises_shows_a_cross_and_fails_the_run(copy, line):
    follow(RECIPES["screen"], copy)
    change(copy / "firmware/screens/dot.py", line, "1 / 0; " + line)
    said = failing(copy, "hold", "left", "press", "right", "inks", "wait:2000")
    assert "ZeroDivisionError" in said and "R......R\n.R....R." in said
    assert "state: menu (from fault: back)" in said


def test_a_makers_shorter_line_is_never_called_perfect_or_proven(copy):
    change(copy / "firmware/game/rules.py", "    LINE = 4", "    LINE = 3")
    steps = "send:set level perfect", "press", "play:1", "send:hint", "send:analyse 44"
    said = run(copy, "run", *steps)
    assert "computer (hard)" in said and ", a guess" in said
    assert "refused: the solver needs the classic rules" in said
