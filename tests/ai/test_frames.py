"""Viper folds only a module's own constants, so the stack's layout is written more than once."""

from itertools import combinations

import pytest

from host_sim import paths
from host_sim.runtime import load_pure

MODULES = ("position", "position_thumb", "negamax", "root", "search")


def constants(module):
    """Its private constants by name, with the assembler's byte offsets turned into words."""
    found = {}
    for line in (paths.FIRMWARE / "ai" / f"{module}.py").read_text("utf-8").splitlines():
        if line.startswith("_") and " = const(" in line:
            exec(line.replace("const(4 * ", "const("), {"const": int}, found)
    return found


@pytest.mark.parametrize(("one", "other"), list(combinations(MODULES, 2)))
def test_a_name_has_one_value_in_every_module(one, other):
    ours, theirs = constants(one), constants(other)
    shared = ours.keys() & theirs.keys()
    assert "_ALPHA" in shared
    assert {name: ours[name] for name in shared} == {name: theirs[name] for name in shared}


def test_the_c_twin_has_a_stack_of_that_size(fast):
    assert len(fast.work.search._stack) == load_pure("firmware.ai.root").STACK_WORDS
