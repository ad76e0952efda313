"""The compiled kernel as a user meets it: its cache, its absence, all cores and Ctrl-C."""

import json
import os
import signal
import subprocess
import sys

import platformdirs
import pytest

from connect4.analysis import analyse
from connect4.engine import kernels
from host_sim import paths

LATE = "44444433333355"
COUNTING = """
import sys
from connect4.analysis import Position
from connect4.engine import solver
from connect4.engine.prover import _idle
for moves in sys.argv[1:]:
    print(solver.analyse(Position(moves), 3000), _idle[0].nodes)
"""
# The system's refusal, as llvmlite's probe reports it. To load code in spite of it would crash.
FORBIDDING = """
import errno, llvmlite.binding as llvm
type(llvm.ffi.lib).LLVMPY_TryAllocateExecutableMemory = lambda self: errno.EACCES
del llvm.create_mcjit_compiler
"""


def python(*arguments, **environment):
    command = [sys.executable, *arguments]
    options = {"capture_output": True, "text": True, "timeout": 120, "check": True}
    return subprocess.run(command, cwd=paths.ROOT, env=os.environ | environment, **options)


def started(*arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-m", "host_sim", *arguments]
    return subprocess.Popen(command, cwd=paths.ROOT, text=True, **pipes)


def test_without_numba_the_answers_and_nodes_are_the_same_and_one_line_says_why():
    positions = ("6666762245", LATE, "444432562463325616")
    quick = python("-c", COUNTING, *positions)
    plain = python("-c", "import sys; sys.modules['numba'] = None" + COUNTING, *positions)
    assert (plain.stdout, quick.stderr) == (quick.stdout, "")
    assert plain.stderr.count("\n") == 1 and "pip install numba" in plain.stderr


@pytest.mark.parametrize("command", [f"analyse --json {LATE}5", "run --seed 1 press press play:44"])
def test_where_machine_code_may_not_run_none_is_loaded_and_one_line_says_why(command):
    main = f"import connect4.cli; connect4.cli.main({command.split()})"
    quick, plain = python("-c", main), python("-c", FORBIDDING + main)
    assert (plain.stdout, quick.stderr) == (quick.stdout, "")
    assert plain.stderr.count("\n") == 1 and "forbids" in plain.stderr


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [(["run", "right", "press", "play:44"], "llvmlite"), (["analyse", "--json", LATE], "numba")],
)
def test_a_command_imports_only_what_it_needs(arguments, unwanted):
    code = f"import sys, connect4.cli; connect4.cli.main({arguments}); print(*sys.modules)"
    assert unwanted not in python("-c", code).stdout.split()


def test_the_code_is_compiled_once_also_where_the_install_is_read_only(
    tmp_path, monkeypatch, capsys
):
    source = tmp_path / "first.py"
    text = "import micropython\n@micropython.viper\ndef first(p: ptr8) -> int:\n return p[0] + {}"
    (tmp_path / "__pycache__").touch()  # nobody, not even root, can write in there
    monkeypatch.setattr(kernels, "__file__", str(tmp_path / "kernels.py"))
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: tmp_path / "cache")

    def run():
        kernels._say_once.cache_clear()
        found = kernels._compiled.__wrapped__(source, ("first",))["first"](bytes([5]))
        return found, "Compiling" in capsys.readouterr().err

    source.write_text(text.format(1))
    assert [run(), run()] == [(6, True), (6, False)]
    (kept,) = (tmp_path / "cache").iterdir()
    kept.write_bytes(kept.read_bytes()[:-9])
    assert run() == (6, True)
    source.write_text(text.format(2))
    assert not kernels.MachineCode(source, ("first",)).cached()


def test_answers_keep_their_order_and_do_not_wait_for_the_next_line():
    with started("analyse", "--json") as process:
        for batch in (["444441111177", "121212", LATE], ["4455"]):
            print(*batch, sep="\n", file=process.stdin, flush=True)
            assert [json.loads(process.stdout.readline()) for _ in batch] == list(
                map(analyse, batch)
            )
    assert process.returncode == 0


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.parametrize("command", ["solve", "analyse --json --size 7x5 --max-nodes 1e12"])
def test_ctrl_c_ends_a_search(command):
    with started(*command.split()) as process:
        print("444443333355", "", "", sep="\n", file=process.stdin, flush=True)
        assert process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 130 and "Traceback" not in process.stderr.read()
