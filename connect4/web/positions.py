"""Reads and writes move strings, and builds their positions with the firmware's own rules."""

import re
from typing import Any

from connect4.analysis import Position
from connect4.notation.move_strings import is_board, read_game, read_line
from connect4.web.errors import Refusal
from host_sim.runtime import load_pure

_Grid = load_pure("firmware.game.rules").Grid
_SOLVED_COLS, _SOLVED_ROWS = 7, 6
_DIGIT_COLS = 9


def move_string(moves: list[int], cols: int) -> str:
    return ("" if cols <= _DIGIT_COLS else ",").join(str(column + 1) for column in moves)


def grid_after(moves: str | list[int], rows: int, cols: int, is_game: bool = False) -> Any:
    """The firmware's `Grid`. Raises Refusal, with the number of the first impossible move.

    With `is_game` the order of the moves matters, so a drawn board is refused.
    """
    grid = _Grid(cols, rows)
    columns = _read(moves, rows, cols, is_game) if isinstance(moves, str) else moves
    for number, column in enumerate(columns, 1):
        try:
            grid.drop(column)
        except ValueError as error:
            raise Refusal(422, "BadMoves", f"move {number}: {error}") from None
    return grid


def for_search(moves: Any, cols: int, rows: int) -> Position:
    """Raises Refusal for a size that the search does not take, or an impossible move."""
    if cols > _SOLVED_COLS or rows > _SOLVED_ROWS:
        size = f"{_SOLVED_COLS} columns by {_SOLVED_ROWS} rows"
        raise Refusal(422, "BadArgument", f"the search takes up to {size}")
    try:
        return Position(list(moves), cols, rows)
    except ValueError as error:
        raise Refusal(422, "BadArgument", str(error)) from None


def _read(text: str, rows: int, cols: int, is_game: bool) -> list[int]:
    # No solver scores a wider board, so there every number is a move.
    if cols > _SOLVED_COLS and re.fullmatch(r"[0-9,\s]*", text) and not is_board(text, cols, rows):
        return [int(n) - 1 for n in re.findall("[0-9]" if cols <= _DIGIT_COLS else "[0-9]+", text)]
    try:
        return list((read_game if is_game else read_line)(text, cols, rows))
    except ValueError as error:
        raise Refusal(422, "BadMoves", str(error)) from None
