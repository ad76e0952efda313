"""A position as a bot sees it: on the board, and through `connect4.analysis` on a desktop."""

from firmware.game.rules import Grid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Self

MOVE_MS = 10_000  # what a bot has on the board


class Position:
    """The board after some moves. It never changes."""

    _countdown: "Callable[[], int] | None" = None

    def __init__(self, grid: Grid, on_use: "Callable[[int], None] | None" = None) -> None:
        """`on_use` is called at each use of this or a later position, with 1 if that makes one."""
        self.cols, self.rows = grid.cols, grid.rows
        self._grid = grid
        self._on_use = on_use

    @property
    def moves(self) -> list[int]:
        return list(self._use(0).moves)

    @property
    def board(self) -> list[list[int]]:
        """Rows of 0, or player 1 or 2, with row 0 on top."""
        cells, cols = self._use(0).cells, self.cols
        return [list(cells[at : at + cols]) for at in range(0, len(cells), cols)]

    @property
    def turn(self) -> int:
        return self._use(0).turn

    @property
    def winner(self) -> int:
        return self._use(0).winner

    @property
    def over(self) -> bool:
        return self._use(0).over

    @property
    def playable(self) -> list[int]:
        """The columns with room, or none once the game is over."""
        grid = self._use(0)
        return [] if grid.over else grid.legal()

    @property
    def time_left_ms(self) -> int:
        """Until the move is due. It counts down to 0, also on the positions that follow from this.

        Whoever asks a bot sets the deadline: `play(position.timed(lambda: due_ms - now_ms()))`.
        """
        return max(0, int(self._countdown())) if self._countdown else 0

    def timed(self, countdown: "Callable[[], int]") -> "Self":
        """The same position, whose `time_left_ms` is what that function says."""
        same = object.__new__(type(self))
        Position.__init__(same, self._grid, self._on_use)
        same._countdown = countdown
        return same

    def after(self, column: int) -> "Self":
        grid = self._use(1)
        following = object.__new__(type(self))  # a subclass has other arguments
        Position.__init__(following, grid.after(checked_move(grid, column)), self._on_use)
        following._countdown = self._countdown
        return following

    def __str__(self) -> str:
        return "".join([str(column + 1) for column in self._grid.moves])

    def __repr__(self) -> str:
        return f"Position('{self}', {self.cols}, {self.rows})"

    def _use(self, made: int) -> Grid:
        if self._on_use:
            self._on_use(made)
        return self._grid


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
