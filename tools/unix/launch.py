"""Compiles the firmware for the unix port, and runs one of the rig's scenarios on it."""

import shutil
import subprocess
from pathlib import Path

import mpy_cross

from host_sim import paths
from host_sim.chip import LIBRARIES

_RIG = Path(__file__).parent / "rig"
# Objects and heap blocks are twice a Pico's size on a 64-bit port, and so is its native code.
HEAP_KIB = 350


def build(folder: Path) -> Path:
    """Fill `folder` with the program, compiled as `make flash` does but for this processor."""
    sources = {p: p.relative_to(paths.FIRMWARE.parent) for p in paths.FIRMWARE.rglob("*.py")}
    sources |= {p: Path("lib", p.name) for p in [*LIBRARIES.values(), *_RIG.glob("*.py")]}
    for source, name in sources.items():
        target = folder / name.with_suffix(".mpy")
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.stem.endswith("_thumb"):  # does not compile here, so its plain twin is used
            shutil.copy(source, target.parent)
            continue
        command = [mpy_cross.mpy_cross, "-march=x64", "-s", name.as_posix(), "-o", target, source]
        subprocess.run(command, check=True)
    shutil.copy(paths.BOOK, folder / "firmware" / "ai")
    for name in ("boot.py", "main.py"):
        shutil.copy(paths.start_script(name), folder / "lib")
    return folder


def run(micropython: str, program: Path, flash: Path, scenario: str, *arguments: object) -> str:
    """Everything that the board and the scenario printed. `flash` is a littlefs image."""
    start = f"import sys; sys.path[:] = ['.frozen', 'lib']; import fakes; fakes.run({scenario!r})"
    command = [micropython, "-X", f"heapsize={HEAP_KIB}K", "-c", start, flash, *map(str, arguments)]
    done = subprocess.run(command, cwd=program, capture_output=True, stdin=subprocess.DEVNULL)
    output = (done.stdout + done.stderr).decode(errors="replace").replace("\r\n", "\n")
    if done.returncode:
        raise RuntimeError(f"MicroPython ended with {done.returncode}:\n{output[-3000:]}")
    return output
