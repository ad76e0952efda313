"""The search proper: negamax with alpha-beta, on a stack of its own so that it can pause."""

import micropython
from micropython import const

from firmware.ai.position import examine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array

# A frame, in words. position.py explains these, and fills them in for each new position.
_MINE_ODD = const(0)
_THEIRS_ODD = const(2)
_MY_THREATS_ODD = const(6)
_THEIR_THREATS_ODD = const(8)
_LEFT = const(10)
_DEPTH = const(11)
_ALPHA = const(12)
_MOVES = const(13)
_CEILING = const(14)
_KEY_ODD = const(15)
_KEY_EVEN = const(16)
# These are the search's own.
_BETA = const(17)
_SLOT = const(18)  # where in the table the position belongs
_BEST = const(19)  # the moves that were left when alpha last rose; 0 if it has not
_CHILD = const(20)
_FRAME_BYTES = const(4 * _CHILD)

# The stack begins with the state of the search as a whole, and then the root's frame.
_PLY = const(0)
_STAMP = const(1)
_QUOTA = const(2)
_ROOT_BYTES = const(4 * 4)

_WIN = const(64)

# A table entry is two words. The first is the odd half of the key. The second is
#   stamp (12 bits) | even half of the key, less the bits that the slot implies (10) |
#   whether the score is a lower bound rather than an upper one (1) | score + 128 (8)
_SLOT_BITS = const(13)
_SLOT_MASK = const((1 << _SLOT_BITS) - 1)
_LOWER = const(256)
TABLE_WORDS = const(2 << _SLOT_BITS)


@micropython.viper
def advance(stack: object, entries: object, worth: object) -> bool:
    """Search on for the stack's quota of nodes. True when the root's score is in its alpha.

    A score is for the side to move. One at or below alpha says only "no better than this", and
    one at or above beta only "at least this".
    """
    f = ptr32(stack)
    state = f
    table = ptr32(entries)
    ply = state[_PLY]
    stamp = state[_STAMP]
    quota = state[_QUOTA]
    at = uint(f) + (_ROOT_BYTES + ply * _FRAME_BYTES)
    f = ptr32(at)
    look = examine
    while quota:
        quota -= 1
        alpha = 256 - f[_BETA]
        f[_CHILD + _ALPHA] = alpha
        look(at)
        score = f[_CHILD + _CEILING]
        if f[_CHILD + _MOVES]:
            beta = 256 - f[_ALPHA]
            if score < beta:
                beta = score
            key = f[_CHILD + _KEY_ODD]
            if key:
                lock = f[_CHILD + _KEY_EVEN]
                slot = (
                    (key + (lock >> _SLOT_BITS) * 0x3B9D) * 0x2C9277B5 >> 19 ^ lock
                ) & _SLOT_MASK
                slot += slot
                lock = lock >> _SLOT_BITS | stamp
                f[_CHILD + _SLOT] = slot
                f[_CHILD + _KEY_EVEN] = lock
                if table[slot] == key:
                    entry = table[slot + 1]
                    if entry >> 9 == lock:
                        score = entry & 255
                        if entry & _LOWER:
                            if score > alpha:
                                alpha = score
                                f[_CHILD + _ALPHA] = alpha
                        elif score < beta:
                            beta = score
            if alpha < beta:
                f[_CHILD + _BETA] = beta
                f[_CHILD + _BEST] = 0
                ply += 1
                at += _FRAME_BYTES
                f = ptr32(at)
                continue
        elif score > alpha:
            if f[_DEPTH] <= 1 and f[_CHILD + _LEFT]:
                guess = int(estimate(at + _FRAME_BYTES, worth)) + 128
                if guess < score:
                    score = guess
        while True:
            score = 256 - score
            if score > f[_ALPHA]:
                f[_ALPHA] = score
                f[_BEST] = f[_MOVES]
            if score < f[_BETA]:
                f[_MOVES] >>= 4
                if f[_MOVES]:
                    break
                score = f[_ALPHA]
                entry = score
            else:
                score = f[_BETA]
                entry = score + _LOWER
            if not ply:
                state[_QUOTA] = quota
                return True
            if f[_KEY_ODD]:
                slot = f[_SLOT]
                table[slot] = f[_KEY_ODD]
                table[slot + 1] = f[_KEY_EVEN] << 9 | entry
            ply -= 1
            at -= _FRAME_BYTES
            f = ptr32(at)
    state[_PLY] = ply
    state[_QUOTA] = 0
    return False


@micropython.viper
def estimate(address: object, worth: object) -> int:
    f = ptr32(address)
    cells = ptr8(worth)
    score = 0
    for side in range(2):
        for half in range(2):
            bits = f[_THEIRS_ODD - 2 * side + half]
            index = half * 24
            while bits:
                if bits & 1:
                    score += cells[index]
                bits >>= 1
                index += 1
            bits = f[_THEIR_THREATS_ODD - 2 * side + half]
            while bits:
                bits &= bits - 1
                score += 14 if (f[_LEFT] + side + half) & 1 else 6
        score = 0 - score
    score = 0 - score
    if score >= _WIN:
        return _WIN - 1
    if score <= 0 - _WIN:
        return 1 - _WIN
    return score
