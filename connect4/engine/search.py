"""The firmware's own engine, run on this computer."""

import random
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

from connect4.engine import kernels
from connect4.notation.position import Moves, parse_moves
from firmware.ai import LEVELS
from host_sim import paths
from host_sim.runtime import Runtime

RESULTS = {1: "win", 0: "draw", -1: "loss", None: "unknown"}
SEED_BITS = 30
LARGE_TABLE_BYTES = 1 << 20  # eight times as much saves no nodes in a proof of a million

_per_thread = threading.local()
_loading = threading.Lock()  # the simulator's importer is not for two threads at once


@cache
def slice_nodes() -> int:
    """The nodes of at most 10 ms, after which a search looks whether it should stop."""
    return 20_000 if kernels.compiled() else 400


@cache
def _runtime() -> Runtime:
    return kernels.runtime_with(kernels.compiled())


def load(name: str) -> Any:
    """A module of the firmware, over the quickest kernel that this computer has."""
    with _loading:
        return _runtime().load(name)


def kernel() -> Any:
    return load(kernels.KERNEL)


def new_engine(large_table: bool = False) -> Any:
    """With the Pico's table it plays as the board does. With a large one it proves more."""
    engine = load("firmware.ai.engine").Engine
    return engine(str(paths.BOOK), LARGE_TABLE_BYTES) if large_table else engine(str(paths.BOOK))


def shared_engine(large_table: bool = False) -> Any:
    """An engine for a job that runs to its end in one call. No job depends on an earlier one."""
    engines = vars(_per_thread).setdefault("engines", {})
    if large_table not in engines:
        engines[large_table] = new_engine(large_table)
    return engines[large_table]


def finish(engine: Any, on_nodes: Callable[[int], object] | None = None) -> Any:
    """Step an engine to the end of its job."""
    while not engine.step(slice_nodes()):
        if on_nodes:
            on_nodes(engine.nodes)
    return engine


def check_level(level: object) -> None:
    if level not in LEVELS:
        raise ValueError(f"there is no level {level!r}; choose from {', '.join(LEVELS)}")


def reply(moves: Moves, cols: int, rows: int, level: str | int, seed: int | None = None) -> int:
    """The column that a level plays, or `auto` at a strength. With a seed, the board's own."""
    seed = random.Random().getrandbits(SEED_BITS) if seed is None else seed % (1 << SEED_BITS)
    engine = shared_engine()
    job = parse_moves(moves, cols, rows), cols, rows, level, seed
    if type(level) is not int:
        check_level(level)
    engine.start_move(*job)
    return finish(engine).column
