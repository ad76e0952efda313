"""Fixtures for every test, how they are run, and the rule that in CI nothing may skip."""

import gc
import os
import platform
import signal
import sys
import threading
from contextlib import ExitStack

import pytest
from filelock import FileLock
from hypothesis import settings

from connect4.engine import solver
from host_sim import paths
from host_sim.runtime import load_pure
from tests.player import Player
from tools.book.referee import Referee
from tools.check import find_micropython
from tools.native.compiler import NoCompiler
from tools.native.engines import native_engine
from tools.unix import launch

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Containers often turn bytecode off. Every worker and every command would compile the source anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False


@pytest.fixture(scope="session")
def micropython():
    return find_micropython() or pytest.skip("no unix port of MicroPython: see `make setup`")


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory, worker_id):
    """The same for all workers of this run."""
    own = tmp_path_factory.getbasetemp()
    return own if worker_id == "master" else own.parent


@pytest.fixture
def rotary_folder(tmp_path):
    folder = tmp_path / "rotary"
    folder.mkdir()
    for name in ("rotary.py", "rotary_irq_rp2.py"):
        (folder / name).write_text(f"NAME = {name!r}\n")
    return folder


@pytest.fixture(scope="session")
def program(tmp_path_factory, shared_folder):
    """The firmware, compiled for the unix port by the first worker that needs it."""
    if platform.machine().lower() not in ("x86_64", "amd64"):
        pytest.skip("the unix port has viper only on x86-64")
    shared = shared_folder / "program"
    with FileLock(shared.with_suffix(".lock")):
        if not shared.exists():
            launch.build(tmp_path_factory.mktemp("program")).rename(shared)
    return shared


@pytest.fixture(scope="session")
def engine():
    """The firmware's engine in plain Python, where a pointer checks its bounds."""
    return load_pure("firmware.ai.engine").Engine(str(paths.BOOK))


@pytest.fixture(scope="session")
def fast():
    """The same, compiled, for tests that need many nodes. test_kernel_twins.py ties the two."""
    return native_engine()


@pytest.fixture(scope="session")
def referee():
    return Referee()


@pytest.fixture
def boards():
    """Powers up boards, given what `Player` takes, and unplugs them afterwards."""
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(Player(**options))


@pytest.fixture
def board(boards):
    return boards()


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since the web tests spend half of their time waiting."""
    return (yield) + 1


@pytest.hookimpl(wrapper=True)
def pytest_sessionstart(session):
    """Compile the kernel once, while the workers collect. They get no test until that is done."""
    # A run in the background ignores Ctrl-C, and so would the commands that the tests interrupt.
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    if not hasattr(session.config, "workerinput"):
        solver.prepare()


def pytest_collection_finish():
    """Or the collector walks all the test libraries again for every few boards."""
    gc.freeze()
    gc.set_threshold(20_000)


def _skip_without_tools():
    try:
        return (yield)
    except NoCompiler as error:
        pytest.skip(str(error))
    except ModuleNotFoundError as error:
        if error.name != "bitbully":
            raise
        pytest.skip("needs bitbully")


pytest_runtest_setup = pytest_runtest_call = pytest.hookimpl(wrapper=True)(_skip_without_tools)


def _forbid_skip(report):
    if report.skipped and os.getenv("CI") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"a skip fails CI: {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _forbid_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _forbid_skip((yield))
