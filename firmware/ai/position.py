"""What the search knows about a position."""

import micropython
from micropython import const

_MINE_ODD = const(0)
_MINE_EVEN = const(1)
_THEIRS_ODD = const(2)
_THEIRS_EVEN = const(3)
_FREE_ODD = const(4)
_FREE_EVEN = const(5)
_MY_THREATS_ODD = const(6)
_MY_THREATS_EVEN = const(7)
_THEIR_THREATS_ODD = const(8)
_THEIR_THREATS_EVEN = const(9)
_LEFT = const(10)
_DEPTH = const(11)
_ALPHA = const(12)
_MOVES = const(13)
_CEILING = const(14)
_KEY_ODD = const(15)
_KEY_EVEN = const(16)
_CHILD = const(20)

_WIN = const(64)
_BEST = const(255)


def _threats(own, other, up):
    """Cells of one word that complete a line. `up` and `down` hold the rows next to its own."""
    down = up << 8 if other is None else other
    found = down & own << 8 & down << 8
    found |= own >> 1 & own >> 2 & (own >> 3 | own << 1) | own << 1 & own << 2 & (
        own << 3 | own >> 1
    )
    found |= up >> 1 & own >> 10 & (up >> 11 | down << 1) | down << 1 & own << 10 & (
        down << 11 | up >> 1
    )
    found |= up << 1 & own >> 6 & (up >> 5 | down >> 1) | down >> 1 & own << 6 & (
        down << 5 | up << 1
    )
    return found


def examine(address):
    _examine(address)


@micropython.viper
def _examine(address):
    f = ptr32(address)
    column = 0x010101 << ((f[_MOVES] & 15) - 1)
    free_odd = f[_FREE_ODD]
    free_even = f[_FREE_EVEN]
    odd = free_odd & ~(free_even << 8) & column
    even = free_even & ~free_odd & column
    free_odd ^= odd
    free_even ^= even
    odd |= f[_MINE_ODD]
    even |= f[_MINE_EVEN]
    mine_odd = f[_THEIRS_ODD]
    mine_even = f[_THEIRS_EVEN]
    t_odd = int(_threats(odd, even << 8, even)) & free_odd
    t_even = int(_threats(even, odd, odd >> 8)) & free_even
    f[_CHILD + _MINE_ODD] = mine_odd
    f[_CHILD + _MINE_EVEN] = mine_even
    f[_CHILD + _THEIRS_ODD] = odd
    f[_CHILD + _THEIRS_EVEN] = even
    f[_CHILD + _FREE_ODD] = free_odd
    f[_CHILD + _FREE_EVEN] = free_even
    f[_CHILD + _MY_THREATS_ODD] = f[_THEIR_THREATS_ODD] & free_odd
    f[_CHILD + _MY_THREATS_EVEN] = f[_THEIR_THREATS_EVEN] & free_even
    f[_CHILD + _THEIR_THREATS_ODD] = t_odd
    f[_CHILD + _THEIR_THREATS_EVEN] = t_even
    left = f[_LEFT] - 1
    f[_CHILD + _LEFT] = left
    f[_CHILD + _DEPTH] = f[_DEPTH] - 1 if f[_DEPTH] else 0
    f[_CHILD + _MOVES] = 0
    f[_CHILD + _KEY_ODD] = 0
    f[_CHILD + _CEILING] = 128
    if not left:
        return
    next_odd = free_odd & ~(free_even << 8)
    next_even = free_even & ~free_odd
    safe = next_odd & t_odd | next_even & t_even
    if safe & (safe - 1):
        safe = 0
    elif not safe:
        safe = next_odd | next_even
    safe &= ~(next_odd & t_even | next_even & t_odd >> 8)
    if not safe:
        f[_CHILD + _CEILING] = 129 - _WIN - left
        return
    f[_CHILD + _CEILING] = _BEST
    if safe & (safe - 1):
        if f[_DEPTH] <= 1:
            return
        f[_CHILD + _KEY_ODD] = mine_odd | next_odd | (~free_even & 0x7F0000) << 8
        f[_CHILD + _KEY_EVEN] = mine_even | next_even
    ranks = []
    for col in range(7):
        cell = safe & 0x010101 << col
        if cell:
            odd = mine_odd | cell & next_odd
            even = mine_even | cell & next_even
            t_odd = int(_threats(odd, even << 8, even)) & free_odd
            t_even = int(_threats(even, odd, odd >> 8)) & free_even
            rank = 3 - col if col > 3 else col - 3
            while t_odd:
                t_odd &= t_odd - 1
                rank += 4
            while t_even:
                t_even &= t_even - 1
                rank += 4
            ranks.append(rank << 4 | col + 1)
    moves = 0
    for item in sorted(ranks):
        moves = moves << 4 | int(item) & 15
    f[_CHILD + _MOVES] = moves
