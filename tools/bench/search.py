"""The solver's nodes and cycles on Pons's sets, and its slices and heap on an emulated Pico."""

import argparse
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from host_sim.runtime import load_pure
from tools.arm import timing, whole_chip
from tools.arm.baseline import ArmTwin, Baseline
from tools.arm.core import HZ
from tools.arm.kernel import ArmKernel, Kernel
from tools.emulator.board import stock_image
from tools.native import pons
from tools.native.engines import TABLE_BYTES, UNLIMITED, native_engine
from tools.native.games import Computer, play
from tools.native.report import Figure, report

_PONS_NODES = {"Test_L2_R2": 20_210, "Test_L1_R1": 22_230}
_TWIN_POSITIONS = 50
_HARD_GAME = [3, 3, 2, 4, 0, 6, 6, 0, 5, 1, 3]


def _solve(kernel: Kernel, positions: pons.Positions) -> tuple[list[timing.Effort], int]:
    """The efforts, and how many of the results are right."""
    engine = kernel.engine()
    efforts, right = [], 0
    for moves, outcome in positions:
        engine.start_solve(moves, 7, 6, UNLIMITED, False)
        efforts.append(timing.run(engine))
        right += engine.outcome == outcome
    return efforts, right


def solver(name: str, positions: pons.Positions) -> Iterator[Figure]:
    kernel = ArmKernel()
    efforts, right = _solve(kernel, positions)
    count, nodes = len(positions), sum(effort.nodes for effort in efforts)
    yield Figure(f"{name}: right, as ARM code", f"{right} of {count}", "all", right == count)
    bar = _PONS_NODES.get(name)
    mean = Figure("  mean nodes", f"{nodes / count:,.0f}")
    yield mean._replace(target=f"below {bar:,}", met=nodes / count < bar) if bar else mean
    if name == "Test_L2_R2":
        per_node = kernel.core.cycles / nodes
        cycles = sum(effort.cycles(per_node) for effort in efforts)
        yield Figure("  cycles a node", f"{per_node:,.0f}; {cycles / nodes:,.0f} with the loop")
        yield Figure("  nodes a second", f"{HZ * nodes / cycles:,.0f}")
        yield from _against_viper(positions[:_TWIN_POSITIONS])
        yield from _against_twin(positions, nodes, cycles)
        yield from _against_c(positions, cycles / count)


def _against_viper(positions: pons.Positions) -> Iterator[Figure]:
    kernel = ArmKernel(assembler=False)
    nodes = sum(effort.nodes for effort in _solve(kernel, positions)[0])
    yield Figure("  cycles a node without the assembler", f"{kernel.core.cycles / nodes:,.0f}")


def _against_twin(positions: pons.Positions, nodes: int, ours: float) -> Iterator[Figure]:
    """The same nodes, so this compares the languages. C is charged nothing for a loop around it."""
    twin = ArmTwin()
    same = sum(effort.nodes for effort in _solve(twin, positions)[0]) == nodes
    value = f"{twin.core.cycles / nodes:,.0f}"
    yield Figure("  the same search in C: cycles a node", value, "the same nodes", same)
    yield Figure("  cycles, ours to the same search in C", f"{ours / twin.core.cycles:.2f}")


def _against_c(positions: pons.Positions, ours: float) -> Iterator[Figure]:
    baseline = Baseline((TABLE_BYTES // 8).bit_length() - 1)
    answers = [baseline.solve(moves) for moves, _ in positions]
    right = sum(found == wanted for (found, _), (_, wanted) in zip(answers, positions, strict=True))
    count, nodes, cycles = len(positions), sum(n for _, n in answers), baseline.core.cycles
    yield Figure("  plain C: right", f"{right} of {count}", "all", right == count)
    yield Figure(
        "  plain C: mean nodes, cycles a node", f"{nodes / count:,.0f}, {cycles / nodes:,.0f}"
    )
    ratio = ours * count / cycles
    value = f"{ours / 1e6:.2f} million to {cycles / count / 1e6:.2f}: {ratio:.2f}"
    yield Figure("  cycles a position, ours to plain C", value, "at most 1.5", ratio <= 1.5)


def _jobs() -> list[tuple[object, ...]]:
    """Every turn of a game at each level, and hints and analyses into the middle game."""
    engine = native_engine()
    jobs: list[tuple[object, ...]] = []
    for seed, level in enumerate(load_pure("firmware.ai").LEVELS * 2):
        computer = Computer(engine, level, seed)
        play(Computer(engine, "hard", -seed), computer)
        jobs += [("start_move", list(r.moves), 7, 6, level, seed) for r in computer.replies]
    jobs += [("start_move", [], *size, "perfect", 0) for size in ((7, 5), (6, 6), (7, 4))]
    for discs in range(len(_HARD_GAME) + 1):
        jobs += [("start_hint", _HARD_GAME[:discs], 7, 6, 30_000)]
        jobs += [("start_analysis", _HARD_GAME[:discs], 7, 6, 30_000)]
    return jobs


def on_the_chip(path: Path | None) -> Iterator[Figure]:
    # The first lookup opens the book's file, and is the one job that allocates.
    jobs = [("start_move", [], 7, 6, "perfect", 0), *_jobs()]
    start, runs = whole_chip.run(stock_image(path), jobs)
    kernel = ArmKernel()
    engine = kernel.engine()
    same, modelled = 0, []
    for (method, moves, *rest), run in zip(jobs, runs, strict=True):
        before = kernel.core.cycles
        getattr(engine, str(method))(bytes(moves), *rest)  # pyright: ignore[reportArgumentType]
        effort = timing.run(engine)
        same += (engine.column, engine.source, engine.outcome, *effort) == run[:5]
        cycles = kernel.core.cycles - before + effort.cycles(0)
        modelled.append(1e6 * cycles / HZ / run.us)
    count = len(jobs)
    yield Figure(
        "emulated Pico: jobs with the same result", f"{same} of {count}", "all", same == count
    )
    long = [ratio for ratio, run in zip(modelled, runs, strict=True) if run.us > 25_000]
    value = f"median {statistics.median(long):.2f}, {min(long):.2f} to {max(long):.2f}"
    yield Figure("  modelled to emulated time, over 25 ms", value)
    longest = max(run.longest_us for run in runs) / 1000
    yield Figure("  longest slice", f"{longest:.2f} ms", "at most 5", longest <= 5)
    allocated = sum(run.allocated_bytes for run in runs[1:])
    yield Figure("  allocated while thinking", f"{allocated} bytes", "none", not allocated)
    moved = [run for job, run in zip(jobs, runs, strict=True) if job[0] == "start_move"]
    slowest = max(run.us for run in moved) / 1000
    yield Figure("  longest move", f"{slowest:.0f} ms", "at most 500", slowest <= 500)
    early = [run for job, run in zip(jobs, runs, strict=True) if job[0] == "start_analysis"][:10]
    slowest = max(run.us for run in early) / 1000
    yield Figure("  analysis of up to 9 discs", f"{slowest:.0f} ms", "at most 100", slowest <= 100)
    yield Figure("  the first move, which opens the book", f"{runs[0].us / 1000:.0f} ms")
    value = f"{start.us / 1000:.0f} ms, {start.heap_bytes / 1024:.1f} KiB"
    yield Figure("  import and set-up; heap with the table", value)


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    for name, positions in options.pons.items():
        yield from solver(name, positions)
    if not options.pons:
        yield Figure("Pons's sets", "not measured: no --pons")
    yield from on_the_chip(options.image)


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.bench.search", description=__doc__)
    pons.add_option(parser)
    parser.add_argument("--image", type=Path, help="MicroPython's UF2 for a Pico (else downloaded)")
    return report(measure(parser.parse_args(argv)))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
