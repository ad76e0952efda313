"""The search proper: negamax with alpha-beta, on a stack of its own so that it can pause.

MicroPython 1.25 cannot compile a viper jump of more than 2 KB, which bounds `advance`.
"""

# Viper has casts of its own, and rejects `-> None`.
# ruff: noqa: ANN201, F821

import micropython
from micropython import const

try:
    from firmware.ai.position_thumb import examine
except (AttributeError, SyntaxError):  # no Thumb assembler: CPython, or the unix port
    from firmware.ai.position import examine

# The frame of position.py, with three words that only the search uses.
_FREE_ODD = const(4)
_MY_THREATS_ODD = const(6)
_THEIR_THREATS_ODD = const(8)
_LEFT = const(10)
_ALPHA = const(12)
_BETA = const(13)
_MOVE = const(14)
_KEY_ODD = const(15)
_KEY_EVEN = const(16)
_RANKS = const(17)
_SLOT = const(18)  # where in the table the position belongs
_TRIED = const(19)  # the number of moves before the one being tried
_MOVES = const(20)
_BEST = const(42)  # the move that last raised alpha
_CHILD = const(43)
_FRAME_BYTES = const(4 * _CHILD)

# The stack of root.py.
_WORTH = const(112)
_PLY = const(168)
_SLOT_BITS = const(169)
_ROOT = const(213)

_DRAW = const(128)
_WIN = const(192)

# A table entry is two words, which with its slot hold the whole key. The first is the odd word.
# The second is, from the top: a stamp (6 bits), the even word without the 9 bits that the slot
# implies (14), whether the score is a lower bound rather than an upper one (1), and the score (8).
_LOWER = const(256)

# What `_estimate` counts for a threat, and the worth of a middling cell.
_GOOD_WORTH = const(14)
_OTHER_WORTH = const(6)
_PAR = const(72)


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
    shift = 32 - f[_SLOT_BITS]
    mask = (1 << f[_SLOT_BITS]) - 1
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
            score = _DRAW
            # No guess can say whether the game is won or lost, so such a question needs none.
            if f[_ALPHA] < _WIN and f[_BETA] > 256 - _WIN:
                score = int(_estimate(uint(stack), top - f[_LEFT] + 1))

        # Hand the child's score up, until some position has another move to try.
        while True:
            score = 256 - score
            if score > f[_ALPHA]:
                f[_ALPHA] = score
                f[_BEST] = f[_MOVE]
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
    if lead >= _WIN - _DRAW:
        return _WIN - 1
    if lead <= _DRAW - _WIN:
        return 257 - _WIN
    return _DRAW + lead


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
