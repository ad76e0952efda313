"""What is known of a game's mistakes, in terms that a player can see on the board."""

from micropython import const

from firmware.coach import tactics

TYPE_CHECKING = False
if TYPE_CHECKING:
    Note = dict[str, int | str | None]

_OPENING_MOVES = const(10)

_WHY = ("slip", "missed_win", "missed_block", "played_under_four", "allowed_two_threats")
MISSED_WIN = const(1)
MISSED_BLOCK = const(2)
UNDER_FOUR = const(3)
TWO_THREATS = const(4)

# Results for the side to move. 0 is unknown. The other side's result is WIN + LOSS - result.
LOSS = const(1)
DRAW = const(2)
WIN = const(3)
_GAVE_UP = (None, None, "draw", "win")  # by result


class Notes:
    """A `move` counts from 1. A `Review` fills these in."""

    def __init__(self, moves: bytes, cols: int, rows: int) -> None:
        self.moves = moves
        self.cols = cols
        self.rows = rows
        # Each has a byte for the position after each number of moves. Columns count from 1 here,
        # so that 0 is none.
        size = len(moves) + 1
        self._results = bytearray(size)
        self._best = bytearray(size)  # proven to keep the result
        self._why = bytearray(size)  # what is plainly wrong with the next move
        self._safer = bytearray(size)  # a column without that fault
        self._replies = bytearray(size)  # the other side's column that then makes two threats
        self._threats = bytearray(size)  # the set of columns in which they can be played

    def leader(self, move: int) -> int | None:
        """Who wins with best play after a move (0: before any): 1, 2, 0 for a draw, or None."""
        result = self._results[move]
        if not result:
            return None
        if result == DRAW:
            return 0
        to_move = 1 + move % 2
        return to_move if result == WIN else 3 - to_move

    def deciding_move(self) -> int | None:
        """The last move that changed the result. None if none did, or that is not yet proven."""
        results = self._results
        for move in range(len(self.moves), 0, -1):
            if not (results[move] and results[move - 1]):
                break
            if self._gave_up(move):
                return move
        return None

    def is_telling(self, move: int) -> bool:
        """Whether a move has a plain fault, or decided the game after the opening."""
        if self._why[move - 1]:
            return True
        return move > _OPENING_MOVES and move == self.deciding_move()

    def teaching_order(self) -> list[int]:
        """The moves with a note: the deciding one, the explained ones, then the slips.

        Each kind runs from the end of the game. A slip in the opening teaches least, and so never
        goes ahead for having decided the game.
        """
        explained, slips = [], []
        deciding = self.deciding_move()
        for move in range(len(self.moves), 0, -1):
            if move == deciding and self.is_telling(move):
                explained.insert(0, move)
            elif self._why[move - 1]:
                explained.append(move)
            elif self._gave_up(move):
                slips.append(move)
        return explained + slips

    def note(self, move: int) -> "Note | None":
        """What was wrong with a move, if anything.

        With `gave_up`, `better` is proven to keep that result, or is None if no such column was
        found. Without it, `better` merely avoids the fault that `why` names.
        """
        why, had = self._why[move - 1], self._gave_up(move)
        if not (why or had):
            return None
        better = self._best[move - 1] if had else self._safer[move - 1]
        return {
            "move": move,
            "gave_up": _GAVE_UP[had],
            "better": better - 1 if better else None,
            "why": _WHY[why],
        }

    def line(self, move: int) -> list[int]:
        """The cells of the four, or the two fours, that a move overlooked. A slip has none.

        They are numbered as in `Grid.cells`.
        """
        why, moves, cols, rows = self._why[move - 1], self.moves[:move], self.cols, self.rows
        if why == MISSED_WIN:
            return tactics.four(cols, rows, moves[:-1], self._safer[move - 1] - 1)
        if why == MISSED_BLOCK:
            return tactics.four(cols, rows, moves, self._safer[move - 1] - 1)
        if why == UNDER_FOUR:
            return tactics.four(cols, rows, moves, moves[-1])
        if not why:
            return []
        moves += bytes((self._replies[move - 1] - 1,))
        return tactics.two_fours(cols, rows, moves, self._threats[move - 1])

    def _gave_up(self, move: int) -> int:
        """The result that the mover had, if it is proven that the move left a worse one."""
        had = self._results[move - 1]
        return had if had + self._results[move] > WIN + LOSS else 0


def describe(note: "Note") -> str:
    """A note in words, such as "missed win, gave up a win; column 3 was better"."""
    text = str(note["why"]).replace("_", " ")
    if note["gave_up"]:
        text += f", gave up a {note['gave_up']}"
    better = note["better"]
    if isinstance(better, int):
        text += f"; column {better + 1} was better"
    return text
