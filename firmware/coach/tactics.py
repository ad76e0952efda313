"""What a player can see on the board without a search: fours, threats, and safe columns."""

from micropython import const

from firmware.ai.kernel import even_threats, odd_threats
from firmware.ai.phases import size_of
from firmware.game.rules import Grid

TYPE_CHECKING = False
if TYPE_CHECKING:
    # Six words in the bit layout of ai/kernel.py: the odd and even rows of the side to move, of
    # the other side, and of the free cells. A set of columns is bits, the leftmost the lowest.
    Position = tuple[int, int, int, int, int, int]

_FREE_EVEN = const(5)  # in a position; the top row is even, so this word is 0 on a full board
_COLUMN = const(0x010101)
_UPPER_ROWS = const(0x7F7F00)
_LOWER_ROWS = const(0x007F7F)


def empty(cols: int, rows: int) -> "Position":
    board = ((1 << cols) - 1) * _COLUMN
    upper = board & _UPPER_ROWS
    free_odd = board if rows == 6 else upper
    free_even = board if rows >= 5 else upper
    return 0, 0, 0, 0, free_odd, free_even


def after(position: "Position", col: int) -> "Position":
    my_odd, my_even, their_odd, their_even, free_odd, free_even = position
    odd = free_odd & ~((free_even & _LOWER_ROWS) << 8) & _COLUMN << col
    even = free_even & ~free_odd & _COLUMN << col
    return their_odd, their_even, my_odd | odd, my_even | even, free_odd ^ odd, free_even ^ even


def wins(position: "Position") -> int:
    """The columns in which the side to move makes four."""
    odd, even, _, _, free_odd, free_even = position
    cells = odd_threats(odd, even) & free_odd & ~((free_even & _LOWER_ROWS) << 8)
    return _columns(cells | even_threats(odd, even) & free_even & ~free_odd)


def defences(position: "Position") -> tuple[int, int]:
    """The columns where the other side threatens four, and those that leave it no four to make."""
    _, _, odd, even, free_odd, free_even = position
    threats_odd = odd_threats(odd, even) & free_odd
    threats_even = even_threats(odd, even) & free_even
    next_odd = free_odd & ~((free_even & _LOWER_ROWS) << 8)
    next_even = free_even & ~free_odd
    blocks = _columns(threats_odd & next_odd | threats_even & next_even)
    if size_of(blocks) > 1:
        return blocks, 0
    under_a_threat = _columns(threats_even & next_odd | threats_odd >> 8 & next_even)
    return blocks, (blocks or _columns(free_even)) & ~under_a_threat


def winning_reply(position: "Position") -> tuple[int, int]:
    """A column after which the other side cannot stop a four, and the threats that it makes.

    The column is -1 if there is none. One that makes a threat is preferred to one that merely
    leaves nothing safe to play.
    """
    safe = defences(position)[1]
    found = -1
    for col in range(7):
        if safe >> col & 1:
            then = after(position, col)
            blocks, answers = defences(then)
            if blocks and not answers:
                return col, blocks
            if then[_FREE_EVEN] and not answers:
                found = col
    return found, 0


def is_full(position: "Position") -> bool:
    return not position[_FREE_EVEN]


def four(cols: int, rows: int, moves: bytes, col: int) -> list[int]:
    """The cells of the four that the next disc makes in that column."""
    return Grid(cols, rows, moves + bytes((col,))).winning


def two_fours(cols: int, rows: int, moves: bytes, threats: int) -> list[int]:
    """The cells of the two fours that the last move threatens in those columns."""
    one = central(threats, cols)
    # With one column, the second threat is on top of the first.
    others = threats & ~(1 << one)
    other = central(others, cols) if others else one
    cells = four(cols, rows, moves + bytes((one,)), other)
    for elsewhere in range(cols):
        if elsewhere != one and moves.count(bytes((elsewhere,))) < rows:
            cells += four(cols, rows, moves + bytes((elsewhere,)), one)
            break
    return sorted(set(cells))


def central(columns: int, cols: int) -> int:
    """The member of a set that is nearest to the middle, or -1."""
    for step in range(cols):
        to_the_left = (step + cols) % 2
        col = (cols - step - 1) // 2 if to_the_left else (cols + step) // 2
        if columns >> col & 1:
            return col
    return -1


def _columns(cells: int) -> int:
    return (cells | cells >> 8 | cells >> 16) & 0x7F
