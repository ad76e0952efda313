"""The firmware's own engine, with twin.c in place of its kernel."""

import ctypes
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from host_sim import paths
from host_sim.runtime import Runtime
from tools.native.compiler import library

NO_BOOK = Path(os.devnull)
TABLE_BYTES = 32768
UNLIMITED = 1 << 62
_ENTRY_POINTS = ("rank_cells", "load", "set_question", "advance", "wipe")


def runtime_with(function: Callable[[str], Any]) -> Runtime:
    """An interpreter in which each of the kernel's entry points is `function(its name)`."""
    runtime = Runtime()
    kernel = runtime.load("firmware.ai.kernel")
    for name in _ENTRY_POINTS:
        setattr(kernel, name, function(name))
    return runtime


def native_engine(book: Path = paths.BOOK, table_bytes: int = TABLE_BYTES) -> Any:
    """An `Engine` that gives the firmware's answers, in as many nodes and steps."""
    return _native_runtime().load("firmware.ai.engine").Engine(str(book), table_bytes)


def capped_engine(cap_nodes: int, table_bytes: int, tie_breaks: bool, book: Path = NO_BOOK) -> Any:
    """An `Engine` whose `perfect` has another cap, and which searches without pausing."""
    runtime = _native_runtime()
    search = runtime.load("firmware.ai.search")
    search.SLICE_NODES = search._LOOK_AHEAD_SLICE_NODES = 1 << 24
    runtime.load("firmware.ai.phases")._GUESS_DEPTHS = ()
    levels = runtime.load("firmware.ai.levels")
    levels.CAP_NODES = cap_nodes
    if not tie_breaks:
        levels._prefer_best_looking = levels.delay_loss = levels._set_trap = lambda *_: ()
    return runtime.load("firmware.ai.engine").Engine(str(book), table_bytes)


def _native_runtime() -> Runtime:
    twin = library(Path(__file__).with_suffix(".c"))
    start_of = ctypes.c_char.from_buffer

    def function(name: str) -> Callable[..., int]:
        call = getattr(twin, name)
        if name in ("advance", "load"):
            return lambda a, b, *rest: call(*map(ctypes.byref, map(start_of, (a, b))), *rest)
        return lambda a, *rest: call(ctypes.byref(start_of(a)), *rest)

    return runtime_with(function)
