"""The search proper: negamax with alpha-beta on bitboards, with a stack that lets it pause.

search.py is its interface. It calls `rank_cells`, `load` and `set_question`, and then `advance`
until the question is answered. Viper checks no bounds, so that order must be kept.

Integers from 2**30 up allocate on the Pico, so a set of cells is two words: one for the odd rows
and one for the even rows, counted from 1 at the bottom. These are their bits:

    row 6   even   16 17 18 19 20 21 22
    row 5   odd    16 17 18 19 20 21 22
    row 4   even    8  9 10 11 12 13 14
    row 3   odd     8  9 10 11 12 13 14
    row 2   even    0  1  2  3  4  5  6
    row 1   odd     0  1  2  3  4  5  6

Bits 7 and 15 stay clear, so that no line runs off one edge and in at the other. Going up a row
changes words, and so no shift ever has to carry bits from one word into the other.

A diagonal visits the two words in turn. Once one of them is moved over by a column, the rising
diagonals run odd[i], even[i], odd[i + 10], even[i + 10], and the falling ones likewise with 6.

A smaller board is the top left of this one. So its top row is an even one, as `_follow_up` needs.

The stack is an array of words. It has a frame for each position on the search's path:

    | ranks | ranks | worth | ply | slot bits | parent | root | child | grandchild | ...
      one word for each cell                    one frame each

Each side has its own ranks. The parent is made up, and its move changes nothing, so that the root
is examined like any other position. In a frame, "mine" is the side to move. A threat is a free
cell that would complete a line.

A move is one word. Its low six bits are the number of its cell:

    | rank | 1 in an even row | the cell's bit (5 bits, of which the low 3 are the column) |

MicroPython 1.25 cannot compile a viper jump of more than 2 KB, which limits each function's size.
"""

# Viper has casts of its own, and rejects `-> None`.
# ruff: noqa: ANN201, ANN202, F821

import sys

import micropython
from micropython import const

# Scores are for the side to move, and 256 - score is the same thing for the other side. WIN is a
# win at some time, and WIN + 1 + n is one that leaves n cells free. Scores between LOSS and WIN
# are guesses, unless the search went to the end.
WORST = const(1)
LOSS = const(64)
DRAW = const(128)
WIN = const(192)
BEST = const(255)

# The words of a frame. kernel_thumb.py has to repeat those that it uses.
_MINE_ODD = const(0)
_MINE_EVEN = const(1)
_THEIRS_ODD = const(2)
_THEIRS_EVEN = const(3)
_FREE_ODD = const(4)
_FREE_EVEN = const(5)
_MY_THREATS_ODD = const(6)  # may include the cell that was just filled
_MY_THREATS_EVEN = const(7)
_THEIR_THREATS_ODD = const(8)
_THEIR_THREATS_EVEN = const(9)
_LEFT = const(10)  # the number of free cells
_HORIZON = const(11)  # the search stops where no more than this many are left
_ALPHA = const(12)
_BETA = const(13)
_MOVE = const(14)  # the one being tried
_KEY_ODD = const(15)  # my discs and the lowest free cell of each column, which name the position
_KEY_EVEN = const(16)
_RANKS = const(17)  # how many bytes before this frame my side's ranks are: a move for each cell
_SLOT = const(18)  # where in the table the position belongs
_TRIED = const(19)  # the number of moves before the one being tried
_MOVES = const(20)  # the highest rank first, and then 0
_MADE = const(28)  # for each column, both words of my threats after playing there
_BEST_MOVE = const(42)  # the one that last raised alpha
_CHILD = const(43)  # the next frame starts here
_FRAME_BYTES = const(4 * _CHILD)

# The words of the stack.
_CELLS = const(56)  # a cell's number is less than this
_WORTH = const(2 * _CELLS)
_PLY = const(3 * _CELLS)  # the frame at which the search has paused, counted from the root
SLOT_BITS = const(_PLY + 1)  # the table has 2 ** this many entries
_PARENT = const(SLOT_BITS + 1)
_ROOT = const(_PARENT + _CHILD)
_FRAMES = const(41)  # from the root on; a position with two cells left has no children
STACK_WORDS = const(_ROOT + _FRAMES * _CHILD)

# Where in the stack search.py finds the answer.
ROOT_ALPHA = const(_ROOT + _ALPHA)
ROOT_TRIED = const(_ROOT + _TRIED)
ROOT_MOVES = const(_ROOT + _MOVES)
ROOT_BEST_MOVE = const(_ROOT + _BEST_MOVE)

_BOARD = const(0x7F7F7F)
_COLUMN = const(0x010101)  # the leftmost
_PASS = const(24)  # the made-up parent's move: a cell above the board

# Ranks drift up and down from here, so this is far from both ends of a word. It also keeps a move
# far from 0x20000000, which the garbage collector would take for an address in RAM.
_FIRST_RANK = const(3 << 21)

# What a move adds to the rank of its cell.
_FORCES = const(120)  # it must be answered at once
_SPOILS = const(220)  # taken off if that answer only fills a threat that I had already
_GOOD_THREAT = const(100)  # on the rows that would fall to me if the board filled up in pairs
_OTHER_THREAT = const(40)

# What `_estimate` counts for a threat, and the worth of a middling cell.
_GOOD_WORTH = const(14)
_OTHER_WORTH = const(6)
_PAR = const(72)

# A table entry is two words, which with its slot hold the whole key. The first is the odd word.
# The second is, from the top: a stamp (6 bits), the even word without the 9 bits that the slot
# implies (14), whether the score is a lower bound rather than an upper one (1), and the score (8).
_LOWER = const(256)


@micropython.viper
def odd_threats(odd: int, even: int) -> int:
    """The cells of the odd rows, free or not, that would give these discs a line of four."""
    found = (odd & even & even << 8) << 8
    # `apart`: discs with another one two cells along. The cell between, or beyond, makes three.
    apart = odd & (odd >> 2 | odd << 2)
    found |= (apart & odd >> 1) >> 1 | (apart & odd << 1) << 1
    apart = even & (even >> 10 | even << 10)
    found |= (apart & odd >> 9 | (apart & odd << 1) << 10) >> 1
    apart = (even & (even >> 6 | even << 6)) << 1
    found |= apart & odd >> 6 | (apart & odd) << 6
    return found & _BOARD


@micropython.viper
def even_threats(odd: int, even: int) -> int:
    """The same for the even rows."""
    found = (odd & even) << 8 & odd
    apart = even & (even >> 2 | even << 2)
    found |= (apart & even >> 1) >> 1 | (apart & even << 1) << 1
    apart = (odd & (odd >> 10 | odd << 10)) << 1
    found |= apart & even << 10 | (apart & even) >> 10
    apart = odd & (odd >> 6 | odd << 6)
    found |= (apart & even << 7 | (apart & even << 1) >> 6) >> 1
    return found & _BOARD


@micropython.viper
def rank_cells(stack: ptr32, cols: int, rows: int, noise: int, seed: int):
    """Rank each cell by the lines through it. Its worth is 64 more, give or take `noise`."""
    stack = ptr32(stack)
    for frame in range(_FRAMES):
        at = _ROOT + frame * _CHILD
        stack[at + _RANKS] = 4 * (at - (frame & 1) * _CELLS)
    for row in range(6 - rows, 6):
        down = row - (6 - rows)
        down = down if down < 3 else 3
        up = 5 - row if row > 2 else 3
        for col in range(cols):
            left = col if col < 3 else 3
            right = cols - 1 - col if cols - col < 4 else 3
            rising = (left if left < down else down) + (right if right < up else up)
            falling = (left if left < up else up) + (right if right < down else down)
            lines = left + right - 2 + down + up - 2
            lines += (rising - 2 if rising > 2 else 0) + (falling - 2 if falling > 2 else 0)
            cell = (row & 1) << 5 | row >> 1 << 3 | col
            stack[cell] = stack[_CELLS + cell] = (_FIRST_RANK + 8 * lines) << 6 | cell
            seed = (seed * 1664525 + 1013904223) & 0x3FFFFFFF
            stack[_WORTH + cell] = 64 + lines - noise + ((seed >> 14) * (2 * noise + 1) >> 16)


@micropython.viper
def load(stack: ptr32, moves: ptr8, count: int, cols: int, rows: int) -> int:
    """Set up the position after `count` moves.

    Returns three sets of columns, a byte each from the lowest: those with room, those where the
    side to move wins on the spot, and those where the other side would.
    """
    stack = ptr32(stack)
    moves = ptr8(moves)
    f = ptr32(uint(stack) + 4 * _PARENT)
    board = ((1 << cols) - 1) * _COLUMN
    free_odd = board if rows == 6 else board & 0x7F7F00
    free_even = board if rows >= 5 else board & 0x7F7F00
    for word in range(4):
        f[word] = 0
    for index in range(count):
        column = _COLUMN << moves[index]
        odd = free_odd & ~(free_even << 8) & column
        even = free_even & ~free_odd & column
        free_odd ^= odd
        free_even ^= even
        side = _MINE_ODD if (count - index) & 1 else _THEIRS_ODD  # the parent's "mine" moved last
        f[side] |= odd
        f[side + 1] |= even
    f[_MADE] = int(odd_threats(f[_MINE_ODD], f[_MINE_EVEN])) & free_odd
    f[_MADE + 1] = int(even_threats(f[_MINE_ODD], f[_MINE_EVEN])) & free_even
    f[_THEIR_THREATS_ODD] = int(odd_threats(f[_THEIRS_ODD], f[_THEIRS_EVEN])) & free_odd
    f[_THEIR_THREATS_EVEN] = int(even_threats(f[_THEIRS_ODD], f[_THEIRS_EVEN])) & free_even
    f[_MOVE] = _PASS
    f[_MINE_ODD] |= 1 << _PASS  # playing a move flips its bit in both of these
    f[_FREE_ODD] = free_odd | 1 << _PASS
    f[_FREE_EVEN] = free_even
    # Two cells too many, so that the root's moves are listed even at the very end of the game.
    f[_LEFT] = cols * rows - count + 3
    f[_HORIZON] = 0

    odd = free_odd & ~(free_even << 8)
    even = free_even & ~free_odd
    wins = odd & f[_THEIR_THREATS_ODD] | even & f[_THEIR_THREATS_EVEN]
    blocks = odd & f[_MADE] | even & f[_MADE + 1]
    wins = (wins | wins >> 8 | wins >> 16) & 0x7F
    blocks = (blocks | blocks >> 8 | blocks >> 16) & 0x7F
    return free_even >> 16 | wins << 8 | blocks << 16


@micropython.viper
def set_question(stack: ptr32, alpha: int, beta: int, horizon: int, columns: int) -> int:
    """Make the root ready for `advance`, with only the moves in the set `columns`.

    Returns those of them that do not lose on the spot. There must be one, to call `advance`.
    """
    stack = ptr32(stack)
    f = ptr32(uint(stack) + 4 * _ROOT)
    f[_ALPHA] = WORST
    f[_BETA] = BEST
    examine(uint(stack) + 4 * _PARENT)
    kept = 0
    place = _MOVES
    index = _MOVES
    move = f[_MOVE]
    while move:
        if columns >> (move & 7) & 1:
            kept |= 1 << (move & 7)
            f[place] = move
            place += 1
        index += 1
        move = f[index]
    f[place] = 0
    f[_MOVE] = f[_BEST_MOVE] = f[_MOVES]
    f[_LEFT] -= 2
    f[_HORIZON] = horizon
    f[_ALPHA] = alpha
    f[_BETA] = beta
    f[_TRIED] = 0
    stack[_PLY] = 0
    return kept


@micropython.viper
def advance(f: ptr32, table: ptr32, quota: int, stamp: int) -> int:
    """Search at most `quota` more nodes of the stack `f`, using the entries that bear `stamp`.

    Returns -1 if there is more to do. Otherwise it returns what is left of the quota, and the
    root's alpha is its score: unchanged for "no better than this", from beta up for "at least".
    """
    f = ptr32(f)
    table = ptr32(table)
    stack = f
    stamp <<= 14
    shift = 32 - f[SLOT_BITS]
    mask = (1 << f[SLOT_BITS]) - 1
    at = uint(f) + (4 * _ROOT + f[_PLY] * _FRAME_BYTES)
    top = f[_ROOT + _LEFT]
    f = ptr32(at)
    look = examine  # looking up a global costs as much as calling it
    while quota:
        quota -= 1
        f[_CHILD + _ALPHA] = 256 - f[_BETA]
        f[_CHILD + _BETA] = 256 - f[_ALPHA]
        look(at)
        f = ptr32(at := at + _FRAME_BYTES)
        score = f[_ALPHA]
        if f[_MOVE]:
            f[_TRIED] = 0
            if not f[_MOVES + 1]:  # one move only: not worth an entry
                continue
            key = f[_KEY_ODD]
            rest = f[_KEY_EVEN]
            slot = ((((rest >> 12) * 40503 + key) * 0x2C9277B5 >> shift ^ rest) & mask) << 1
            f[_SLOT] = slot
            f[_KEY_EVEN] = rest >> 9 | stamp
            if table[slot] ^ key:
                continue
            entry = table[slot + 1]
            if entry >> 9 ^ f[_KEY_EVEN]:
                continue
            if entry & _LOWER:
                score = entry & 255
                if score < f[_BETA]:
                    continue
            elif entry & 255 > score:
                continue
        f = ptr32(at := at - _FRAME_BYTES)
        if not score:
            score = DRAW
            # No guess can say whether the game is won or lost, so such a question needs none.
            if f[_ALPHA] < WIN and f[_BETA] > LOSS:
                score = int(_estimate(uint(stack), top - f[_LEFT] + 1))

        # Hand the child's score up, until some position has another move to try.
        while True:
            score = 256 - score
            if score > f[_ALPHA]:
                f[_ALPHA] = score
                f[_BEST_MOVE] = f[_MOVE]
            if score < f[_BETA]:
                tried = f[_TRIED] + 1
                f[_TRIED] = tried
                move = f[_MOVES + tried]
                if move:
                    f[_MOVE] = move
                    break
                score = entry = f[_ALPHA]
            else:
                score = f[_BETA]
                entry = score | _LOWER
                if f[_TRIED]:  # the order was wrong, and may be so again elsewhere
                    ranks = ptr32(at - f[_RANKS])
                    ranks[f[_MOVE] & 63] += 64
                    ranks[f[_MOVES] & 63] -= 64
            if f[_LEFT] == top:
                return quota
            if f[_MOVES + 1]:
                slot = f[_SLOT]
                table[slot] = f[_KEY_ODD]
                table[slot + 1] = f[_KEY_EVEN] << 9 | entry
            f = ptr32(at := at - _FRAME_BYTES)
    stack[_PLY] = top - f[_LEFT]
    return -1


@micropython.viper
def _estimate(address: uint, ply: int) -> int:
    """A guess at the score of the position at `ply`: the cells taken on the way, and threats."""
    stack = ptr32(address)
    f = ptr32(address + (4 * _ROOT + ply * _FRAME_BYTES))
    lead = 0
    for step in range(ply):
        move = stack[_ROOT + _MOVE + step * _CHILD]
        lead = _PAR - lead - stack[_WORTH + (move & 63)]
    for half in range(2):
        mine = f[_MY_THREATS_ODD + half] & f[_FREE_ODD + half]
        theirs = f[_THEIR_THREATS_ODD + half]
        my_rows = f[_LEFT] & 1 == half
        while mine:
            mine &= mine - 1
            lead += _GOOD_WORTH if my_rows else _OTHER_WORTH
        while theirs:
            theirs &= theirs - 1
            lead -= _OTHER_WORTH if my_rows else _GOOD_WORTH
    if lead >= WIN - DRAW:
        return WIN - 1
    if lead <= DRAW - WIN:
        return LOSS + 1
    return DRAW + lead


@micropython.viper
def wipe(table: ptr32, words: int):
    """Empty the table: no question has stamp 0."""
    table = ptr32(table)
    while True:
        table[1] = table[3] = table[5] = table[7] = table[9] = table[11] = table[13] = table[15] = 0
        words -= 16
        if not words:
            return
        table = ptr32(uint(table) + 64)


@micropython.viper
def examine(parent: uint):
    """Play the parent's move, and describe the position that it leads to in the child's frame.

    The caller has set the child's alpha and beta, and the side to move there has no win on the
    spot, since only moves that leave none are ever listed. If the child's move comes back as 0
    there is nothing to search: alpha holds the score, or is 0 at the horizon. Otherwise the
    moves are listed, and alpha has been raised to what one of them is sure to get.
    """
    f = ptr32(parent)
    move = f[_MOVE]
    odd = 0 if move & 32 else 1 << (move & 31)
    even = 1 << (move & 31) if move & 32 else 0
    free_odd = f[_FREE_ODD] ^ odd
    free_even = f[_FREE_EVEN] ^ even
    danger_odd = f[_MADE + 2 * (move & 7)]
    danger_even = f[_MADE + 2 * (move & 7) + 1]
    left = f[_LEFT] - 1
    f[_CHILD + _MINE_ODD] = f[_THEIRS_ODD]
    f[_CHILD + _MINE_EVEN] = f[_THEIRS_EVEN]
    f[_CHILD + _THEIRS_ODD] = f[_MINE_ODD] ^ odd
    f[_CHILD + _THEIRS_EVEN] = f[_MINE_EVEN] ^ even
    f[_CHILD + _FREE_ODD] = free_odd
    f[_CHILD + _FREE_EVEN] = free_even
    f[_CHILD + _MY_THREATS_ODD] = f[_THEIR_THREATS_ODD]
    f[_CHILD + _MY_THREATS_EVEN] = f[_THEIR_THREATS_EVEN]
    f[_CHILD + _THEIR_THREATS_ODD] = danger_odd
    f[_CHILD + _THEIR_THREATS_EVEN] = danger_even
    f[_CHILD + _LEFT] = left
    f[_CHILD + _HORIZON] = f[_HORIZON]
    f[_CHILD + _MOVE] = 0

    # A column has one playable cell, so those of both words fit in one.
    next_odd = free_odd & ~(free_even << 8)
    next_even = free_even & ~free_odd
    safe = next_odd & danger_odd | next_even & danger_even
    if safe & (safe - 1):
        safe = 0
    elif not safe:
        safe = next_odd | next_even
    safe &= ~(next_odd & danger_even | next_even & danger_odd >> 8)
    if not safe:
        f[_CHILD + _ALPHA] = 256 - (WIN + left - 1) if left else DRAW
    elif left <= 2:
        f[_CHILD + _ALPHA] = DRAW
    elif safe & (safe - 1) and left <= f[_HORIZON]:
        f[_CHILD + _ALPHA] = 0  # a forced move is followed beyond the horizon
    else:
        f[_CHILD + _KEY_ODD] = f[_THEIRS_ODD] | next_odd | (~free_even & 0x7F0000) << 8
        f[_CHILD + _KEY_EVEN] = f[_THEIRS_EVEN] | next_even
        _list_moves(parent + 4 * _CHILD, safe)


@micropython.viper
def _list_moves(frame: uint, safe: int):
    """Rank the `safe` cells, unless one of them is sure to reach beta."""
    f = ptr32(frame)
    ranks = ptr32(frame - f[_RANKS])
    f[_MOVES] = 0
    for col in range(7):
        bit = safe & _COLUMN << col
        if not bit:
            continue
        cell = col + (16 if bit >> 16 else 8 if bit >> 8 else 0)
        odd = f[_MINE_ODD]
        even = f[_MINE_EVEN]
        free_odd = f[_FREE_ODD]
        free_even = f[_FREE_EVEN]
        if bit & free_odd:
            odd |= bit
            free_odd ^= bit
            spoiled = bit & f[_MY_THREATS_EVEN]
        else:
            cell += 32
            even |= bit
            free_even ^= bit
            spoiled = bit & f[_MY_THREATS_ODD] >> 8
        made_odd = int(odd_threats(odd, even)) & free_odd
        made_even = int(even_threats(odd, even)) & free_even
        f[_MADE + 2 * col] = made_odd
        f[_MADE + 2 * col + 1] = made_even

        later_odd = made_odd & free_even << 8
        later_even = made_even & free_odd
        now_odd = made_odd ^ later_odd
        now_even = made_even ^ later_even
        now = now_odd | now_even
        even_rows_mine = f[_LEFT] & 1
        bonus = 0 - _SPOILS if spoiled else 0
        if now & (now - 1) or now_odd & later_even or now_even << 8 & later_odd:
            sure = WIN + f[_LEFT] - 2  # two threats to stop, or one on top of the other
        else:
            if now:
                bonus += _FORCES
            # A threat counts if it is new, and not straight above one of theirs.
            if later_odd & ~(f[_MY_THREATS_ODD] | f[_THEIR_THREATS_EVEN] << 8):
                bonus += _OTHER_THREAT if even_rows_mine else _GOOD_THREAT
            if later_even & ~(f[_MY_THREATS_EVEN] | f[_THEIR_THREATS_ODD]):
                bonus += _GOOD_THREAT if even_rows_mine else _OTHER_THREAT
            sure = 0
            if even_rows_mine or later_odd:
                lowest = 0 if even_rows_mine else later_odd & (0 - later_odd)
                sure = int(_follow_up(frame, free_odd, free_even, lowest, later_even))
        if sure > f[_ALPHA]:
            f[_ALPHA] = sure
            if sure >= f[_BETA]:
                return
            bonus += sure << 3

        move = ranks[cell] + bonus * 64
        place = _MOVES
        while move:
            other = f[place]
            if move > other:
                f[place] = move
                move = other
            place += 1
        f[place] = 0
    f[_MOVE] = f[_MOVES]


@micropython.viper
def _follow_up(frame: uint, free_odd: int, free_even: int, odd_threat: int, even_ones: int) -> int:
    """The score I am sure of by only answering from now on, or 0. They are to move.

    Pair off each column's free cells from the top. Whenever they take the lower cell of a pair
    I take the upper, so the even rows are mine. A playable cell that is left over I answer with
    another such cell. That needs an even number of free cells; with an odd number it needs an
    `odd_threat` of mine, whose column is paired off downwards from that threat instead.

    So they get at most the lower and the left-over cells, and none above a threat that falls to
    me. With no line in those I cannot lose, and with a line in the rest I win.
    """
    f = ptr32(frame)
    under = odd_threat >> 8 | odd_threat >> 16
    denied = even_ones << 8 | even_ones << 16 | under | odd_threat | odd_threat << 8
    odd = f[_THEIRS_ODD] | free_odd & ~(denied & free_even << 8)
    even = f[_THEIRS_EVEN] | free_even & (under | ~free_odd)
    if _has_four(odd, even):
        return 0
    odd ^= f[_MINE_ODD] | f[_THEIRS_ODD] | f[_FREE_ODD]
    even ^= f[_MINE_EVEN] | f[_THEIRS_EVEN] | f[_FREE_EVEN]
    return WIN if _has_four(odd, even) else DRAW


@micropython.viper
def _has_four(odd: int, even: int) -> bool:
    """Whether these discs hold a line of four."""
    pairs = odd & odd >> 1
    if pairs & pairs >> 2:
        return True
    pairs = even & even >> 1
    if pairs & pairs >> 2:
        return True
    # Any other line has two even cells, an odd one between them, and one more at either end.
    if even & even >> 10 & odd >> 9 & (odd << 1 | odd >> 19):
        return True
    if even & even >> 6 & odd >> 7 & (odd >> 1 | odd >> 13):
        return True
    return bool(even & even >> 8 & odd >> 8 & (odd | odd >> 16))


# On a Pico, assembler takes the place of these two and of the private functions.
if sys.platform == "rp2":
    from firmware.ai.kernel_thumb import advance, examine  # noqa: F401  # pyright: ignore
