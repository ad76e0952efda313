"""The search's kernel on this computer: compiled where Numba is installed, else plain Python."""

import sys
import threading
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from connect4.engine.machine_code import MachineCode
from host_sim import paths
from host_sim.runtime import Runtime

KERNEL = "firmware.ai.kernel"
ENTRY_POINTS = ("rank_cells", "load", "set_question", "advance", "wipe")

Functions = Mapping[str, Callable[..., Any]]

_KERNEL_FILE = paths.FIRMWARE / "ai" / "kernel.py"
_COMPILING = "Compiling the search for this computer. That takes some seconds, and is done once."
_SLOW = "The search is over 100 times slower without Numba (pip install numba): {}."
_UNUSABLE = (ImportError, OSError)  # the second is a library of Numba's that cannot be loaded

_compiling = threading.Lock()


def compiled(source: Path = _KERNEL_FILE, names: tuple[str, ...] = ENTRY_POINTS) -> Functions:
    """Functions of the kernel, or of a viper file that imports it. Without Numba there are none."""
    with _compiling:
        return _compiled(source, names)


def runtime_with(functions: Functions) -> Runtime:
    """An interpreter whose kernel has these functions in place of its own."""
    runtime = Runtime()
    vars(runtime.load(KERNEL)).update(functions)
    return runtime


def speed_up(kernel: Any) -> None:
    """Have a simulated board's kernel use machine code if some is cached, from its first search."""

    def either(name: str, plain: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *arguments: _cached().get(name, plain)(*arguments)

    for name in ENTRY_POINTS:
        setattr(kernel, name, either(name, getattr(kernel, name)))


@cache
def _compiled(source: Path, names: tuple[str, ...]) -> Functions:
    sources = {KERNEL: _KERNEL_FILE}
    if source != _KERNEL_FILE:
        sources[source.stem] = source
    try:
        machine_code = MachineCode(sources, names)
        code = machine_code.cached()
        if code is None:
            _say_once(_COMPILING)
            code = machine_code.compile()
    except _UNUSABLE as error:
        _say_once(_SLOW.format(str(error).partition("\n")[0].rstrip(".")))
        return {}
    return machine_code.load(code)


@cache
def _cached() -> Functions:
    try:
        machine_code = MachineCode({KERNEL: _KERNEL_FILE}, ENTRY_POINTS)
    except _UNUSABLE:
        return {}
    code = machine_code.cached()
    return machine_code.load(code) if code else {}


@cache
def _say_once(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
