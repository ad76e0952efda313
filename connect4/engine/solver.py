"""Analyses, hints, reviews and puzzle verdicts, worked out on this computer.

Any number of threads may call these at once, and no answer depends on an earlier call. Setting
`stop` from another thread makes a call raise `Stopped`. `max_nodes` None is the default limit.
"""

import contextlib
import sys
from functools import cache
from typing import Any

from connect4.engine import cores, scores
from connect4.engine.cores import OnNodes, Stop, Stopped
from connect4.engine.prover import ALL_COLUMNS, OutOfNodes, Prover, borrowed, limit_for
from connect4.engine.reviews import judged, report, review
from connect4.engine.search import RESULTS, finish, load, shared_engine
from connect4.notation.position import Position, check_unfinished
from host_sim import paths

__all__ = ("Stopped", "analyse", "hint", "judge_puzzle", "judged", "prepare", "report", "review")

_SOON_PLIES = 4  # as far as `tactics` sees


@cache
def prepare() -> None:
    """Load the compiled code now, so that no answer waits for it."""
    hint(Position("4455"))
    book = shared_engine().work.book
    book.open()
    if fault := book.fault:
        print(f"{paths.BOOK}: {fault}", file=sys.stderr)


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
        if prover.looks_up(len(moves) + 1):
            for score in distinct:
                score.find_exact()
        else:
            scores.share_nodes(prover, limit, [score.find_outcome for score in distinct])
            known = [score for score in distinct if score.outcome is not None]
            scores.share_nodes(prover, limit, [score.find_exact for score in known])

        whole.keep(max(score.low for score in distinct), max(score.high for score in distinct))
        keeping = {col: score for col, score in columns.items() if score.outcome == whole.outcome}
        keeping = _plainest_first(position, keeping)
        each = [columns.get(col) for col in range(position.cols)]
        found = {
            "result": RESULTS[whole.outcome],
            "best": keeping[0] if keeping and whole.outcome is not None else None,
            "columns": [score and RESULTS[score.outcome] for score in each],
            "plies": [score and score.plies for score in each],
        }
        if with_line:
            found["line"] = []
            quickest = [col for col in keeping if columns[col].exact == whole.exact]
            if quickest and whole.exact is not None:
                prover.limit = prover.nodes + limit
                found["line"] = scores.best_line(prover, moves, quickest[0], whole)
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
            column = prover.column_reaching(moves, whole.low, ALL_COLUMNS)
            whole.find_exact()
            for col in _plainest_first(position, columns):
                if columns[col].low <= whole.low <= columns[col].high:
                    if prover.column_reaching(moves, whole.low, 1 << col) is not None:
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


def judge_puzzle(position: Position, discs_left: int) -> tuple[str, int | None]:
    """The board's verdict on the last move, and its reply."""
    if position.over:
        return "solved", None
    engine = shared_engine()
    load("firmware.coach.puzzles").start_reply(engine, bytes(position.moves), discs_left)
    return "right" if finish(engine).outcome == -1 else "wrong", engine.column


def _from_books(prover: Prover, position: Position) -> tuple[scores.Score, dict[int, scores.Score]]:
    """What takes no nodes to know, of the position and of each column. Mirror images share one."""
    moves, outcomes = bytes(position.moves), {}
    whole = scores.of_position(prover, moves)
    if prover.looks_up(len(moves)):
        whole.find_exact()
    else:
        engine = shared_engine()
        engine.start_analysis(moves, position.cols, position.rows, 0)
        outcomes = dict(enumerate(finish(engine).columns))
        if engine.outcome is not None:
            whole.keep_outcome(engine.outcome)
    is_symmetric = all(row == row[::-1] for row in position.board)
    columns: dict[int, scores.Score] = {}
    for col in position.playable:
        mirror = position.cols - 1 - col
        if is_symmetric and mirror < col:
            columns[col] = columns[mirror]
            continue
        columns[col] = scores.of_column(prover, moves, col)
        columns[col].keep(columns[col].low, whole.high)
        if outcomes.get(col) is not None:
            columns[col].keep_outcome(outcomes[col])
    return whole, columns


def _plainest_first(position: Position, columns: dict[int, scores.Score]) -> list[int]:
    """A four now, then the columns that do not lose soon, then the middle."""
    tactics, cols = load("firmware.coach.tactics"), position.cols
    bits = tactics.empty(cols, position.rows)
    for col in position.moves:
        bits = tactics.after(bits, col)
    wins, (blocks, safe) = tactics.wins(bits), tactics.defences(bits)

    def merit(col: int) -> tuple[int, ...]:
        is_safe = safe >> col & 1
        decides, lasts = False, is_safe
        if is_safe and (columns[col].plies or 0) <= _SOON_PLIES:
            then = tactics.after(bits, col)
            decides = not tactics.defences(then)[1]
            lasts = tactics.winning_reply(then)[0] < 0
        return wins >> col & 1, decides, lasts, is_safe, blocks >> col & 1, -abs(2 * col + 1 - cols)

    return sorted(columns, key=merit, reverse=True)
