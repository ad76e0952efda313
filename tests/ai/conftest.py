import pytest

from host_sim import paths
from host_sim.runtime import load_pure
from tools.book.referee import Referee
from tools.native.compiler import NoCompiler
from tools.native.engines import native_engine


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


@pytest.fixture(scope="session")
def engine():
    """The firmware's engine in plain Python, where a pointer checks its bounds."""
    return load_pure("firmware.ai.engine").Engine(str(paths.BOOK))


@pytest.fixture(scope="session")
def fast():
    """The same, compiled, for tests that need many nodes. test_twins.py ties the two."""
    return native_engine()


@pytest.fixture(scope="session")
def referee():
    return Referee()
