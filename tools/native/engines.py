"""The firmware's own engine, with its kernel compiled for this computer."""

import os
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from connect4.engine.kernels import compiled, runtime_with
from host_sim import paths

NO_BOOK = Path(os.devnull)
TABLE_BYTES = 32768
UNLIMITED = 1 << 62

# On the emulated Pico with its panel running, as `make bench ARGS=board` has them.
_NODES_A_MS = 80
_OTHER_STEP_MS = 3  # one that reads a page of the book, or serves small questions
_STEP_NODES = 400


class Effort(NamedTuple):
    nodes: int
    steps: int

    @property
    def board_ms(self) -> float:
        """A model of what a person waits, for runs too long to emulate."""
        other_steps = max(0, self.steps - self.nodes / _STEP_NODES)
        return self.nodes / _NODES_A_MS + other_steps * _OTHER_STEP_MS


def run(engine: Any) -> Effort:
    """Step an engine to the end of its job."""
    steps = 1
    while not engine.step():
        steps += 1
    return Effort(engine.nodes, steps)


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
