"""`think`, `solve`, `analyse` and `review`: an answer for each move string given."""

import json
import random
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from threading import Event
from typing import Any

from connect4.analysis import notes_of
from connect4.engine import cores, solver
from connect4.engine.progress import Progress
from connect4.engine.prover import NO_LIMIT, limit_for
from connect4.engine.search import RESULTS, SEED_BITS, finish, new_engine
from connect4.notation.inputs import BadInput, positions
from connect4.notation.position import Position
from host_sim import paths

_SOLVE_ADVICE = (
    "solve uses no book, so an early position can take many minutes. "
    "`connect4 analyse` looks it up, and gives every column's result."
)


@dataclass
class _Job:
    position: Position
    number: int  # among the inputs, from 0
    progress: tuple[str, int, int | None] = ("Searching", 0, None)  # words, done and total


def think(options: Namespace) -> int:
    """Print `COLUMN SOURCE NODES` for each line."""
    seeds = random.Random(options.seed)

    def answer(engine: Any, position: Position) -> None:
        moves, seed = bytes(position.moves), seeds.getrandbits(SEED_BITS)
        engine.start_move(moves, *options.size, options.level, seed)
        finish(engine)
        print(engine.column + 1, engine.source, engine.nodes, flush=True)

    return _answer_each(options, answer)


def solve(options: Namespace) -> int:
    """Print `win`, `draw` or `loss` for the side to move, and the nodes, for each line."""

    def answer(engine: Any, position: Position) -> None:
        engine.start_solve(bytes(position.moves), *options.size, NO_LIMIT, False)
        name = _name(position)
        with Progress(_SOLVE_ADVICE) as progress:
            finish(engine, lambda nodes: progress.show(f"Solving {name}: {nodes:,} nodes"))
        print(RESULTS[engine.outcome], engine.nodes, flush=True)

    return _answer_each(options, answer)


def analyse(options: Namespace) -> int:
    def work(job: _Job, stop: Event) -> dict[str, Any]:
        name, limit = _name(job.position), limit_for(job.position, options.max_nodes)

        def note(nodes: int) -> None:
            if limit == NO_LIMIT:
                job.progress = f"Analysing {name}: {nodes:,} nodes", 0, None
            else:
                job.progress = f"Analysing {name}: {nodes:,} of {limit:,} nodes", nodes, limit

        return solver.analyse(job.position, options.max_nodes, stop, note)

    def show(position: Position, found: dict[str, Any]) -> None:
        if options.json:
            print(json.dumps(found), flush=True)
        else:
            from connect4.notation.drawing import draw_analysis

            draw_analysis(position, found)
        each = zip(found["columns"], found["plies"], strict=True)
        if unknown := found["columns"].count("unknown"):
            _mention_limit(options, position, f"the result of {_some(unknown, 'column')}")
        elif unknown := sum(result in ("win", "loss") and not plies for result, plies in each):
            _mention_limit(options, position, f"the distance of {_some(unknown, 'column')}")

    return _answer_on_all_cores(options, positions(options), work, show)


def review(options: Namespace) -> int:
    def work(job: _Job, stop: Event) -> Any:
        count = len(job.position.moves)

        def note(review: Any) -> None:
            done = solver.judged(review)
            job.progress = f"{done} of {count} moves judged", done, count

        # The first game may be the only one. The later ones keep the cores busy between them.
        threads = 1 if job.number else None
        return solver.review(job.position, options.max_nodes, stop, note, threads)

    def show(game: Position, found: Any) -> None:
        if options.json:
            print(json.dumps(notes_of(found)), flush=True)
        else:
            from connect4.notation.drawing import draw_review

            draw_review(game, found)
        if unknown := len(game.moves) - solver.judged(found):
            _mention_limit(options, game, f"the result of {_some(unknown, 'move')}")

    return _answer_on_all_cores(options, positions(options, games=True), work, show)


def _name(position: Position) -> str:
    return str(position) or "the empty board"


def _some(count: int, thing: str) -> str:
    return f"{count} {thing}" if count == 1 else f"{count} {thing}s"


def _mention_limit(options: Namespace, position: Position, what: str) -> None:
    limit = limit_for(position, options.max_nodes)
    print(
        f"{_name(position)}: {what} is unknown within {limit:,} nodes. "
        f"To search further: --max-nodes {limit * 10}",
        file=sys.stderr,
    )


def _answer_on_all_cores(
    options: Namespace,
    inputs: Iterable[Position | BadInput],
    work: Callable[[_Job, Event], Any],
    show: Callable[[Position, Any], None],
) -> int:
    refused = []

    def jobs() -> Iterator[_Job | BadInput]:
        for number, each in enumerate(inputs):
            if isinstance(each, BadInput):
                yield each
            else:
                solver.prepare()  # here, where Ctrl-C can end the compiling
                yield _Job(each, number)

    def work_if_good(job: _Job | BadInput, stop: Event) -> Any:
        return None if isinstance(job, BadInput) else work(job, stop)

    def show_when_done(job: _Job | BadInput, future: Future[Any]) -> None:
        if isinstance(job, BadInput):
            job.report(options)
            refused.append(job)
            return
        with Progress() as progress:
            found = cores.result(future, lambda: progress.show(*job.progress))
        show(job.position, found)

    cores.in_order(jobs(), work_if_good, show_when_done)
    return 2 if refused else 0


def _answer_each(options: Namespace, answer: Callable[[Any, Position], None]) -> int:
    engine, reported, status = None, None, 0
    for position in positions(options):
        if isinstance(position, BadInput):
            position.report(options)
            status = 2
            continue
        engine = engine or new_engine()
        answer(engine, position)
        if engine.book_fault != reported:
            reported = engine.book_fault
            print(f"{paths.BOOK}: {reported}", file=sys.stderr)
    return status
