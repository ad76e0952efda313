"""A position as a bot sees it: on the board, and through `connect4.analysis` on a desktop.

A bot makes thousands, and MicroPython is slow to find room for anything over 16 bytes. So a
position is no `Grid`, but a few objects of that size. Its discs are 15 bytes:

    0 to 6     player 1's in each column, with the bottom row as the lowest bit
    7 to 13    player 2's
    14         how many there are

Its moves are a chain of pairs, (the moves before, the last), which later positions share.
"""

# Viper has casts of its own, which take any buffer.
# ruff: noqa: F821
# pyright: reportArgumentType=false

import micropython
from micropython import const

from firmware.game.rules import Grid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Self

MOVE_MS = 10_000  # what a bot has on the board

_SECOND = const(7)
_COUNT = const(14)
_new = object.__new__  # makes a subclass too, whose `__init__` has other arguments


class Family:
    """What a position has in common with all that follow from it."""

    def __init__(self, cols: int, rows: int, countdown: "Callable[[], int]") -> None:
        self.cols, self.rows, self.countdown = cols, rows, countdown
        self.size = cols * rows
        self.top = 1 << (rows - 1)  # the top row's bit
        self.made = 0  # by `after`


class Position:
    """A classic game after some moves, on up to seven columns. It never changes."""

    winner = 0
    over = False

    def __init__(self, grid: Grid, countdown: "Callable[[], int]" = int) -> None:
        discs, chain = bytearray(_COUNT + 1), None
        for column in grid.moves:
            _drop(discs, column)
            chain = chain, column
        self.family = Family(grid.cols, grid.rows, countdown)
        self._state: tuple[bytearray, Any] = discs, chain
        self.winner, self.over = grid.winner, grid.over

    @property
    def cols(self) -> int:
        return self.family.cols

    @property
    def rows(self) -> int:
        return self.family.rows

    @property
    def moves(self) -> list[int]:
        chain, moves = self._state[1], []
        while chain:
            chain, column = chain
            moves.append(column)
        moves.reverse()
        return moves

    @property
    def board(self) -> list[list[int]]:
        """Rows of 0, or player 1 or 2, with row 0 on top."""
        discs, board = self._state[0], []
        for height in range(self.rows - 1, -1, -1):
            row = [0] * self.cols
            for column in range(len(row)):
                if discs[column] >> height & 1:
                    row[column] = 1
                elif discs[_SECOND + column] >> height & 1:
                    row[column] = 2
            board.append(row)
        return board

    @property
    def turn(self) -> int:
        return 1 + self._state[0][_COUNT] % 2

    @property
    def playable(self) -> list[int]:
        """The columns with room, or none once the game is over."""
        discs, top, found = self._state[0], self.family.top, []
        for column in range(0 if self.over else self.family.cols):
            if discs[column] | discs[_SECOND + column] < top:
                found.append(column)
        return found

    @property
    def time_left_ms(self) -> int:
        """Until the move is due. It counts down to 0, also on the positions that follow from this.

        Whoever asks a bot sets the deadline: `play(position.timed(lambda: due_ms - now_ms()))`.
        """
        return max(0, int(self.family.countdown()))

    def timed(self, countdown: "Callable[[], int]") -> "Self":
        """The same position, whose `time_left_ms` is what that function says."""
        same = _new(type(self))
        Position.__init__(same, self._grid(), countdown)
        return same

    def after(self, column: int) -> "Self":
        family, discs = self.family, bytearray(self._state[0])
        if (
            self.over
            or type(column) is not int
            or not 0 <= column < family.cols
            or discs[column] | discs[_SECOND + column] >= family.top
        ):
            column = checked_move(self._grid(), column)
        following = _new(type(self))
        following.family = family
        following._state = discs, (self._state[1], column)
        if _drop(discs, column):
            following.winner = 2 - discs[_COUNT] % 2
            following.over = True
        elif discs[_COUNT] == family.size:
            following.over = True
        family.made += 1
        return following

    def __deepcopy__(self, memo: object) -> "Self":
        return self

    def __str__(self) -> str:
        return "".join([str(column + 1) for column in self.moves])

    def __repr__(self) -> str:
        return f"Position('{self}', {self.cols}, {self.rows})"

    def _grid(self) -> Grid:
        return Grid(self.cols, self.rows, bytes(self.moves))


def checked_move(grid: Grid, column: "Any") -> int:
    """The column as a plain number, or a ValueError that says why it cannot be played."""
    number = len(grid.moves) + 1
    if type(column) is not int:
        if isinstance(column, bool) or not hasattr(column, "__index__"):
            raise ValueError(f"move {number} is {column!r}, not a column's number")
        column = column.__index__()
    if grid.over or not grid.has_room(column):
        raise ValueError(f"move {number} cannot be played: {grid.refusal(column)}")
    return column


@micropython.viper
def _drop(buffer: object, column: int) -> int:
    """Add the next disc. Unless the answer is 0, its player has four in a row."""
    discs = ptr8(buffer)
    own = (discs[_COUNT] & 1) * _SECOND
    discs[_COUNT] += 1
    discs[own + column] |= (discs[column] | discs[_SECOND + column]) + 1
    a = discs[own + column]
    fours = a & a >> 1 & a >> 2 & a >> 3
    for left in range(own, own + 4):
        a = discs[left]
        b = discs[left + 1]
        c = discs[left + 2]
        d = discs[left + 3]
        fours |= a & b & c & d
        fours |= a & b >> 1 & c >> 2 & d >> 3
        fours |= a >> 3 & b >> 2 & c >> 1 & d
    return fours
