"""Following `perfect` through its own games, to find the positions that need the book."""

from collections.abc import Callable, Iterator

from connect4.analyse import finish
from host_sim.runtime import load_pure
from tools.book.file import Reply, key_of
from tools.book.referee import INSTANT_DISCS, Referee, sign
from tools.native.twin import NO_BOOK, UNLIMITED, native_engine, patient_engine

BUDGET_NODES: int = load_pure("firmware.ai.plans").BUDGET_NODES
CHEAP_PROOF: int = load_pure("firmware.ai.tie_breaks").CHEAP_PROOF
_Grid = load_pure("firmware.game.rules").Grid
_CENTRE_FIRST = (3, 2, 4, 1, 5, 0, 6)


class Walk:
    """Goes a move at a time: the level's one reply, then every answer to it.

    It goes on through positions that are within the budget, since a harder one may follow, and
    leaves a line only when its proof has become cheap.
    """

    def __init__(self) -> None:
        self.book: dict[bytes, Reply] = {}
        self._engine = native_engine(NO_BOOK)
        self._patient = patient_engine()
        self._referee = Referee()

    def run(self, report: Callable[[str], None], most_discs: int = 42) -> dict[bytes, Reply]:
        # The level moves first in the games of one list, and second in those of the other.
        turns = [[b""], [bytes([col]) for col in range(7)]]
        for discs in range(most_discs + 1):
            positions = turns[discs % 2]
            if positions:
                entries = len(self.book)
                turns[discs % 2] = self._next_turns(positions)
                added = len(self.book) - entries
                report(f"{discs:2} discs: {len(positions):7,} positions, {added:5,} new entries")
        return self.book

    def _next_turns(self, positions: list[bytes]) -> list[bytes]:
        # An entry also serves the mirror image, so all must be made before any move is followed.
        searched = [self._search(moves) for moves in positions]
        following: dict[tuple[bytes, bool], bytes] = {}
        for moves, column in zip(positions, searched, strict=True):
            key, mirrored = key_of(moves)
            if key in self.book:
                column = self.book[key].mirrored(mirrored).column
            if column is not None:
                for answered in _answers(moves + bytes([column])):
                    following.setdefault(key_of(answered), answered)
        return list(following.values())

    def _search(self, moves: bytes) -> int | None:
        """The level's move, or None if the line ends here or goes on by a new entry."""
        key, mirrored = key_of(moves)
        if key in self.book:
            return None
        engine = self._engine
        engine.start_move(moves, 7, 6, "perfect", 0)
        column = finish(engine).column
        if engine.source == "forced" and engine.outcome is None:
            # The level needs no proof here. What follows may, and a hint does.
            engine.start_solve(moves, 7, 6, BUDGET_NODES, False)
            finish(engine)
        if engine.work.proof_nodes >= BUDGET_NODES:
            self.book[key] = self._choose(moves).mirrored(mirrored)
            return None
        return column if engine.work.proof_nodes > CHEAP_PROOF else None

    def _choose(self, moves: bytes) -> Reply:
        """The referee's quickest win or slowest loss early on; then what the level would play."""
        if len(moves) < INSTANT_DISCS:
            scores = self._referee.scores(moves)
            best = max(scores.values())
            return Reply(next(col for col in _CENTRE_FIRST if scores.get(col) == best), sign(best))
        patient = self._patient
        patient.start_move(moves, 7, 6, "perfect", 0)
        column = finish(patient).column
        if patient.outcome is None:  # a forced move
            patient.start_solve(moves, 7, 6, UNLIMITED, False)
        return Reply(column, finish(patient).outcome)


def _answers(moves: bytes) -> Iterator[bytes]:
    """The games after each of the other side's moves that does not end them."""
    for col in range(7):
        answered = moves + bytes([col])
        if moves.count(col) < 6 and not _Grid(7, 6, answered).over:
            yield answered
