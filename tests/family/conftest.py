from tests.ai.conftest import (  # noqa: F401
    engine,
    fast,
    pytest_runtest_call,
    pytest_runtest_setup,
    referee,
)
