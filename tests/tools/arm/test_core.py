import shutil
from array import array

import pytest
from unicorn import UcError

from tests.positions import quiet_position
from tools.arm.baseline import COMPILER, Baseline
from tools.arm.core import Core
from tools.arm.mpy import compile_native

SUM = """
@micropython.asm_thumb
def total(r0, r1):
    mov(r2, r0)
    mov(r0, 0)
    label(again)
    ldr(r3, [r2, 0])
    add(r0, r0, r3)
    add(r2, 4)
    sub(r1, 1)
    bne(again)
"""


def test_the_core_counts_cycles_and_guards_memory():
    core = Core()
    total = core.add_code(compile_native("sum.py", SUM).functions["total"].code)
    numbers = core.reserve(12)
    core.write(numbers, array("I", [1, 2, 3]).tobytes())
    assert core.call(total, numbers, 3) == 6
    push, pop, a_round, branch_taken = 1 + 6, 3 + 5, 2 + 1 + 1 + 1 + 1, 1
    assert core.cycles == push + 2 + 3 * a_round + 2 * branch_taken + pop
    with pytest.raises(UcError):
        core.call(total, numbers, 4)


@pytest.mark.skipif(not shutil.which(COMPILER), reason=f"no {COMPILER}")
def test_the_baseline_solves_rightly(referee):
    baseline = Baseline(12)
    for seed in range(20):
        moves = quiet_position(seed, 24 + seed % 4).moves
        assert baseline.solve(moves)[0] == referee.outcome(moves)
