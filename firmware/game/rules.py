"""The rules of Connect Four, on a plain grid of any size."""

_LINE = 4
_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


class Grid:
    """A position, built from its moves.

    `cells` runs row by row from the top left and holds 0, or player 1 or 2. `winning` lists the
    index of every cell of every winning line.
    """

    def __init__(self, cols: int, rows: int, moves: bytes = b"") -> None:
        """`moves` are trusted to be a legal game, so only the last one can have won."""
        self.cols = cols
        self.rows = rows
        self.moves = moves
        self.cells = cells = bytearray(cols * rows)
        self.winning: list[int] = []
        self._heights = heights = bytearray(cols)
        player = 1
        for col in moves:
            heights[col] += 1
            cells[(rows - heights[col]) * cols + col] = player
            player = 3 - player
        if moves:
            self._find_lines(moves[-1])

    @property
    def turn(self) -> int:
        """The player whose disc comes next."""
        return 1 + len(self.moves) % 2

    @property
    def winner(self) -> int:
        """The player who has four in a line, or 0."""
        return 3 - self.turn if self.winning else 0

    @property
    def over(self) -> bool:
        return bool(self.winning) or len(self.moves) == len(self.cells)

    def has_room(self, col: int) -> bool:
        return 0 <= col < self.cols and self._heights[col] < self.rows

    def top_row(self, col: int) -> int:
        """The row of the highest disc in a column."""
        return self.rows - self._heights[col]

    def drop(self, col: int) -> None:
        """Play the next disc."""
        if self.over:
            raise ValueError("the game is over")
        if not self.has_room(col):
            raise ValueError("the column is full" if 0 <= col < self.cols else "no such column")
        self.moves += bytes((col,))
        self._heights[col] += 1
        self.cells[self.top_row(col) * self.cols + col] = 3 - self.turn
        self._find_lines(col)

    def _find_lines(self, col: int) -> None:
        cols, rows, cells = self.cols, self.rows, self.cells
        row = self.top_row(col)
        last = row * cols + col
        found = []
        for down, right in _DIRECTIONS:
            line = []
            for sign in (1, -1):
                r, c = row + sign * down, col + sign * right
                while 0 <= r < rows and 0 <= c < cols and cells[r * cols + c] == cells[last]:
                    line.append(r * cols + c)
                    r += sign * down
                    c += sign * right
            if len(line) >= _LINE - 1:
                found += line
        if found:
            self.winning = sorted(found + [last])
