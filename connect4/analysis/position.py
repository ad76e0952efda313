"""A position that has been checked, for the commands and for other people's programs."""

import operator
from collections.abc import Iterable
from typing import Any

from firmware.game.rules import Grid
from host_sim.move_strings import read_line

Moves = str | Iterable[int]


class Position:
    """The board after some moves: a move string, or columns counted from 0. It never changes."""

    def __init__(self, moves: Moves = "", cols: int = 7, rows: int = 6) -> None:
        check_size(cols, rows)
        if not isinstance(moves, Iterable):
            raise ValueError(f"moves are a move string or a list of columns, not {moves!r}")
        self.cols, self.rows = cols, rows
        self._grid = Grid(cols, rows)
        for column in read_line(moves, cols, rows) if isinstance(moves, str) else moves:
            self._drop(column)

    @property
    def moves(self) -> list[int]:
        return list(self._grid.moves)

    @property
    def board(self) -> list[list[int]]:
        """Rows of 0, or player 1 or 2, with row 0 on top."""
        cells = self._grid.cells
        return [list(cells[at : at + self.cols]) for at in range(0, len(cells), self.cols)]

    @property
    def turn(self) -> int:
        return self._grid.turn

    @property
    def winner(self) -> int:
        return self._grid.winner

    @property
    def over(self) -> bool:
        return self._grid.over

    @property
    def playable(self) -> list[int]:
        """The columns with room, or none once the game is over."""
        return [] if self.over else list(filter(self._grid.has_room, range(self.cols)))

    def after(self, column: int) -> "Position":
        following = Position((), self.cols, self.rows)
        following._grid = Grid(self.cols, self.rows, self._grid.moves)
        following._drop(column)
        return following

    def __str__(self) -> str:
        return "".join(str(column + 1) for column in self._grid.moves)

    def __repr__(self) -> str:
        return f"Position('{self}', {self.cols}, {self.rows})"

    def _drop(self, column: Any) -> None:
        number = len(self._grid.moves) + 1
        if isinstance(column, bool) or not hasattr(column, "__index__"):
            raise ValueError(f"move {number} is {column!r}, not a column's number")
        try:
            self._grid.drop(operator.index(column))
        except ValueError as error:
            raise ValueError(f"move {number} cannot be played: {error}") from None


def check_size(cols: int, rows: int) -> None:
    if not (isinstance(cols, int) and isinstance(rows, int) and 4 <= cols <= 7 and 4 <= rows <= 6):
        raise ValueError(f"the search takes 4 to 7 columns and 4 to 6 rows, not {cols!r}x{rows!r}")


def check_unfinished(position: Position) -> None:
    if position.over:
        raise ValueError("the game is over")


def parse_moves(moves: Moves, cols: int = 7, rows: int = 6) -> bytes:
    """The 0-based columns of an unfinished game, or a ValueError that says what is wrong."""
    position = Position(moves, cols, rows)
    check_unfinished(position)
    return bytes(position.moves)
