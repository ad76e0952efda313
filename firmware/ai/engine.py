"""The computer opponent: start a job, then call `step` until it is done."""

from firmware.ai import plans
from firmware.ai.work import Work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firmware.ai.search import Search


class Engine:
    """`moves` are the 0-based columns of an unfinished game. Starting a job drops the last one.

    When `step` has returned True:
      column      the move
      source      "book", "search", "forced", "chance", or "unproven" if a proof was wanted
      outcome     1, 0 or -1 for the side to move where that is proven, otherwise None
      book_fault  None, or what was wrong with the book
    `nodes` is up to date after every step. None of it depends on earlier jobs.
    """

    def __init__(self, book_path: str, table_bytes: int = 32768) -> None:
        """`table_bytes` is a power of two from 4096 up. A smaller table costs only nodes."""
        self.work = Work(book_path, table_bytes)
        self._plan = ()
        self._phase = 0
        self._question = None
        self._publish()

    def start_move(
        self, moves: bytes | bytearray, cols: int, rows: int, level: str, seed: int
    ) -> None:
        self.start(moves, cols, rows, seed, plans.move(self.work, level))

    def start_hint(
        self, moves: bytes | bytearray, cols: int, rows: int, max_nodes: int = 1_000_000
    ) -> None:
        """Once `has_guess`, `column` is the best so far. With an `outcome`, it is proven."""
        self.start(moves, cols, rows, 0, _advice().hint(self.work, max_nodes))

    def start_solve(
        self, moves: bytes | bytearray, cols: int, rows: int, max_nodes: int, use_book: bool
    ) -> None:
        """The source "unproven" with an `outcome` means that only `column` is in doubt.

        That happens at the book's last disc, where it has the result but not the move.
        """
        self.start(moves, cols, rows, 0, _advice().solve(self.work, max_nodes, use_book))

    def start_analysis(
        self, moves: bytes | bytearray, cols: int, rows: int, max_nodes: int
    ) -> None:
        """Solve, and fill `columns`: for each 1, 0 or -1, None if unproven, or 2 if it is full."""
        self.start(moves, cols, rows, 0, _advice().analysis(self.work, max_nodes))

    @property
    def columns(self) -> "list[int | None]":
        columns = self.work.columns[:]
        if self.work.mirrored:
            columns.reverse()
        return columns

    def step(self) -> bool:
        """Think for one slice. True when the job is done."""
        if self._question is None:
            self._question = self._next_question()
            self._publish()
        if self._question is not None and self._question.step():
            self._question = None
        self.nodes = self.work.search.nodes
        return self._phase == len(self._plan)

    def start(
        self, moves: bytes | bytearray, cols: int, rows: int, seed: int, plan: "plans.Plan"
    ) -> None:
        # Viper checks no bounds, so what would take it outside its buffers stops here.
        if not (4 <= cols <= 7 and 4 <= rows <= 6):
            raise ValueError(f"a board of {cols}x{rows} is not between 4x4 and 7x6")
        if len(moves) >= cols * rows:
            raise ValueError("the board is full")
        heights = bytearray(cols)
        for col in moves:
            if col >= cols or heights[col] == rows:
                raise ValueError(f"column {col} is full or does not exist")
            heights[col] += 1
        work = self.work
        work.reset()
        work.moves[: len(moves)] = moves
        work.count = len(moves)
        work.columns = [None] * cols
        work.dice.seed(seed)
        work.search.begin(cols, rows)
        self._plan = plan
        self._phase = 0
        self._question = None
        self._publish()

    def _next_question(self) -> "Search | None":
        while self._phase < len(self._plan):
            for question in self._plan[self._phase]:
                return question
            self._phase = len(self._plan) if self.work.done else self._phase + 1
        return None

    def _publish(self) -> None:
        work = self.work
        self.column = work.search.cols - 1 - work.column if work.mirrored else work.column
        self.source = work.source
        self.outcome = work.outcome
        self.has_guess = work.has_guess or work.outcome is not None
        self.nodes = work.search.nodes
        self.book_fault = work.book.fault


def _advice() -> "Any":
    from firmware.ai import advice

    return advice
