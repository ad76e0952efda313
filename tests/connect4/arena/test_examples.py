"""The example bots rise in strength, and use only what a Pico has."""

import ast
import random
import runpy

import pytest

from connect4.analysis import Position, match
from host_sim.paths import ROOT

EXAMPLES = ROOT / "examples"
RISING = ("greedy", "careful", "lookahead")
POSITION = {"cols", "rows", "moves", "board", "turn", "winner", "over", "playable", "after"}


def example(name):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))["play"]


@pytest.mark.parametrize(("weaker", "stronger"), [RISING[:2], RISING[1:]])
def test_each_beats_the_one_before(weaker, stronger):
    random.seed(1)
    found = match(example(stronger), example(weaker), games=10)
    assert found["wins"] >= 7


@pytest.mark.parametrize(
    ("moves", "column", "finders"),
    [("121212", 0, RISING), ("12121", 0, RISING[1:]), ("2233", 3, RISING[2:])],
    ids=["a win", "a block", "two threats"],
)
def test_each_sees_as_far_as_it_says(moves, column, finders):
    random.seed(1)
    for name in finders:
        assert {example(name)(Position(moves)) for _ in range(5)} == {column}


@pytest.mark.parametrize("name", RISING)
def test_each_is_short_and_asks_only_for_what_a_pico_has(name):
    source = (EXAMPLES / f"{name}.py").read_text("utf-8")
    nodes = list(ast.walk(ast.parse(source)))
    imports = [ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)]
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    assert imports == ["import random"] and len(source.splitlines()) <= 25
    assert attributes <= POSITION | {"random", "choice", "append"}
