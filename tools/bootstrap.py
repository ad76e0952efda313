"""Runs a task in `.venv`, after installing what that task needs: `python tools/bootstrap.py play`.

This file keeps to Python 3.6's syntax, so that an old Python gets as far as being told so.
"""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
OLDEST_PYTHON = (3, 11)

# Names from pyproject.toml, which has the versions.
PLAY = ("filelock", "platformdirs", "textual")
FLASH = ("filelock", "mpremote", "mpy-cross", "platformdirs", "pyserial", "truststore")
UF2 = FLASH + ("littlefs-python",)
SOLVER = ("bitbully-databases", "numba")
WEB = SOLVER + (
    "fastapi",
    "ifaddr",
    "pyserial",
    "segno",
    "uvicorn",
    "websockets",
)
EVERYTHING = None
# These need a compiler on a Python that they have no wheel for yet. The tests can go without them.
COMPILED = ("bitbully", "littlefs-python")

# task: (what it needs, what follows `python -m`, what it does)
TASKS = {
    "play": (PLAY, "connect4", "play in the terminal"),
    "web": (PLAY + WEB, "connect4 web", "play in the browser"),
    "flash": (FLASH, "connect4 flash", "install the game on a Pico, keeping its saved data"),
    "bot": (FLASH, "connect4 bot", "put your own opponent on a Pico: FILE=bot.py"),
    "backup": (FLASH, "connect4 backup", "copy a Pico's saved data to a zip file"),
    "restore": (FLASH, "connect4 restore", "put a backup onto a Pico"),
    "doctor": (FLASH, "connect4 doctor", "check a Pico, and print a report to share"),
    "uf2": (UF2, "connect4 uf2", "build drag-and-drop images"),
    "setup": (EVERYTHING, "tools.check setup", "install everything for development"),
    "test": (EVERYTHING, "tools.check test", "run the tests"),
    "oldest": (EVERYTHING, "tools.oldest", "run the tests on the oldest packages allowed"),
    "lint": (EVERYTHING, "tools.check lint", "check style and types"),
    "book": (EVERYTHING, "tools.book", "rebuild the opening book"),
    "puzzles": (EVERYTHING, "tools.puzzles", "find the puzzles again, and check them"),
    "bench": (EVERYTHING, "tools.bench", "measure the search and the emulated board"),
    "stress": (EVERYTHING, "tools.stress", "run the long power-cut, load and fuzz tests"),
    "pictures": (EVERYTHING, "tools.pictures", "redraw the manual's pictures and the page's font"),
    "emulate": (EVERYTHING, "tools.emulator.proof", "do what an owner does, on an emulated Pico"),
    "browsers": (EVERYTHING, "tests.connect4.web.slow", "check the page in three browsers"),
    "check-shim": (EVERYTHING, "tools.emulator.shim_check", "hold the shim against the libraries"),
}


def usage() -> str:
    lines = ["usage: make TASK [ARGS=...]", "   or: python tools/bootstrap.py TASK [ARGS...]", ""]
    return "\n".join(lines + [f"  {name:14}{task[2]}" for name, task in TASKS.items()])


def project() -> dict:
    import tomllib

    return tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def requirements(names: "tuple[str, ...] | None") -> "list[str]":
    """The lines of pyproject.toml for these packages, or all of them for None."""
    lines = project()["dependencies"] + project()["optional-dependencies"]["dev"]
    if names is None:
        return lines
    by_name = {}  # a package may have a line for each platform
    for line in lines:
        by_name.setdefault(re.split(r"[^\w-]", line)[0], []).append(line)
    return [line for name in names for line in by_name[name]]


def ensure_venv(venv: Path) -> Path:
    """Make the environment unless a whole one is there, and return its Python."""
    python = venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if python.exists() and any(python.parent.glob("pip*")):
        return python
    print(f"Creating {venv}", flush=True)
    # --clear: what was installed for a Python that has since been removed is of no use.
    if subprocess.call([sys.executable, "-m", "venv", "--clear", str(venv)]):
        sys.exit(f"Could not create {venv}. On Debian and Ubuntu: sudo apt install python3-venv")
    return python


def install(python: Path, wanted: "list[str]") -> bool:
    """Install the requirements that no earlier run has, and say whether that worked."""
    record = python.parent.parent / "installed.txt"
    done = record.read_text("utf-8").splitlines() if record.exists() else []
    missing = sorted(set(wanted) - set(done))
    if not missing:
        return True
    print("Installing " + ", ".join(line.partition(";")[0] for line in missing), flush=True)
    # --prefer-binary: rather an older wheel than a newer release that needs a compiler.
    pip = [str(python), "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    if subprocess.call(pip + ["--prefer-binary"] + missing):
        return False
    record.write_text("\n".join(done + missing) + "\n", "utf-8")
    return True


def provide(python: Path, task: str) -> None:
    wanted = requirements(TASKS[task][0])
    compiled = [line for line in requirements(COMPILED) if line in wanted]
    if not install(python, [line for line in wanted if line not in compiled]):
        sys.exit("pip failed, for the reason above. Mend that and run this again.")
    failed = [line for line in compiled if not install(python, [line])]
    if failed:
        problem = (
            "pip could not install {}. Without a wheel for this Python, that takes a C and C++ "
            "compiler; or remove .venv and name an older Python, as in PYTHON=python3.13."
        ).format(" and ".join(failed))
        if task != "test":
            sys.exit(problem)
        print(problem + " The tests that need it will skip.", flush=True)


def hand_over(command: "list[str]") -> int:
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.getenv("PYTHONPATH")]))
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows has no exec. Ctrl-C reaches the child too, which decides what it means.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


def main(argv: "list[str]") -> int:
    if tuple(sys.version_info) < OLDEST_PYTHON:
        sys.exit(
            "This needs Python {}.{} or later, and {} is Python {}.{}.\n"
            "Install a newer one and name it, as in: make play PYTHON=python3.12".format(
                *OLDEST_PYTHON, sys.executable, *sys.version_info[:2]
            )
        )
    if not argv or argv[0] in ("help", "-h", "--help"):
        print(usage())
        return 0
    if argv[0] not in TASKS:
        print(f"There is no task '{argv[0]}'.\n\n{usage()}", file=sys.stderr)
        return 2
    python = ensure_venv(VENV)
    provide(python, argv[0])
    return hand_over([str(python), "-m"] + TASKS[argv[0]][1].split() + argv[1:])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
