"""The tools that stand in for the Pico must be at least as strict as it is, and count right."""

import argparse
import shutil
from array import array

import pytest
from unicorn import UcError

from host_sim.shim.viper import BUILTINS
from tests.ai.positions import quiet_position
from tools.arm.baseline import COMPILER, Baseline
from tools.arm.core import Core
from tools.arm.mpy import compile_native
from tools.native import pons
from tools.native.report import Figure, report

ptr32, uint = BUILTINS["ptr32"], BUILTINS["uint"]


def test_a_pointer_moves_within_its_buffer_only():
    words = array("I", [1, 2, 3])
    second = ptr32(uint(ptr32(words)) + 4)
    second[1] = 9
    assert list(words) == [1, 2, 9] and ptr32(uint(second) - 4)[0] == 1
    with pytest.raises(IndexError):
        second[2]
    with pytest.raises(IndexError):
        uint(second) - 8
    with pytest.raises(ValueError, match="unaligned"):
        ptr32(uint(second) + 2)


@pytest.mark.parametrize("value", [-1, 1 << 32])
def test_a_word_holds_32_bits(value):
    with pytest.raises(ValueError):
        ptr32(bytearray(4))[0] = value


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


def test_a_missed_target_fails_the_benchmark(capsys):
    assert report([Figure("speed", "1"), Figure("size", "2", "under 3", True)]) == 0
    assert report([Figure("size", "4", "under 3", False)]) == 1
    assert "under 3: MISSED" in capsys.readouterr().out


def test_a_test_set_is_read_or_its_fault_named(tmp_path):
    path = tmp_path / "set"
    with pytest.raises(argparse.ArgumentTypeError, match="cannot read"):
        pons.read(path)
    path.write_text("4455 18\n44553 -18\n")
    assert pons.read(path) == [(bytes([3, 3, 4, 4]), 1), (bytes([3, 3, 4, 4, 2]), -1)]
    path.write_text("4455 18\n49 0\n")
    with pytest.raises(argparse.ArgumentTypeError, match="line 2"):
        pons.read(path)
