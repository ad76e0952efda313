"""Setting up the stack for a search: the position, the weights of the cells, and the question.

The stack holds, in words: the ranks of the cells for each side, their worth, the ply at which the
search has paused, the bits in a slot's number, and the frames. Cells are numbered as in a move
(position.py). The first frame is a made-up parent whose move changes nothing, so that the root is
examined like any position.

Viper folds only a module's own constants, so each module repeats the part of this layout that it
uses. tests/ai/test_frames.py holds the copies to each other.
"""

# Viper has casts of its own, and rejects `-> None`.
# ruff: noqa: ANN201, F821

import micropython
from micropython import const

from firmware.ai.bitboard import even_threats, odd_threats
from firmware.ai.negamax import examine

# The frame of position.py and negamax.py.
_MINE_ODD = const(0)
_MINE_EVEN = const(1)
_THEIRS_ODD = const(2)
_THEIRS_EVEN = const(3)
_FREE_ODD = const(4)
_FREE_EVEN = const(5)
_THEIR_THREATS_ODD = const(8)
_THEIR_THREATS_EVEN = const(9)
_LEFT = const(10)
_HORIZON = const(11)
_ALPHA = const(12)
_BETA = const(13)
_MOVE = const(14)
_RANKS = const(17)
_TRIED = const(19)
_MOVES = const(20)
_MADE = const(28)
_BEST = const(42)
_CHILD = const(43)

_CELLS = const(56)
_WORTH = const(2 * _CELLS)
_PLY = const(3 * _CELLS)
_SLOT_BITS = const(_PLY + 1)
_PARENT = const(_SLOT_BITS + 1)
_ROOT = const(_PARENT + _CHILD)
_FRAMES = const(41)  # from the root on; a position with two cells left has no children
STACK_WORDS = const(_ROOT + _FRAMES * _CHILD)

_PASS = const(24)  # a cell above the board
# Far from both ends of a word, since ranks drift. And shifted by 6, far from 0x20000000: garbage
# collection would take such a word for an address in RAM, and keep whatever lies there.
_FIRST_RANK = const(3 << 21)


@micropython.viper
def load(stack: ptr32, moves: ptr8, count: int, cols: int, rows: int) -> int:
    """Set up the position after `count` moves.

    Returns three sets of columns, a byte each from the lowest: those with room, those where the
    side to move wins on the spot, and those where the other side would.
    """
    stack = ptr32(stack)
    moves = ptr8(moves)
    f = ptr32(uint(stack) + 4 * _PARENT)
    board = ((1 << cols) - 1) * 0x010101
    free_odd = board if rows == 6 else board & 0x7F7F00
    free_even = board if rows >= 5 else board & 0x7F7F00
    for word in range(4):
        f[word] = 0
    for index in range(count):
        column = 0x010101 << moves[index]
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
def set_question(stack: ptr32, alpha: int, beta: int, horizon: int, columns: int) -> int:
    """Make the root ready for `advance`, with only the moves in the set `columns`.

    Returns those of them that do not lose on the spot. There must be one, to call `advance`.
    """
    stack = ptr32(stack)
    f = ptr32(uint(stack) + 4 * _ROOT)
    f[_ALPHA] = 1
    f[_BETA] = 255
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
    f[_MOVE] = f[_BEST] = f[_MOVES]
    f[_LEFT] -= 2
    f[_HORIZON] = horizon
    f[_ALPHA] = alpha
    f[_BETA] = beta
    f[_TRIED] = 0
    stack[_PLY] = 0
    return kept
