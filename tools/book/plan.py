"""Following `perfect` through its own games, to choose the lines that the book prepares.

Were it to play every best move, it would meet far more hard positions than the flash has room for.
So after its first moves it keeps to those best moves that leave the easiest proofs.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from tools.book.file import FORMAT, Contents, Reply, moves_of
from tools.book.positions import Position, Report, Solver
from tools.native.engines import UNLIMITED, capped_engine, run

EASY_NODES = 800  # a line is left after a proof of no more than this
_TABLES = (16384, 32768)  # the budget holds with both


class Trial(NamedTuple):
    """What `perfect` does in a position with the results, but no replies."""

    column: int
    outcome: int | None
    candidates: int  # the columns that the results leave it, or 0 if it searched
    effort: float  # as a share of the budget
    ends: bool  # whether the rest of the game is easy


class _Results:
    """Stands in for the firmware's Book, before there is a file."""

    fault = column = None

    def __init__(self, solver: Solver, depth: int) -> None:
        self._solver, self._depth, self._moves = solver, depth, b""

    def open(self) -> bool:
        return False

    seek_reply = open

    def depth(self, cols: int, rows: int) -> int:
        return self._depth

    def choose(self, moves: bytearray, count: int, cols: int, rows: int) -> bool:
        self._moves = bytes(moves[:count])
        return False  # the planner's positions face the right way already

    def result(self) -> int:
        outcome = self._solver.outcome(self._solver.size.position(self._moves))
        return FORMAT.UNPLANNED | (0, FORMAT.DRAWN, FORMAT.WON)[outcome + 1]


class Planner:
    """Adds a size's planned positions and replies to `contents`."""

    def __init__(self, solver: Solver, contents: Contents, budget_nodes: int) -> None:
        self._solver, self._size, self._contents = solver, solver.size, contents
        self._depth = contents.depths[solver.size]
        self._cells = solver.size.cols * solver.size.rows
        self._budget = budget_nodes
        self._engines = [self._engine(budget_nodes, size, False) for size in _TABLES]
        self._patient = self._engine(UNLIMITED, 1 << 20, True)
        self._trials: dict[bytes, Trial] = {}
        self._coming: dict[bytes, Position] = {}
        cols = self._size.cols
        self._centre_first = sorted(range(cols), key=lambda col: abs(2 * col - cols + 1))

    def run(self, free_discs: tuple[int, int], report: Report) -> None:
        """With up to `free_discs` played, as yellow and as red, every best move is planned."""
        start = self._size.position()
        self.follow([start], free_discs[0], report)
        self.follow(list(dict(self._answers(start)).values()), free_discs[1], report)
        self.drop_needless()

    def drop_needless(self) -> None:
        """Remove the replies to lost positions that it finds in time, and with either table."""
        engines = [self._engine(self._budget, size, True) for size in _TABLES]
        for key, (column, outcome) in list(self._contents.replies.items()):
            if key[0] == self._size.number and outcome < 0:
                found = (self._think(engine, Position(key, moves_of(key))) for engine in engines)
                if all(
                    engine.column == column
                    and engine.work.proof_nodes > EASY_NODES
                    and self._effort(engine) < 1
                    for engine in found
                ):
                    del self._contents.replies[key]

    def follow(self, positions: list[Position], free_discs: int, report: Report) -> None:
        """A turn at a time, until a turn that is well past the results has no hard position."""
        while positions:
            discs, replies = len(positions[0].moves), len(self._contents.replies)
            self._coming = {}
            for position in positions:
                for col in self._columns(position, discs <= free_discs):
                    self._coming.update(self._answers(self._size.after(position, col)))
                del self._trials[position.key]
            hard = len(self._contents.replies) - replies
            report(f"{self._size}, {discs} discs: {len(positions):,} positions, {hard:,} replies")
            positions = list(self._coming.values()) if hard or discs < self._depth + 2 else []

    def _columns(self, position: Position, free: bool) -> list[int]:
        """The moves that `perfect` may play here, if what follows needs a look."""
        trial = self._trial(position)
        if trial.ends:
            return []
        if trial.candidates and len(position.moves) < self._depth:
            return self._plan(position, trial, free)
        # In a lost position its choice depends on the table's size, unless the book makes it.
        if trial.effort < 1 and trial.outcome != -1:
            return [trial.column]
        outcome = self._solver.outcome(position)
        if outcome < 0:
            column = self._think(self._patient, position).column
        else:
            column = self._easiest(position, outcome)
        self._contents.replies[position.key] = Reply(column, outcome)
        return [column]

    def _plan(self, position: Position, trial: Trial, free: bool) -> list[int]:
        planned = self._contents.planned
        candidates = trial.candidates
        if trial.outcome == -1:  # only those that put the loss off
            candidates = self._think(self._patient, position).work.candidates
        columns = [col for col in self._centre_first if candidates >> col & 1]
        if not free and trial.outcome == -1:
            columns = [max(columns, key=lambda col: self._errors(self._size.after(position, col)))]
        elif not free:
            columns = [self._easiest(position, self._solver.outcome(position))]
        for col, child in self._size.children(position):
            if col in columns:
                planned[child.key] = True
            elif -self._solver.outcome(child) == trial.outcome and not self._solver.at_once(child):
                planned.setdefault(child.key, False)
        return columns

    def _errors(self, position: Position) -> int:
        """How many of the other side's moves throw its win away, without losing on the spot."""
        return sum(self._solver.outcome(new) >= 0 for _, new in self._answers(position))

    def _easiest(self, position: Position, outcome: int) -> int:
        children = dict(self._size.children(position))
        for col in self._centre_first:
            if col in children and self._contents.planned.get(children[col].key):
                if -self._solver.outcome(children[col]) == outcome:
                    return col
        best, least = -1, float("inf")
        for col in self._centre_first:
            if col not in children or -self._solver.outcome(children[col]) != outcome:
                continue
            cost = 0.0
            for key, answered in self._answers(children[col]):
                if key not in self._coming and cost < least:
                    cost += self._cost(answered)
            if cost < least:
                best, least = col, cost
            if least < 0.5 and len(position.moves) + 2 >= self._depth:
                break
        return best

    def _cost(self, position: Position) -> float:
        if len(position.moves) >= self._depth:
            effort = self._trial(position).effort
            return 2 if effort >= 1 else effort
        # Too early to try: the more moves win, the easier one of them tends to be.
        outcomes = [self._solver.outcome(child) for _, child in self._size.children(position)]
        return 1 / (0.5 + outcomes.count(-1))

    def _answers(self, position: Position) -> Iterator[tuple[bytes, Position]]:
        """The positions after the other side's moves, unless they are over or won on the spot."""
        for _, child in self._size.children(position):
            if not self._solver.at_once(child) and len(child.moves) < self._cells:
                yield child.key, child

    def _trial(self, position: Position) -> Trial:
        if position.key not in self._trials:
            engine = self._think(self._engines[0], position)
            work, effort = engine.work, self._effort(engine)
            if 0.4 < effort < 1:
                effort = max(effort, self._effort(self._think(self._engines[1], position)))
            candidates = work.candidates if work.source == "book" else 0
            easy = not candidates and work.outcome is not None and work.proof_nodes <= EASY_NODES
            self._trials[position.key] = Trial(work.column, work.outcome, candidates, effort, easy)
        return self._trials[position.key]

    def _effort(self, engine: Any) -> float:
        """A node of a look ahead takes nearly twice as long as a node of a proof."""
        return (2 * engine.nodes - engine.work.proof_nodes) / self._budget

    def _engine(self, cap_nodes: int, table_bytes: int, tie_breaks: bool) -> Any:
        engine = capped_engine(cap_nodes, table_bytes, tie_breaks)
        engine.work.book = _Results(self._solver, self._depth)
        return engine

    def _think(self, engine: Any, position: Position) -> Any:
        engine.start_move(position.moves, *self._size, "perfect", 0)
        run(engine)
        return engine
