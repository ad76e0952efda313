"""`make setup`, `make test` and `make lint`, once tools/bootstrap.py has filled `.venv`."""

import os
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from firmware import VERSION
from host_sim.paths import ROOT

MICROPYTHON_HOME = ROOT / ".venv" / "micropython"
STUBS_HOME = ROOT / ".venv" / "pico-stubs"
STUBS = "micropython-rp2-rpi_pico-stubs==1.29.*"
_PIP_INSTALL = ("pip", "install", "-q", "--disable-pip-version-check")


def _module(*arguments: str) -> int:
    return subprocess.call([sys.executable, "-m", *arguments], cwd=ROOT)


def find_micropython() -> str | None:
    """The unix port, wherever the tests would find it."""
    ours = MICROPYTHON_HOME / "bin" / "micropython"
    return os.getenv("MICROPYTHON") or (str(ours) if ours.exists() else shutil.which("micropython"))


def ensure_micropython() -> None:
    """Install the unix port from conda-forge if that is possible, and otherwise say so."""
    if find_micropython():
        return
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda and os.name != "nt":
        print(f"Installing MicroPython with {Path(conda).name}", flush=True)
        where = ["--prefix", str(MICROPYTHON_HOME), "--override-channels", "-c", "conda-forge"]
        subprocess.call([conda, "create", "--yes", "--quiet", *where, "micropython>=1.25"])
    if not find_micropython():
        print(
            "MicroPython's unix port is not here, so the tests that run on it will skip. "
            "Put `micropython` or `micromamba` on PATH, or set MICROPYTHON.",
            flush=True,
        )


def ensure_stubs() -> None:
    """Install the Pico's type stubs apart, where they cannot shadow the host's own library."""
    record = STUBS_HOME / "installed.txt"
    if record.exists() and record.read_text("utf-8") == STUBS:
        return
    print(f"Installing {STUBS}", flush=True)
    shutil.rmtree(STUBS_HOME, ignore_errors=True)
    if _module(*_PIP_INSTALL, "-t", str(STUBS_HOME), STUBS):
        sys.exit("pip could not install the Pico's type stubs, for the reason above.")
    record.write_text(STUBS, "utf-8")


def ensure_command() -> None:
    """Install `connect4` as a link to this clone, whose packages tools/bootstrap.py brings."""
    if VERSION in [each.version for each in metadata.distributions(name="connect4-led")]:
        return
    print("Installing `connect4`. To put it on your PATH, activate .venv", flush=True)
    if _module(*_PIP_INSTALL, "--no-deps", "--editable", "."):
        sys.exit("pip could not install the connect4 command, for the reason above.")


def setup() -> int:
    ensure_command()
    ensure_stubs()
    ensure_micropython()
    return 0


def test(*arguments: str) -> int:
    ensure_micropython()
    return _module("pytest", "-n", "auto", "-ra", *arguments)


def lint() -> int:
    ensure_stubs()
    os.environ["PYRIGHT_PYTHON_IGNORE_WARNINGS"] = "1"  # or it asks the network for a newer self
    checks = ["ruff check", "ruff format --check", "pyright", "pyright -p firmware"]
    failed = [check for check in checks if _module(*check.split())]
    if failed:
        print("Failed: " + ", ".join(failed), file=sys.stderr)
    return 1 if failed else 0


def main(argv: list[str]) -> int:
    match argv:
        case ["setup"]:
            return setup()
        case ["lint"]:
            return lint()
        case ["test", *arguments]:
            return test(*arguments)
    print("usage: python -m tools.check setup | lint | test [PYTEST OPTIONS]", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
