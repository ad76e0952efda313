"""The computer opponent: start a job, then call `step` until it is done."""

from firmware.ai import advice, levels
from firmware.ai.phases import Work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.ai.phases import Plan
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
        self._plan: Plan = ()
        self._phase = 0
        self._question: Search | None = None
        self._publish()

    def start_move(
        self, moves: bytes | bytearray, cols: int, rows: int, level: str | int, seed: int
    ) -> None:
        """`level` is one of `LEVELS`, or a strength of `auto` from 0 to 100."""
        if isinstance(level, int):
            plan = levels.for_strength(self.work, level, len(moves), seed)
        else:
            plan = levels.for_level(self.work, level)
        self.start(moves, cols, rows, seed, plan)

    def start_hint(
        self, moves: bytes | bytearray, cols: int, rows: int, max_nodes: int = 1_000_000
    ) -> None:
        """Once `has_guess`, `column` is the best so far. With an `outcome`, it is proven."""
        self.start(moves, cols, rows, 0, advice.hint(self.work, max_nodes))

    def start_solve(
        self, moves: bytes | bytearray, cols: int, rows: int, max_nodes: int, use_book: bool
    ) -> None:
        """The source "unproven" with an `outcome` means that only `column` is in doubt.

        That happens at the book's last disc, where it has the result but not the move.
        """
        self.start(moves, cols, rows, 0, advice.solve(self.work, max_nodes, use_book))

    def start_analysis(
        self, moves: bytes | bytearray, cols: int, rows: int, max_nodes: int
    ) -> None:
        """Solve, and fill `columns`: for each 1, 0 or -1, None if unproven, or 2 if it is full."""
        self.start(moves, cols, rows, 0, advice.analysis(self.work, max_nodes))

    @property
    def columns(self) -> "list[int | None]":
        columns = self.work.columns[: self.work.search.cols]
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
        return not self._plan

    def stop(self) -> None:
        """Abandon the job, and let go of its plan. A job that runs to its end needs no `stop`."""
        self._plan = ()
        self._phase = 0
        self._question = None

    def start(
        self, moves: bytes | bytearray, cols: int, rows: int, seed: int, plan: "Plan"
    ) -> None:
        """Start any plan that was made for `self.work`."""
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
        self.stop()
        work = self.work
        work.reset()
        work.moves[: len(moves)] = moves
        work.count = len(moves)
        work.dice.seed(seed)
        work.search.begin(cols, rows)
        self._plan = plan
        self._publish()

    def _next_question(self) -> "Search | None":
        """Run the plan up to its next `yield`, or to its end."""
        while self._phase < len(self._plan):
            for question in self._plan[self._phase]:
                return question
            if self.work.done:
                break
            self._phase += 1
        self.stop()
        return None

    def _publish(self) -> None:
        work = self.work
        self.column = work.search.cols - 1 - work.column if work.mirrored else work.column
        self.source = work.source
        self.outcome = work.outcome
        self.has_guess = work.has_guess or work.outcome is not None
        self.nodes = work.search.nodes
        self.book_fault = work.book.fault
