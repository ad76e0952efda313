"""The firmware's review of a game, with its questions answered on this computer's cores."""

import contextlib
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from connect4.engine import cores, scores
from connect4.engine.cores import OnNodes, Stop
from connect4.engine.prover import ALL_COLUMNS, OutOfNodes, borrowed, limit_for
from connect4.engine.search import finish, load, shared_engine
from connect4.notation.position import Position


def review(
    game: Position,
    max_nodes: int | None = None,
    stop: Stop = None,
    on_progress: Callable[[Any], object] = lambda review: None,
    threads: int | None = None,
) -> Any:
    """The firmware's `Review`, with all its questions answered."""
    limit, module = limit_for(game, max_nodes), load("firmware.coach.review")
    last_round = min(limit, module.BOARD_NODES)
    found = module.Review(bytes(game.moves), game.cols, game.rows, last_round)
    shared_engine()  # any compiling happens here, where Ctrl-C can reach it
    answers: dict[int, Future[tuple[int | None, int, str]]] = {}
    with cores.workers(threads) as (pool, left):
        watch = cores.watch(stop, left)
        while not found.done:
            watch(0)
            if not (question := found.ask()):
                continue
            on_progress(found)
            moves, nodes = question
            if nodes < last_round:
                found.answer(*_solve_as_board(moves, game, nodes, watch))
                continue
            # The review asks one at a time, from the end. Start on all that it may yet ask.
            for count in [count for count in answers if count > len(moves)]:
                answers.pop(count).cancel()
            for count in range(len(moves), -1, -1):
                if count not in answers and (count == len(moves) or _is_open(found, count)):
                    job = _solve, moves[:count], game, last_round, limit, watch
                    answers[count] = pool.submit(*job)
            found.answer(*cores.result(answers[len(moves)]))
    on_progress(found)
    return found


def report(review: Any) -> dict[str, Any]:
    """What is known so far, as the board's `review` call gives it."""
    order = review.teaching_order()
    return {
        "notes": [{**review.note(move), "line": review.line(move)} for move in order],
        "leaders": [review.leader(move) for move in range(len(review.moves) + 1)],
        "deciding": review.deciding_move(),
    }


def judged(review: Any) -> int:
    """The number of moves for which the results before and after are both known."""
    known = [review.leader(move) is not None for move in range(len(review.moves) + 1)]
    return sum(known[move] and known[move + 1] for move in range(len(review.moves)))


def _is_open(review: Any, count: int) -> bool:
    """Whether the position after so many moves lacks its result, or a mistake its better move."""
    note = review.note(count + 1)
    return review.leader(count) is None or bool(note and note["better"] is None)


def _solve_as_board(
    moves: bytes, game: Position, nodes: int, watch: OnNodes
) -> tuple[int | None, int, str]:
    engine = shared_engine(large_table=True)
    engine.start_solve(moves, game.cols, game.rows, nodes, True)
    finish(engine, watch)
    return engine.outcome, engine.column, engine.source


def _solve(
    moves: bytes, game: Position, board_nodes: int, limit: int, watch: OnNodes
) -> tuple[int | None, int, str]:
    """The board's own answer where it has one, so that both name the same better move."""
    outcome, column, source = _solve_as_board(moves, game, board_nodes, watch)
    if source != "unproven":
        return outcome, column, source
    with borrowed(game.cols, game.rows, watch) as prover, contextlib.suppress(OutOfNodes):
        prover.limit = limit
        whole = scores.of_position(prover, moves)
        if outcome is not None:
            whole.keep_outcome(outcome)
        whole.find_outcome()
        outcome = whole.outcome
        keeping = prover.column_reaching(moves, whole.low, ALL_COLUMNS)
        if keeping is not None:
            return outcome, keeping, "search"
    return outcome, column, source
