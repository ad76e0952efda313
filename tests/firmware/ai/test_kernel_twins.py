"""CPython, Numba, the ARM code and the unix port agree in answers, nodes and steps."""

import json
import subprocess

import pytest
from unicorn import UcError

from connect4.engine import kernels
from host_sim import paths
from host_sim.runtime import load_pure
from tests.firmware.ai.arm import ArmKernel, Core, compile_native, compiled
from tests.positions import SIZES, quiet_position, result
from tools.native.engines import native_engine, run

LEVELS = load_pure("firmware.ai").LEVELS
Engine = load_pure("firmware.ai.engine").Engine


def jobs_for(grid, seed, levels=LEVELS):
    place = [list(grid.moves), grid.cols, grid.rows]
    return [["start_move", *place, level, seed] for level in levels] + [
        ["start_solve", *place, 1500, seed % 2 == 0],
        ["start_analysis", *place, 300],
    ]


def short_jobs():
    jobs = [["start_move", [], 7, 6, "perfect", 0], ["start_hint", [3, 3], 7, 6]]
    for seed, (cols, rows) in enumerate(SIZES + [(7, 6)] * 6):
        jobs += jobs_for(quiet_position(seed, seed % 5, cols, rows), seed, LEVELS[:3])
        late = quiet_position(seed, max(1, cols * rows - 20 + seed % 2), cols, rows)
        jobs += jobs_for(late, seed) + [["start_hint", list(late.moves), cols, rows]]
    return jobs + jobs_for(quiet_position(1, 41), 1) + jobs_for(quiet_position(1, 40), 1)


def results(engine, jobs):
    engine.start_hint(b"", 7, 6)  # the step that reads the book's header comes once
    run(engine)
    found = []
    for method, moves, *rest in jobs:
        getattr(engine, method)(bytes(moves), *rest)
        steps = run(engine).steps
        found.append([steps, *result(engine)])
    return found


@pytest.fixture(scope="module")
def on_cpython(engine):
    found = results(engine, short_jobs())
    assert sum(nodes for *_, nodes in found) > 30_000
    assert {outcome for *_, outcome, _ in found} == {1, 0, -1, None}
    return found


def test_the_compiled_kernel_agrees(fast, on_cpython):
    assert set(kernels.compiled()) == set(kernels.ENTRY_POINTS)
    assert results(fast, short_jobs()) == on_cpython


def test_the_arm_code_agrees(on_cpython):
    assert results(ArmKernel().engine(), short_jobs()) == on_cpython


def test_the_plain_twin_agrees_as_arm_code(on_cpython):
    assert results(ArmKernel(assembler=False).engine(), short_jobs()[-60:]) == on_cpython[-60:]


def test_the_assembler_agrees_on_long_searches_too(fast):
    jobs = [job for seed in range(12) for job in jobs_for(quiet_position(seed, 13 + seed), seed)]
    jobs += [["start_hint", [0, 0, 6, 6] * 2, *size, 40_000] for size in ((7, 5), (7, 4))]
    assert results(ArmKernel().engine(), jobs) == results(fast, jobs)


def test_no_viper_jump_is_too_long_for_micropython_1_25():
    functions = compiled("kernel").functions.values()
    assert max(len(function.code) for function in functions) <= 2048


def test_on_the_arm_core_an_access_past_a_buffer_faults():
    core, source = Core(), "@micropython.asm_thumb\ndef read(r0):\n    ldr(r0, [r0, 0])"
    read = core.add_code(compile_native("read.py", source).functions["read"].code)
    words = core.reserve(12)
    assert core.call(read, words + 8) == 0
    with pytest.raises(UcError):
        core.call(read, words + 12)


UNIX_PORT = """
import json, micropython, sys
from firmware.ai.engine import Engine

def finish(engine):
    steps = 1
    while not engine.step():
        steps += 1
    return steps

engine = Engine("firmware/ai/book.bin")
steps = 0
engine.start_hint(b"", 7, 6)  # the step that reads the book's header comes once
micropython.heap_lock()
finish(engine)
micropython.heap_unlock()
found = []
for method, moves, *rest in json.loads(sys.stdin.read()):
    getattr(engine, method)(bytes(moves), *rest)
    micropython.heap_lock()
    steps = finish(engine)
    micropython.heap_unlock()
    found.append([steps, engine.column, engine.source, engine.outcome, engine.nodes])
print(json.dumps(found))
"""


def test_micropython_agrees_and_allocates_nothing(micropython, on_cpython):
    done = subprocess.run(
        [micropython, "-c", UNIX_PORT],
        input=json.dumps(short_jobs()),
        capture_output=True,
        text=True,
        cwd=paths.ROOT,
        timeout=60,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout) == on_cpython


@pytest.mark.parametrize("table_bytes", [4096, 65536])
def test_they_agree_with_a_table_of_another_size(table_bytes):
    jobs = [["start_solve", list(quiet_position(n, 15).moves), 7, 6, 3000, False] for n in range(4)]
    found = results(native_engine(table_bytes=table_bytes), jobs)
    assert found == results(ArmKernel().engine(table_bytes=table_bytes), jobs)
    assert found == results(Engine(str(paths.BOOK), table_bytes), jobs)
