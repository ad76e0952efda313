"""Reads and writes move strings, and builds their positions with the firmware's own rules."""

from typing import Any

from connect4.analysis import Position
from connect4.notation.move_strings import read_game, read_line, write
from connect4.web.errors import Refusal
from host_sim.runtime import load_pure

RULES: dict[str, Any] = load_pure("firmware.game.variants").RULES
CLASSIC = "classic"
_moves = load_pure("firmware.game.rules")
_SOLVED_COLS, _SOLVED_ROWS = 7, 6


def rules_named(name: str) -> Any:
    """The firmware's class, whose objects are positions."""
    if name not in RULES:
        why = f"the board has the rules {name}, which this computer's firmware/ lacks"
        raise Refusal(502, "BoardFault", why)
    return RULES[name]


def move_string(moves: list[int], cols: int, rules: str) -> str:
    return write(map(_moves.move_of, moves), cols, rules_named(rules))


def numbers_of(grid: Any) -> list[int]:
    """Its moves, as the API has them."""
    return [_moves.number_of(move) for move in grid.moves]


def grid_after(
    moves: str | list[int], rows: int, cols: int, rules: str = CLASSIC, is_game: bool = False
) -> Any:
    """The firmware's `Grid`. Raises Refusal, with the number of the first impossible move.

    With `is_game` the order of the moves matters, so a drawn board is refused.
    """
    grid = rules_named(rules)(cols, rows)
    if isinstance(moves, str):
        moves = _read(moves, grid, is_game)
    for count, number in enumerate(moves, 1):
        try:
            grid.drop(_moves.move_of(number))
        except ValueError as error:
            raise Refusal(422, "BadMoves", f"move {count}: {error}") from None
    return grid


def check_solved(rules: str) -> None:
    if not rules_named(rules).is_solved():
        why = f"the solver needs the classic rules, with four in a line, and not these: {rules}"
        raise Refusal(422, "BadArgument", why)


def for_search(moves: Any, cols: int, rows: int) -> Position:
    """Raises Refusal for a size that the search does not take, or an impossible move."""
    if cols > _SOLVED_COLS or rows > _SOLVED_ROWS:
        size = f"{_SOLVED_COLS} columns by {_SOLVED_ROWS} rows"
        raise Refusal(422, "BadArgument", f"the search takes up to {size}")
    try:
        return Position(list(moves), cols, rows)
    except ValueError as error:
        raise Refusal(422, "BadArgument", str(error)) from None


def _read(text: str, grid: Any, is_game: bool) -> list[int]:
    read = read_game if is_game else read_line
    try:
        moves = read(text, grid.cols, grid.rows, rules=type(grid))
    except ValueError as error:
        raise Refusal(422, "BadMoves", str(error)) from None
    return [_moves.number_of(move) for move in moves]
