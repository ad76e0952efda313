"""Compiles the firmware for the unix port, and runs one of the rig's scenarios on it."""

import shutil
import subprocess
from pathlib import Path

from connect4.install import manifest
from connect4.install.program import compile_module
from host_sim import paths
from host_sim.chip import LIBRARIES

_RIG = Path(__file__).parent / "rig"


def build(folder: Path) -> Path:
    """Fill `folder` with the program, compiled as `make flash` does but for this processor."""
    files = {path: source for path, source in manifest.shipped().items() if "firmware" in path}
    files |= {"/lib/" + path.name: path for path in [*LIBRARIES.values(), *_RIG.glob("*.py")]}
    for path, source in files.items():
        data = source.read_bytes()
        target = folder / path[1:]
        target.parent.mkdir(parents=True, exist_ok=True)
        # The assembler does not compile here, so its plain twin is used.
        if path.endswith(("_thumb.py", ".bin")):
            target.write_bytes(data)
        else:
            target.with_suffix(".mpy").write_bytes(compile_module(path, data, "x64"))
    for name in ("boot.py", "main.py"):
        shutil.copy(paths.start_script(name), folder / "lib")
    return folder


def run(
    micropython: str,
    program: Path,
    flash: Path,
    scenario: str,
    *arguments: object,
) -> str:
    """Everything that the board and the scenario printed. `flash` is a littlefs image."""
    start = f"import sys; sys.path[:] = ['.frozen', 'lib']; import fakes; fakes.run({scenario!r})"
    command = [micropython, "-X", "heapsize=1M", "-c", start, flash, *map(str, arguments)]
    done = subprocess.run(command, cwd=program, capture_output=True, stdin=subprocess.DEVNULL)
    output = (done.stdout + done.stderr).decode(errors="replace").replace("\r\n", "\n")
    if done.returncode:
        raise RuntimeError(f"MicroPython ended with {done.returncode}:\n{output[-3000:]}")
    return output
