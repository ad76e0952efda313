"""The firmware's own engine, with its kernel compiled for this computer."""

import os
from functools import partial
from pathlib import Path
from typing import Any

from connect4.engine.kernels import ENTRY_POINTS, Functions, compiled, from_c, runtime_with
from host_sim import paths
from tools.native.compiler import library

NO_BOOK = Path(os.devnull)
TABLE_BYTES = 32768
UNLIMITED = 1 << 62


def native_engine(book: Path = paths.BOOK, table_bytes: int = TABLE_BYTES) -> Any:
    """An `Engine` that gives the firmware's answers, in as many nodes and steps."""
    return runtime_with(compiled()).load("firmware.ai.engine").Engine(str(book), table_bytes)


def capped_engine(cap_nodes: int, table_bytes: int, tie_breaks: bool, book: Path = NO_BOOK) -> Any:
    """An `Engine` whose `perfect` has another cap, and which searches without pausing."""
    runtime = runtime_with(compiled())
    runtime.load("firmware.ai.phases")._GUESS_DEPTHS = ()
    levels = runtime.load("firmware.ai.levels")
    levels.CAP_NODES = cap_nodes
    if not tie_breaks:
        levels._prefer_best_looking = levels.delay_loss = levels._set_trap = lambda *_: ()
    engine = runtime.load("firmware.ai.engine").Engine(str(book), table_bytes)
    engine.step = partial(engine.step, 1 << 24)
    return engine


def twin_functions() -> Functions:
    """The kernel's entry points in twin.c, the yardstick of its speed."""
    twin = library(Path(__file__).with_name("twin.c"))
    return {name: from_c(getattr(twin, name)) for name in ENTRY_POINTS}
