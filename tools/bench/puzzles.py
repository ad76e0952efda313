"""How long the answer to a move in a puzzle takes, along every line of every puzzle."""

import argparse
import sys
from collections.abc import Iterator

from connect4.puzzles import read_all
from host_sim.runtime import load_pure
from tools.arm.kernel import ArmKernel
from tools.arm.timing import Spread, run
from tools.native.engines import native_engine
from tools.native.report import Figure, report
from tools.puzzles.lines import Answer, every_line

_SAMPLE = 20
_REPLY_MS = 500


def _cycles_per_node(answers: list[Answer]) -> float:
    kernel = ArmKernel()
    engine = kernel.engine()
    nodes = 0
    for answer in answers:
        load_pure("firmware.coach.puzzles").start_reply(engine, answer.moves, answer.discs_left)
        nodes += run(engine).nodes
    return kernel.core.cycles / nodes


def measure() -> Iterator[Figure]:
    engine = native_engine()
    answers = [answer for puzzle in read_all() for answer in every_line(engine, *puzzle)]
    answers = sorted((a for a in answers if a.reply is not None), key=lambda a: -a.effort.nodes)
    yield Figure(f"most nodes in {len(answers):,} answers", f"{answers[0].effort.nodes:,}")
    per_node = _cycles_per_node(answers[:_SAMPLE])
    times = Spread.of([answer.effort.ms(per_node) for answer in answers])
    yield Figure("their times, modelled", str(times), f"{_REPLY_MS} ms", times.worst <= _REPLY_MS)
    small = native_engine(table_bytes=4096)
    most = max(a.effort.nodes for puzzle in read_all() for a in every_line(small, *puzzle))
    yield Figure("most nodes with the smallest table", f"{most:,}")


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.bench.puzzles", description=__doc__)
    parser.parse_args(argv)
    return report(measure())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
