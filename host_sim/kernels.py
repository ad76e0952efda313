"""The search's kernel on this computer: compiled where Numba is installed, else plain Python."""

import sys
import threading
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from host_sim import paths
from host_sim.runtime import Runtime

KERNEL = "firmware.ai.kernel"
ENTRY_POINTS = ("rank_cells", "load", "set_question", "advance", "wipe")

Functions = Mapping[str, Callable[..., Any]]

_KERNEL_FILE = paths.FIRMWARE / "ai" / "kernel.py"
_COMPILING = "Compiling the search for this computer. That takes some seconds, and is done once."
_NO_NUMBA = "The search is plain Python, over 100 times slower than with `pip install numba`: {}."

_lock = threading.RLock()
_compiled: dict[str, Functions] = {}


def compiled(
    name: str = KERNEL, source: Path = _KERNEL_FILE, entry_points: tuple[str, ...] = ENTRY_POINTS
) -> Functions:
    """A viper module's entry points as machine code. Without Numba there are none."""
    with _lock:
        if name not in _compiled:
            _compiled[name] = _compile(name, source, entry_points)
        return _compiled[name]


def already_compiled() -> Functions:
    """The kernel's, if this process has them. It never imports Numba, and never waits."""
    return _compiled.get(KERNEL, {})


def runtime_with(functions: Functions) -> Runtime:
    """An interpreter whose kernel has these functions in place of its own."""
    runtime = Runtime()
    vars(runtime.load(KERNEL)).update(functions)
    return runtime


def _compile(name: str, source: Path, entry_points: tuple[str, ...]) -> Functions:
    try:
        from host_sim.shim import numba_viper
    except ImportError as error:
        _say_once(_NO_NUMBA.format(str(error).partition("\n")[0].rstrip(".")))
        return {}
    module = _load_for_numba(name, source)
    return {
        entry: numba_viper.entry_point(
            getattr(module, entry), (source, _KERNEL_FILE), lambda: _say_once(_COMPILING)
        )
        for entry in entry_points
    }


@cache
def _load_for_numba(name: str, source: Path) -> Any:
    from host_sim.shim import numba_viper

    modules: dict[str, Any] = {"micropython": numba_viper.MICROPYTHON}
    if name != KERNEL:
        modules[KERNEL] = _load_for_numba(KERNEL, _KERNEL_FILE)
    module = Runtime(modules, sources={name: source}).load(name)
    vars(module).update(numba_viper.CASTS)  # Numba sees no built-ins but CPython's
    return module


@cache
def _say_once(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
