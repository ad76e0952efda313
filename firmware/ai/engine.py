"""The computer opponent: start a job, then call `step` until it is done."""

from firmware.ai import plans
from firmware.ai.job import Job

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.ai.book import Book
    from firmware.ai.search import Search


class Engine:
    """`moves` are the 0-based columns of an unfinished game. Starting a job drops the last one.

    When `step` has returned True:
      column      the move
      source      "book", "search", "forced", "chance", or "unproven" if a proof was wanted
      outcome     1, 0 or -1 for the side to move where that is proven, otherwise None
      book_fault  None, or why the book cannot be used
    `nodes` is up to date after every step. None of it depends on earlier jobs.
    """

    def __init__(self, book_path: str) -> None:
        self.job = Job(book_path)
        self._plan = ()
        self._stage = 0
        self._question = None
        self._publish()

    def start_move(
        self, moves: bytes | bytearray, cols: int, rows: int, level: str, seed: int
    ) -> None:
        self._start(moves, cols, rows, seed, plans.move(self.job, level))

    def start_hint(self, moves: bytes | bytearray, cols: int, rows: int) -> None:
        self._start(moves, cols, rows, 0, plans.hint(self.job))

    def start_solve(
        self, moves: bytes | bytearray, cols: int, rows: int, max_nodes: int, use_book: bool
    ) -> None:
        self._start(moves, cols, rows, 0, plans.solve(self.job, max_nodes, use_book))

    def step(self) -> bool:
        """Think for one slice. True when the job is done."""
        if self._question is None:
            self._question = self._next_question()
        if self._question is not None and self._question.step():
            self._question = None
        self.nodes = self.job.search.nodes
        if self._stage < len(self._plan):
            return False
        self._publish()
        return True

    def _start(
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
        job = self.job
        job.reset()
        job.moves[: len(moves)] = moves
        job.count = len(moves)
        job.full_size = cols * rows == 42
        job.dice.seed(seed)
        job.search.begin(cols, rows)
        self._plan = plan
        self._stage = 0
        self._question = None
        self._publish()

    def _next_question(self) -> "Search | Book | None":
        while self._stage < len(self._plan):
            for question in self._plan[self._stage]:
                return question
            self._stage = len(self._plan) if self.job.done else self._stage + 1
        return None

    def _publish(self) -> None:
        job = self.job
        self.column = job.column
        self.source = job.source
        self.outcome = job.outcome
        self.nodes = job.search.nodes
        self.book_fault = job.book.fault
