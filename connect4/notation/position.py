"""A position that has been checked, for the commands and for other people's programs."""

import time
from collections.abc import Iterable
from functools import partial

from connect4.notation.games import Game
from connect4.notation.move_strings import read_line
from firmware.game import position as on_the_board
from firmware.game.rules import Grid

Moves = str | Iterable[int]


class Position(on_the_board.Position):
    """The board after some moves: a move string, or columns counted from 0. It never changes.

    Unless it is `timed` otherwise, a bot has the board's ten seconds from when it was made.
    """

    def __init__(self, moves: Moves = "", cols: int = 7, rows: int = 6) -> None:
        check_size(cols, rows)
        if not isinstance(moves, Iterable):
            raise ValueError(f"moves are a move string or a list of columns, not {moves!r}")
        grid = Grid(cols, rows)
        for column in read_line(moves, cols, rows) if isinstance(moves, str) else moves:
            grid.drop(on_the_board.checked_move(grid, column))
        super().__init__(grid, partial(ms_until, time.monotonic() + on_the_board.MOVE_MS / 1000))

    @classmethod
    def of(cls, game: Game) -> "Position":
        """A ValueError names the rules or the size, if the search does not know them."""
        if not game.rules.is_solved():
            raise ValueError(f"the search knows only the classic rules, not {game.rules.NAME}")
        return cls(game.moves, game.cols, game.rows)


def ms_until(deadline: float) -> int:
    """`deadline` is a time of `time.monotonic`."""
    return int((deadline - time.monotonic()) * 1000)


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
