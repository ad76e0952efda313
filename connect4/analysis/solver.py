"""Analyses, hints, reviews and puzzle verdicts, worked out on this computer.

Any number of threads may call these at once, and no answer depends on an earlier call. Setting
`stop` from another thread makes a call raise `Stopped`. `max_nodes` None is the default limit.
"""

import contextlib
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from typing import Any

from connect4.analysis import cores, opening, scores
from connect4.analysis.cores import Stopped
from connect4.analysis.engine import RESULTS, finish, load, shared_engine
from connect4.analysis.position import Position, check_unfinished
from connect4.analysis.prover import NO_LIMIT, OutOfNodes, Prover, borrowed
from host_sim import paths

__all__ = ("Stopped", "analyse", "hint", "judge_puzzle", "judged", "prepare", "report", "review")

SMALL_BOARD_NODES = 50_000_000  # about ten seconds

OnNodes = Callable[[int], object]
Stop = threading.Event | None


@cache
def prepare() -> None:
    """Load the compiled code now, so that no answer waits for it."""
    hint(Position("4455"))
    if fault := shared_engine().book_fault:
        print(f"{paths.BOOK}: {fault}", file=sys.stderr)


def limit_for(position: Position, max_nodes: int | None) -> int:
    if max_nodes is None:
        return NO_LIMIT if opening.covers(position.cols, position.rows) else SMALL_BOARD_NODES
    if not isinstance(max_nodes, int) or max_nodes < 1:
        raise ValueError(f"max_nodes is a whole number from 1 up, not {max_nodes!r}")
    return max_nodes


def analyse(
    position: Position,
    max_nodes: int | None = None,
    stop: Stop = None,
    on_nodes: OnNodes | None = None,
    with_line: bool = True,
) -> dict[str, Any]:
    """The `result`, a `best` column, the `columns` with their `plies`, and a `line` to the end."""
    check_unfinished(position)
    limit, moves = limit_for(position, max_nodes), bytes(position.moves)
    with borrowed(position.cols, position.rows, cores.watch(stop, on_nodes=on_nodes)) as prover:
        whole, columns = _from_books(prover, position)
        distinct = list(dict.fromkeys(columns.values()))
        scores.share_nodes(prover, limit, [score.find_outcome for score in distinct])
        known = [score for score in distinct if score.outcome is not None]
        scores.share_nodes(prover, limit, [score.find_exact for score in known])

        worst = max(score.possible[0] for score in distinct)
        best = max(score.possible[-1] for score in distinct)
        whole.keep(lambda score: worst <= score <= best)
        plainest = _plainest_first(position)
        keeping = [col for col in plainest if columns[col].outcome == whole.outcome]
        each = [columns.get(col) for col in range(position.cols)]
        found = {
            "result": RESULTS[whole.outcome],
            "best": keeping[0] if keeping and whole.outcome is not None else None,
            "columns": [score and RESULTS[score.outcome] for score in each],
            "plies": [score and score.plies for score in each],
        }
        if with_line:
            found["line"] = []
            quickest = [col for col in plainest if columns[col].exact == whole.exact]
            if quickest and whole.exact:
                prover.limit = prover.nodes + limit
                found["line"] = scores.best_line(prover, moves, quickest[0], whole.exact)
    return found


def hint(position: Position, max_nodes: int | None = None, stop: Stop = None) -> dict[str, Any]:
    """The `column` that wins soonest or loses latest, its `result` and `plies`, and `proven`."""
    check_unfinished(position)
    limit, watch = limit_for(position, max_nodes), cores.watch(stop)
    moves, column = bytes(position.moves), None
    with borrowed(position.cols, position.rows, watch) as prover:
        prover.limit = limit
        whole, columns = _from_books(prover, position)
        with contextlib.suppress(OutOfNodes):
            whole.find_outcome()
            column = prover.column_reaching(moves, whole.possible[0], _as_bits(position.playable))
            whole.find_exact()
            for col in _plainest_first(position):
                goal = whole.possible[0]
                if goal in columns[col].possible:
                    if prover.column_reaching(moves, goal, 1 << col) is not None:
                        column = col
                        break
    outcome = whole.outcome
    if column is None:
        engine = shared_engine()
        engine.start_hint(moves, position.cols, position.rows, 0)
        column, outcome = finish(engine, watch).column, engine.outcome
    plies = None if outcome is None else whole.plies
    return {
        "column": column,
        "proven": outcome is not None,
        "result": RESULTS[outcome],
        "plies": plies,
    }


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


def judge_puzzle(position: Position, discs_left: int) -> tuple[str, int | None]:
    """The board's verdict on the last move, and its reply."""
    if position.over:
        return "solved", None
    engine = shared_engine()
    load("firmware.coach.puzzles").start_reply(engine, bytes(position.moves), discs_left)
    return "right" if finish(engine).outcome == -1 else "wrong", engine.column


def _from_books(prover: Prover, position: Position) -> tuple[scores.Score, dict[int, scores.Score]]:
    """What takes no nodes to know, of the position and of each column. Mirror images share one."""
    moves, engine = bytes(position.moves), shared_engine()
    engine.start_analysis(moves, position.cols, position.rows, 0)
    outcomes = finish(engine).columns
    whole = scores.of_position(prover, moves)
    if engine.outcome is not None:
        whole.keep_outcome(engine.outcome)
    if prover.looks_up(len(moves)):
        whole.find_exact()
    is_symmetric = all(row == row[::-1] for row in position.board)
    columns: dict[int, scores.Score] = {}
    for col in position.playable:
        mirror = position.cols - 1 - col
        if is_symmetric and mirror < col:
            columns[col] = columns[mirror]
            continue
        columns[col] = scores.of_column(prover, moves, col)
        columns[col].keep(lambda score: score <= whole.possible[-1])
        if outcomes[col] is not None:
            columns[col].keep_outcome(outcomes[col])
    return whole, columns


def _plainest_first(position: Position) -> list[int]:
    """The playable columns: a four now, then those that do not lose soon, then the middle."""
    tactics, cols = load("firmware.coach.review"), position.cols
    bits = tactics.empty(cols, position.rows)
    for col in position.moves:
        bits = tactics.after(bits, col)
    wins, (blocks, safe) = tactics.wins(bits), tactics.defences(bits)

    def merit(col: int) -> tuple[int, ...]:
        then = tactics.after(bits, col)
        is_safe = safe >> col & 1
        decides = is_safe and not tactics.defences(then)[1]
        lasts = is_safe and tactics.winning_reply(then)[0] < 0
        return wins >> col & 1, decides, lasts, is_safe, blocks >> col & 1, -abs(2 * col + 1 - cols)

    return sorted(position.playable, key=merit, reverse=True)


def _as_bits(columns: list[int]) -> int:
    return sum(1 << col for col in columns)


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
        keeping = prover.column_reaching(moves, whole.possible[0], (1 << game.cols) - 1)
        if keeping is not None:
            return outcome, keeping, "search"
    return outcome, column, source
