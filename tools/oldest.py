"""`make oldest`: the tests, on the oldest release of each dependency that pyproject.toml allows.

The packages go into an environment of their own, `.venv/oldest`.
"""

import os
import subprocess
import sys
import tempfile

from host_sim.paths import ROOT
from tools import bootstrap, check


def pinned(requirement: str) -> str:
    """With its lower bound as its only version. A marker after `;` stays as it is."""
    versions, semicolon, marker = requirement.partition(";")
    return versions.replace(">=", "==") + semicolon + marker


def main(pytest_options: list[str]) -> int:
    tools = bootstrap.project()["optional-dependencies"]["dev"]
    wanted = [*map(pinned, bootstrap.project()["dependencies"]), *tools]
    python = bootstrap.ensure_venv(bootstrap.VENV / "oldest")
    if not bootstrap.install(python, wanted):
        return 1
    check.ensure_micropython()
    with tempfile.TemporaryDirectory() as cache:  # or this Numba's code replaces the usual one's
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        command = [python, "-m", "pytest", "-n", "auto", "-ra", *pytest_options]
        return subprocess.call(command, cwd=ROOT, env=environment)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
