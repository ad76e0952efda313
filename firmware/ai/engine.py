"""The computer opponent: start a job, then call `step` until it is done."""

from micropython import const

from firmware.ai import advice, levels, negamax
from firmware.ai.phases import Work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from firmware.ai.phases import Phase, Plan
    from firmware.ai.search import Search

STEP_NODES = const(400)


class Engine:
    """`moves` are the 0-based columns of an unfinished game. Starting a job drops the last one.

    When `step` has returned True:
      column      the move
      source      "book", "search", "forced", "chance", or "unproven" if a proof was wanted
      outcome     1, 0 or -1 for the side to move where that is proven, otherwise None
      book_fault  None, or what was wrong with the book
    `nodes` is up to date after every step. None of it depends on earlier jobs or on the steps.
    """

    def __init__(self, book_path: str, table_bytes: int = 32768) -> None:
        """`table_bytes` is a power of two from 4096 up. A smaller table costs only nodes."""
        self.work = Work(book_path, table_bytes)
        self.stop()

    def start_move(
        self, moves: bytes | bytearray, cols: int, rows: int, level: str | int, seed: int
    ) -> None:
        """`level` is one of `LEVELS`, or a strength of `auto` from 0 to 100."""
        if isinstance(level, int):
            plan = levels.for_strength(self.work, level, len(moves), seed)
        else:
            plan = levels.for_level(self.work, level)
        self.start(moves, cols, rows, seed, plan)

    def start_reply(self, position: "negamax.Position", level: str | int, seed: int) -> None:
        """As `start_move`, under any rules. `column` is then a move of theirs."""
        if position.is_solved():
            return self.start_move(position.moves, position.cols, position.rows, level, seed)
        plan = (negamax.choose(self.work, position, level),)
        self.start(b"", position.cols, position.rows, seed, plan)

    def start_advice(self, position: "negamax.Position") -> None:
        """As `start_hint`, under any rules. Under others than the solver's it stays a guess."""
        if position.is_solved():
            return self.start_hint(position.moves, position.cols, position.rows)
        self.start_reply(position, negamax.STRONGEST, 0)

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
    def column(self) -> int:
        work = self.work
        return work.search.cols - 1 - work.column if work.mirrored else work.column

    @property
    def columns(self) -> "list[int | None]":
        columns = self.work.columns[: self.work.search.cols]
        if self.work.mirrored:
            columns.reverse()
        return columns

    @property
    def source(self) -> str:
        return self.work.source

    @property
    def outcome(self) -> int | None:
        return self.work.outcome

    @property
    def has_guess(self) -> bool:
        return self.work.has_guess or self.work.outcome is not None

    @property
    def nodes(self) -> int:
        return self.work.search.nodes

    @property
    def book_fault(self) -> str | None:
        return self.work.book.fault

    def step(self, nodes: int = STEP_NODES) -> bool:
        """Read one page of the book, or search up to so many nodes. True when the job is done."""
        search = self.work.search
        search.allowance = nodes
        if search.is_asked and not search.step():
            return False
        for question in self._questions:
            if question is None or not search.step():
                return False
        self.stop()
        return True

    def stop(self) -> None:
        """Abandon the job, and let go of its plan. A job that runs to its end needs no `stop`."""
        self._questions: Iterable[Search | None] = ()
        self.work.search.is_asked = False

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
        self._questions = _carry_out(plan, work)


def _carry_out(plan: "Plan", work: Work) -> "Phase":
    for phase in plan:
        yield from phase
        if work.done:
            return
