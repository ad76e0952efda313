"""From cycles in the kernel to time on the Pico, for runs too long to emulate."""

import statistics
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from tools.arm.core import HZ
from tools.arm.kernel import ArmKernel

# What the bytecode around the kernel takes, rounded up from runs on the emulated Pico.
# tools/bench/search.py holds them against such a run.
STEP_CYCLES = 25_000
JOB_CYCLES = 250_000

# With the flash cache and the panel running, as `make bench ARGS=board` has them.
NODES_A_MS = 80
_OTHER_STEP_MS = 3  # one that reads a page of the book, or serves small questions
_STEP_NODES = 400


class Effort(NamedTuple):
    nodes: int
    steps: int

    def cycles(self, cycles_per_node: float) -> float:
        return self.nodes * cycles_per_node + self.steps * STEP_CYCLES + JOB_CYCLES

    def ms(self, cycles_per_node: float) -> float:
        return 1000 * self.cycles(cycles_per_node) / HZ

    @property
    def board_ms(self) -> float:
        """What a person waits, drawing included."""
        other_steps = max(0, self.steps - self.nodes / _STEP_NODES)
        return self.nodes / NODES_A_MS + other_steps * _OTHER_STEP_MS


def run(engine: Any) -> Effort:
    """Step an engine to the end of its job."""
    steps = 1
    while not engine.step():
        steps += 1
    return Effort(engine.nodes, steps)


def cycles_per_node(level: str, games: Iterable[bytes], cols: int = 7, rows: int = 6) -> float:
    """The ARM kernel's mean while a level replies to these games; 0 if it searches nothing."""
    kernel = ArmKernel()
    engine = kernel.engine()
    nodes = 0
    for seed, moves in enumerate(games):
        engine.start_move(moves, cols, rows, level, seed)
        nodes += run(engine).nodes
    return kernel.core.cycles / nodes if nodes else 0


class Spread(NamedTuple):
    median: float
    most: float  # 99 in 100 are within this
    worst: float

    @classmethod
    def of(cls, values: Sequence[float]) -> "Spread":
        ordered = sorted(values)
        return cls(statistics.median(ordered), ordered[len(ordered) * 99 // 100], ordered[-1])

    def __str__(self) -> str:
        return f"median {self.median:.0f} ms, 99% {self.most:.0f}, worst {self.worst:.0f}"
