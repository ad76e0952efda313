"""What a player can see within two moves, with no search.

A position is six words in the layout of ai/bitboard.py: the odd and even rows of the side to move,
of the other side, and of the free cells. A set of columns is bits, the leftmost being the lowest.
"""

from firmware.ai.bitboard import even_threats, odd_threats

TYPE_CHECKING = False
if TYPE_CHECKING:
    Position = tuple[int, int, int, int, int, int]


def empty(cols: int, rows: int) -> "Position":
    board = ((1 << cols) - 1) * 0x010101
    upper = board & 0x7F7F00
    return 0, 0, 0, 0, board if rows == 6 else upper, board if rows > 4 else upper


def after(position: "Position", col: int) -> "Position":
    my_odd, my_even, their_odd, their_even, free_odd, free_even = position
    odd = free_odd & ~((free_even & 0x7F7F) << 8) & 0x010101 << col
    even = free_even & ~free_odd & 0x010101 << col
    return their_odd, their_even, my_odd | odd, my_even | even, free_odd ^ odd, free_even ^ even


def wins(position: "Position") -> int:
    """The columns in which the side to move makes four."""
    odd, even, _, _, free_odd, free_even = position
    cells = odd_threats(odd, even) & free_odd & ~((free_even & 0x7F7F) << 8)
    return _columns(cells | even_threats(odd, even) & free_even & ~free_odd)


def defences(position: "Position") -> tuple[int, int]:
    """The columns where the other side threatens four, and those that leave it no four to make."""
    _, _, odd, even, free_odd, free_even = position
    odd, even = odd_threats(odd, even) & free_odd, even_threats(odd, even) & free_even
    next_odd = free_odd & ~((free_even & 0x7F7F) << 8)
    next_even = free_even & ~free_odd
    blocks = _columns(odd & next_odd | even & next_even)
    if blocks & blocks - 1:
        return blocks, 0
    return blocks, (blocks or free_even >> 16) & ~_columns(even & next_odd | odd >> 8 & next_even)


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
            if then[5] and not answers:
                found = col
    return found, 0


def central(columns: int, cols: int) -> int:
    """The member of a set that is nearest to the middle, or -1."""
    for n in range(cols):
        col = (cols + (-n - 1 if n + cols & 1 else n)) // 2
        if columns >> col & 1:
            return col
    return -1


def _columns(cells: int) -> int:
    return (cells | cells >> 8 | cells >> 16) & 0x7F
