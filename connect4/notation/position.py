"""A position that has been checked, for the commands and for other people's programs."""

from collections.abc import Iterable

from connect4.notation.move_strings import read_line
from firmware.game import position as on_the_board
from firmware.game.rules import Grid

Moves = str | Iterable[int]


class Position(on_the_board.Position):
    """The board after some moves: a move string, or columns counted from 0. It never changes."""

    def __init__(self, moves: Moves = "", cols: int = 7, rows: int = 6) -> None:
        check_size(cols, rows)
        if not isinstance(moves, Iterable):
            raise ValueError(f"moves are a move string or a list of columns, not {moves!r}")
        grid = Grid(cols, rows)
        for column in read_line(moves, cols, rows) if isinstance(moves, str) else moves:
            grid.drop(on_the_board.checked_move(grid, column))
        super().__init__(grid)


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
