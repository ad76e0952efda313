"""`think`, `solve`, `analyse` and `review`: an answer for each move string given."""

import json
import random
import sys
from argparse import Namespace
from collections.abc import Callable
from typing import Any

from connect4.analysis.engine import RESULTS, SEED_BITS, finish, new_engine
from connect4.analysis.inputs import BadInput, positions
from connect4.analysis.position import Position
from connect4.analysis.progress import Progress
from connect4.analysis.proofs import notes_of, run_analysis, run_review
from host_sim import paths

_NO_LIMIT = 1 << 62
_SOLVE_ADVICE = (
    "solve uses no book, so an early position can take hours. "
    "`connect4 analyse` looks it up, and gives every column's result."
)


def think(options: Namespace) -> int:
    """Print `COLUMN SOURCE NODES` for each line."""
    seeds = random.Random(getattr(options, "seed", None))

    def answer(engine: Any, position: Position) -> None:
        moves, seed = bytes(position.moves), seeds.getrandbits(SEED_BITS)
        engine.start_move(moves, *options.size, options.level, seed)
        finish(engine)
        print(engine.column + 1, engine.source, engine.nodes, flush=True)

    return _answer_each(options, new_engine(), answer)


def solve(options: Namespace) -> int:
    """Print `win`, `draw` or `loss` for the side to move, and the nodes, for each line."""

    def answer(engine: Any, position: Position) -> None:
        engine.start_solve(bytes(position.moves), *options.size, _NO_LIMIT, False)
        name = _name(position)
        with Progress(_SOLVE_ADVICE) as progress:
            finish(engine, lambda nodes: progress.show(f"Solving {name}: {nodes:,} nodes"))
        print(RESULTS[engine.outcome], engine.nodes, flush=True)

    return _answer_each(options, new_engine(), answer)


def analyse(options: Namespace) -> int:
    limit = options.max_nodes

    def answer(engine: Any, position: Position) -> None:
        moves, name = bytes(position.moves), _name(position)

        def show(nodes: int) -> None:
            progress.show(f"Analysing {name}: {nodes:,} of at most {limit:,} nodes", nodes, limit)

        with Progress() as progress:
            found = run_analysis(engine, moves, position.cols, position.rows, limit, show)
        if options.json:
            print(json.dumps(found), flush=True)
        else:
            from connect4.analysis.drawing import draw_analysis

            draw_analysis(position, found)
        if unknown := found["columns"].count("unknown"):
            _mention_limit(position, unknown, "column", limit)

    return _answer_each(options, new_engine(large_table=True), answer)


def review(options: Namespace) -> int:
    def answer(engine: Any, game: Position) -> None:
        count = len(game.moves)

        def unjudged(review: Any) -> int:
            known = [review.leader(move) is not None for move in range(count + 1)]
            return sum(not (known[move] and known[move + 1]) for move in range(count))

        def show(review: Any, moves: bytes, nodes: int) -> None:
            done = count - unjudged(review)
            text = f"{done} of {count} moves judged; after move {len(moves)}: {nodes:,} nodes"
            progress.show(text, done, count)

        with Progress() as progress:
            found = run_review(engine, game, options.max_nodes, show)
        if options.json:
            print(json.dumps(notes_of(found)), flush=True)
        else:
            from connect4.analysis.drawing import draw_review

            draw_review(game, found)
        if unknown := unjudged(found):
            _mention_limit(game, unknown, "move", options.max_nodes)

    return _answer_each(options, new_engine(large_table=True), answer, finished_too=True)


def _name(position: Position) -> str:
    return str(position) or "the empty board"


def _mention_limit(position: Position, count: int, thing: str, limit: int) -> None:
    print(
        f"{_name(position)}: the result of {count} {thing}{'s' * (count > 1)} is unknown within "
        f"{limit:,} nodes. To search further: --max-nodes {limit * 10}",
        file=sys.stderr,
    )


def _answer_each(
    options: Namespace,
    engine: Any,
    answer: Callable[[Any, Position], None],
    finished_too: bool = False,
) -> int:
    reported, status = None, 0
    for position in positions(options, games=finished_too):
        if isinstance(position, BadInput):
            position.report(options)
            status = 2
            continue
        answer(engine, position)
        if engine.book_fault != reported:
            reported = engine.book_fault
            print(f"{paths.BOOK}: {reported}", file=sys.stderr)
    return status
