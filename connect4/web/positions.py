"""Reads and writes move strings, and builds their positions with the firmware's own rules."""

import re
from typing import Any

from connect4.web.errors import Refusal
from host_sim.move_strings import read_line
from host_sim.runtime import load_pure

_Grid = load_pure("firmware.game.rules").Grid
_COMMAND_COLS, _DIGIT_COLS = 7, 9


def move_string(moves: list[int], cols: int) -> str:
    return ("" if cols <= _DIGIT_COLS else ",").join(str(column + 1) for column in moves)


def grid_after(moves: str | list[int], rows: int, cols: int) -> Any:
    """The firmware's `Grid`. Raises Refusal, with the number of the first impossible move."""
    grid = _Grid(cols, rows)
    for number, column in enumerate(_read(moves, cols) if isinstance(moves, str) else moves, 1):
        try:
            grid.drop(column)
        except ValueError as error:
            raise Refusal(422, "BadMoves", f"move {number}: {error}") from None
    return grid


def _read(text: str, cols: int) -> list[int]:
    try:
        if cols <= _COMMAND_COLS:
            return list(read_line(text, cols))
        if not re.fullmatch(r"[0-9,\s]*", text):
            raise ValueError("a move string holds only columns, commas and spaces")
    except ValueError as error:
        raise Refusal(422, "BadMoves", str(error)) from None
    return [int(n) - 1 for n in re.findall("[0-9]" if cols <= _DIGIT_COLS else "[0-9]+", text)]
