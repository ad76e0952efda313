"""What can be said about a position without searching it.

This is the plain twin of position_thumb.py, which is what the Pico runs.

The search keeps a frame of words for each position on its path, the child's straight after the
parent's. "Mine" is the side to move. A threat is a free cell that would complete a line.

A score is for the side to move, and never negative. 128 is a draw, and 256 - score is the same
thing for the other side. 192 is a win at some time, and 193 + n a win that leaves n cells free.
"""

# Viper has casts of its own, and rejects `-> None`.
# ruff: noqa: ANN201, ANN202, F821

import micropython
from micropython import const

from firmware.ai.bitboard import even_threats, odd_threats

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
_MOVE = const(14)  # the one being tried: rank << 6 | 32 for an even row | its bit's number
_KEY_ODD = const(15)  # my discs and the lowest free cell of each column, which name the position
_KEY_EVEN = const(16)
_RANKS = const(17)  # how many bytes before this frame my side's ranks are: a move for each cell
_MOVES = const(20)  # the highest rank first, and then 0
_MADE = const(28)  # for each column, both words of my threats after playing there
_CHILD = const(43)

_COLUMN = const(0x010101)
_DRAW = const(128)
_WIN = const(192)

# What a move adds to the rank of its cell.
_FORCES = const(120)  # it must be answered at once
_SPOILS = const(220)  # taken off if that answer only fills a threat that I had already
_GOOD_THREAT = const(100)  # on the rows that would fall to me if the board filled up in pairs
_OTHER_THREAT = const(40)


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
        f[_CHILD + _ALPHA] = 256 - (_WIN + left - 1) if left else _DRAW
    elif left <= 2:
        f[_CHILD + _ALPHA] = _DRAW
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
            sure = _WIN + f[_LEFT] - 2  # two threats to stop, or one on top of the other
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
    if has_four(odd, even):
        return 0
    odd ^= f[_MINE_ODD] | f[_THEIRS_ODD] | f[_FREE_ODD]
    even ^= f[_MINE_EVEN] | f[_THEIRS_EVEN] | f[_FREE_EVEN]
    return _WIN if has_four(odd, even) else _DRAW


@micropython.viper
def has_four(odd: int, even: int) -> bool:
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
