"""`think`, `solve`, `analyse` and `review`: an answer for each move string given."""

import json
import random
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from threading import Event
from typing import Any, NamedTuple

from connect4.analysis import notes_of
from connect4.analysis.summary import Summary
from connect4.engine import cores, solver
from connect4.engine.progress import Progress
from connect4.engine.prover import NO_LIMIT, limit_for
from connect4.engine.search import RESULTS, SEED_BITS, finish, new_engine
from connect4.notation import inputs
from connect4.notation.games import BadGame, Game
from connect4.notation.position import Position
from host_sim import paths

_SOLVE_ADVICE = (
    "solve uses no book, so an early position can take many minutes. "
    "`connect4 analyse` looks it up, and gives every column's result."
)


@dataclass
class _Job:
    game: Game
    number: int  # among the inputs, from 1
    position: Position
    progress: tuple[str, int, int | None] = ("Searching", 0, None)  # words, done and total


class _Refused(NamedTuple):
    why: BadGame
    game: Game | None = None  # if it was read, but is not one to search

    def report(self, as_json: bool) -> None:
        print(f"{self.why}.", file=sys.stderr)
        if as_json:
            print(json.dumps({"error": f"{self.why}."}), flush=True)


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

    def show(job: _Job, found: dict[str, Any]) -> None:
        position = job.position
        if options.json:
            print(json.dumps({**found, **_origin(job, options)}), flush=True)
        else:
            from connect4.notation.drawing import draw_analysis

            _print_heading(job, options)
            draw_analysis(position, found)
        each = zip(found["columns"], found["plies"], strict=True)
        if unknown := found["columns"].count("unknown"):
            _mention_limit(options, position, f"the result of {_some(unknown, 'column')}")
        elif unknown := sum(result in ("win", "loss") and not plies for result, plies in each):
            _mention_limit(options, position, f"the distance of {_some(unknown, 'column')}")

    jobs = _jobs(inputs.given(options, boards=True), _unfinished)
    return _answer_on_all_cores(options, jobs, work, show)


def review(options: Namespace) -> int:
    summary = Summary()

    def work(job: _Job, stop: Event) -> Any:
        count = len(job.position.moves)

        def note(review: Any) -> None:
            done = solver.judged(review)
            job.progress = f"{job.game.place}: {done} of {count} moves judged", done, count

        # The first game may be the only one. The later ones keep the cores busy between them.
        threads = 1 if job.number > 1 else None
        return solver.review(job.position, options.max_nodes, stop, note, threads)

    def show(job: _Job, found: Any) -> None:
        position = job.position
        if options.summary:
            summary.add(job.game, solver.report(found))
        elif options.json:
            print(json.dumps({**notes_of(found), **_origin(job, options)}), flush=True)
        else:
            from connect4.notation.drawing import draw_review

            _print_heading(job, options)
            draw_review(position, found)
        if unknown := len(position.moves) - solver.judged(found):
            _mention_limit(options, position, f"the result of {_some(unknown, 'move')}")

    jobs = _jobs(inputs.given(options, boards=False), Position.of)
    status = _answer_on_all_cores(options, jobs, work, show, summary if options.summary else None)
    if options.summary:
        _print_summary(summary.players(), options)
    return status


def _print_summary(players: list[dict[str, Any]], options: Namespace) -> None:
    if options.json:
        for player in players:
            print(json.dumps(player))
    elif players:
        from connect4.notation.drawing import draw_summary

        draw_summary(players)


def _unfinished(game: Game) -> Position:
    position = Position.of(game)
    if position.over:
        raise ValueError("the game is over; `connect4 review` shows its mistakes")
    return position


def _jobs(
    games: Iterable[Game | BadGame], position_of: Callable[[Game], Position]
) -> Iterator[_Job | _Refused]:
    for number, game in enumerate(games, 1):
        if isinstance(game, BadGame):
            yield _Refused(game)
            continue
        try:
            yield _Job(game, number, position_of(game))
        except ValueError as error:
            yield _Refused(BadGame(game.place, str(error), game.move_string), game)


def _origin(job: _Job, options: Namespace) -> dict[str, Any]:
    """What a file says of the game."""
    game = job.game
    if not (options.file or any(game.names)):
        return {}
    players = [name or None for name in game.names]
    return {"game": job.number, "place": game.place, "players": players, "date": game.date or None}


def _print_heading(job: _Job, options: Namespace) -> None:
    if _origin(job, options):
        from connect4.notation.drawing import draw_heading

        draw_heading(job.number, job.game)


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
    jobs: Iterable[_Job | _Refused],
    work: Callable[[_Job, Event], Any],
    show: Callable[[_Job, Any], None],
    summary: Summary | None = None,
) -> int:
    status = 0

    def prepared() -> Iterator[_Job | _Refused]:
        for job in jobs:
            if isinstance(job, _Job):
                solver.prepare()  # here, where Ctrl-C can end the compiling
            yield job

    def work_if_good(job: _Job | _Refused, stop: Event) -> Any:
        return work(job, stop) if isinstance(job, _Job) else None

    def show_when_done(job: _Job | _Refused, future: Future[Any]) -> None:
        nonlocal status
        if isinstance(job, _Job):
            with Progress() as progress:
                found = cores.result(future, lambda: progress.show(*job.progress))
            show(job, found)
        elif summary and job.game:
            summary.add(job.game, None)
            print(f"{job.why}. Only its result counts.", file=sys.stderr)
        else:
            job.report(options.json and not summary)
            status = 2

    cores.in_order(prepared(), work_if_good, show_when_done)
    return status


def _answer_each(options: Namespace, answer: Callable[[Any, Position], None]) -> int:
    """These commands have no way to print an error as an answer, so they stop at the first."""
    engine, reported = None, None
    for job in _jobs(inputs.one_a_line(options), _unfinished):
        if isinstance(job, _Refused):
            job.report(as_json=False)
            return 2
        engine = engine or new_engine()
        answer(engine, job.position)
        if engine.book_fault != reported:
            reported = engine.book_fault
            print(f"{paths.BOOK}: {reported}", file=sys.stderr)
    return 0
