"""What can be proven about a position or a game, within a limit. The rest is unknown."""

from collections.abc import Callable
from typing import Any

from connect4.analysis.engine import RESULTS, finish, load, shared_engine
from connect4.analysis.position import Moves, Position, parse_moves

MAX_NODES = 1_000_000  # for one position: under half a minute in plain Python
_FULL = 2  # in `engine.columns`


def analyse(
    moves: Moves, cols: int = 7, rows: int = 6, max_nodes: int = MAX_NODES
) -> dict[str, Any]:
    """The `result` for the side to move, a `best` column, and the result of all `columns`."""
    _check_limit(max_nodes)
    engine = shared_engine(large_table=True)
    return run_analysis(engine, parse_moves(moves, cols, rows), cols, rows, max_nodes)


def review(
    moves: Moves, cols: int = 7, rows: int = 6, max_nodes: int = MAX_NODES
) -> dict[str, Any]:
    """The `notes` on both players' mistakes in a game, finished or not."""
    _check_limit(max_nodes)
    engine = shared_engine(large_table=True)
    return notes_of(run_review(engine, Position(moves, cols, rows), max_nodes))


def run_analysis(
    engine: Any,
    moves: bytes,
    cols: int,
    rows: int,
    max_nodes: int,
    on_nodes: Callable[[int], object] | None = None,
) -> dict[str, Any]:
    engine.start_analysis(moves, cols, rows, max_nodes)
    outcome, outcomes = finish(engine, on_nodes).outcome, engine.columns[:cols]
    best = [col for col in range(cols) if outcome is not None and outcomes[col] == outcome]
    return {
        "result": RESULTS[outcome],
        "best": _plainest(best, moves, cols, rows) if best else None,
        "columns": [None if each == _FULL else RESULTS[each] for each in outcomes],
    }


def run_review(
    engine: Any,
    game: Position,
    max_nodes: int,
    on_nodes: Callable[[Any, bytes, int], object] = lambda review, moves, nodes: None,
) -> Any:
    """The firmware's `Review`, with all its questions answered."""
    review = load("firmware.coach.review").Review(
        bytes(game.moves), game.cols, game.rows, max_nodes
    )
    while not review.done:
        if question := review.ask():
            moves, limit = question
            engine.start_solve(moves, game.cols, game.rows, limit, True)
            finish(engine, lambda nodes, moves=moves: on_nodes(review, moves, nodes))
            review.answer(engine.outcome, engine.column, engine.source)
    return review


def notes_of(review: Any) -> dict[str, Any]:
    return {"notes": [review.note(move) for move in sorted(review.teaching_order())]}


def _plainest(columns: list[int], moves: bytes, cols: int, rows: int) -> int:
    """Among columns with one result: a four now, else one that does not lose soon, else any."""
    tactics = load("firmware.coach.review")
    position = tactics.empty(cols, rows)
    for col in moves:
        position = tactics.after(position, col)
    wins, (blocks, safe) = tactics.wins(position), tactics.defences(position)

    def merit(col: int) -> tuple[int, ...]:
        then = tactics.after(position, col)
        is_safe = safe >> col & 1
        decides = is_safe and not tactics.defences(then)[1]
        lasts = is_safe and tactics.winning_reply(then)[0] < 0
        return wins >> col & 1, decides, lasts, is_safe, blocks >> col & 1, -abs(2 * col + 1 - cols)

    return max(columns, key=merit)


def _check_limit(max_nodes: int) -> None:
    if not isinstance(max_nodes, int) or max_nodes < 1:
        raise ValueError(f"max_nodes is a whole number from 1 up, not {max_nodes!r}")
