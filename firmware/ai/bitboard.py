"""Sets of cells as bits, and the lines of four in them.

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

A smaller board is the top left of this one: its top row is always an even one, as the rule in
position.py needs.
"""

import micropython
from micropython import const

_CELLS = const(0x7F7F7F)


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
    return found & _CELLS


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
    return found & _CELLS
