"""The rules of Connect Four, on a plain grid of any size. variants.py has the other games."""

# Viper has casts of its own, which take any buffer.
# ruff: noqa: F821
# pyright: reportArgumentType=false

import micropython

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

MAX_MOVES = 200  # this one ends any game, as a draw if it does not win


class Grid:
    """A position, built from its moves. Its class is the game's rules.

    A move is a byte. One below `cols` drops a disc in that column, and other rules may add more.
    `cells` runs row by row from the top left and holds 0, or player 1 or 2.
    """

    NAME = "classic"
    TITLE = "four in a row"
    LINE = 4
    SEARCHED: int = 310  # positions that the negamax may make: what a Pico does within a second
    TIP = ""  # passes across the panel when someone hesitates, until a move was not a drop
    EXAMPLE = b"\x01\x01\x02\x02\x03\x03\x04"  # on 7x6; the menu shows its last move

    winner = 0
    over = False
    changed: tuple[int, ...] = ()  # the cells that the last move changed, in the order to show

    def __init__(self, cols: int, rows: int, moves: bytes = b"") -> None:
        """`moves` are trusted to be a legal game, so only the last one can have ended it."""
        self.cols = cols
        self.rows = rows
        self.moves = moves
        self.cells = bytearray(cols * rows)
        if moves:
            player = 1
            for move in moves:
                self.changed = self.make(move, player)
                player = 3 - player
            self._judge(3 - player)

    # What other rules may do otherwise.

    def legal(self) -> list[int]:
        """The moves of the side to move, if the game is not over."""
        cells = self.cells
        return [col for col in range(self.cols) if not cells[col]]

    def make(self, move: int, player: int) -> tuple[int, ...]:
        """Change the cells, and return those that changed. A dropped disc's comes first."""
        cell = _landing(self.cells, self.cols, move)
        self.cells[cell] = player
        return (cell,)

    def is_drawn(self) -> bool:
        """Asked after a move that made no line."""
        return all(self.cells)

    @staticmethod
    def word(move: int) -> str:
        """As a move string has it."""
        return str(move + 1)

    @staticmethod
    def phrase(move: int) -> str:
        return f"column {move + 1}"

    # What follows from that.

    @classmethod
    def is_solved(cls) -> bool:
        """Whether the solver, the book, the review and the puzzles know these rules."""
        return cls is Grid and cls.LINE == 4

    @property
    def turn(self) -> int:
        """The player who moves next."""
        return 1 + len(self.moves) % 2

    @property
    def winning(self) -> list[int]:
        """Every cell of every line of the winner's."""
        cells, cols, winner = self.cells, self.cols, self.winner
        if not winner:
            return []
        own = [cell for cell in range(len(cells)) if cells[cell] == winner]
        return [cell for cell in own if _longest_line(cells, cols, cell) >= self.LINE]

    def has_room(self, col: int) -> bool:
        return 0 <= col < self.cols and not self.cells[col]

    def top_row(self, col: int) -> int:
        """The row of the highest disc in a column."""
        return _landing(self.cells, self.cols, col) // self.cols + 1

    def refusal(self, move: int) -> str | None:
        """Why a move cannot be made, if it cannot."""
        if self.over:
            return "the game is over"
        if move in self.legal():
            return None
        return "the column is full" if 0 <= move < self.cols else "no such column"

    def drop(self, move: int) -> None:
        """Make the next move, or raise ValueError."""
        if why := self.refusal(move):
            raise ValueError(why)
        self._advance(self.moves, move)

    def after(self, move: int) -> "Self":
        """A new position. The move is trusted to be legal."""
        grid = object.__new__(type(self))
        grid.cols, grid.rows, grid.cells = self.cols, self.rows, bytearray(self.cells)
        grid._advance(self.moves, move)
        return grid

    def _advance(self, moves: bytes, move: int) -> None:
        player = 1 + len(moves) % 2
        self.changed = self.make(move, player)
        self.moves = moves + bytes((move,))
        self._judge(player)

    def _judge(self, mover: int) -> None:
        """If the move has made a line for each side, the mover wins."""
        cells, winner = self.cells, 0
        for cell in self.changed:
            if winner != mover and _longest_line(cells, self.cols, cell) >= self.LINE:
                winner = cells[cell]
        if winner or len(self.moves) >= MAX_MOVES or self.is_drawn():
            self.winner, self.over = winner, True


def number_of(move: int) -> int:
    """A move as the API has it: its byte, with a sign."""
    return move if move < 128 else move - 256


def move_of(number: object) -> int:
    """The other way round. What is no such number gives -1, which no rules allow."""
    return number % 256 if type(number) is int and -128 <= number < 128 else -1


@micropython.viper
def _landing(grid: object, cols: int, col: int) -> int:
    """The cell above the column's discs. For a full column it is below 0."""
    cells = ptr8(grid)
    size = int(len(grid))
    cell = col
    while 0 <= cell < size and not cells[cell]:
        cell += cols
    return cell - cols


@micropython.viper
def _longest_line(grid: object, cols: int, cell: int) -> int:
    """Of those through the cell, in its owner's discs. An empty cell has none."""
    cells = ptr8(grid)
    size = int(len(grid))
    if cell < 0 or cell >= size or not cells[cell]:
        return 0
    longest = 0
    for direction in range(4):
        # Down and to the left, down, down and to the right, and to the right.
        right = direction - 1 if direction < 3 else 1
        step = cols + right if direction < 3 else 1
        length = 1
        for _ in range(2):
            at = cell + step
            col = cell % cols + right
            while 0 <= at < size and 0 <= col < cols and cells[at] == cells[cell]:
                length += 1
                at += step
                col += right
            step = 0 - step
            right = 0 - right
        if length > longest:
            longest = length
    return longest
