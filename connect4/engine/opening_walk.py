"""Viper source: follows an opening of 7x6 to its twelfth disc, and looks the score up there.

opening.py loads it as the kernel is loaded, compiled or plain, so it cannot be imported.

The file of `bitbully-databases` is a sorted list of records of five bytes. The first four are a
position's code, big-endian and signed. From the top bit, that has for each column its discs from
the bottom, 10 for yellow and 11 for red, and then a 0. The last byte is signed too: 0 for a draw,
100 - plies if yellow wins, and plies - 100 if it loses. A position or its mirror image is there,
unless yellow makes four on the spot.
"""

# Viper has casts of its own.
# ruff: noqa: F821
# pyright: reportUndefinedVariable=false, reportMissingImports=false, reportArgumentType=false

import micropython

from firmware.ai.kernel import BEST, DRAW, ROOT_MOVES, WIN, WORST, load, set_question

DISCS = 12
NO, YES, PAUSED, DAMAGED, _OPEN = range(5)

# The memo has entries of two words: a position's name, and its score's bounds as low << 8 | high.
# After them come two words for each position on the path: its name, and its untried moves.
_MEMO_BITS = 19
_NAMES = 2 << _MEMO_BITS
_UNTRIED = _NAMES + DISCS + 1  # four bits each, the next one lowest: 8 + the column
MEMO_WORDS = _UNTRIED + DISCS + 1

_CELLS = 42
_RECORD_BYTES = 5
_SIGN = 1 << 31


@micropython.viper
def _code(moves: ptr8, count: int, mirror: bool) -> int:
    code = 1  # so that the codes of fewer discs differ too
    for col in range(7):
        wanted = 6 - col if mirror else col
        for index in range(count):
            if moves[index] == wanted:
                code = code << 2 | 2 | index & 1
        code <<= 1
    return code


@micropython.viper
def _look_up(book: ptr8, records: int, code: int) -> int:
    """The score, or 0 if the code is not there."""
    wanted = (code << 1 & 0xFFFFFFFF) ^ _SIGN
    low, high = 0, records
    while low < high:
        middle = (low + high) >> 1
        at = middle * _RECORD_BYTES
        found = (book[at] << 24 | book[at + 1] << 16 | book[at + 2] << 8 | book[at + 3]) ^ _SIGN
        if found == wanted:
            value = book[at + 4]
            if not value:
                return DRAW
            plies = 100 - value if value < 128 else value - 156
            won = WIN + 1 + _CELLS - DISCS - plies
            return won if value < 128 else 256 - won
        if found < wanted:
            low = middle + 1
        else:
            high = middle
    return 0


@micropython.viper
def _entry(memo: ptr32, name: int) -> int:
    """Where the position's entry is. Another position's is replaced."""
    slot = (name * 0x2C9277B5 >> 32 - _MEMO_BITS & (1 << _MEMO_BITS) - 1) << 1
    if memo[slot] != name:
        memo[slot] = name
        memo[slot + 1] = WORST << 8 | BEST
    return slot + 1


@micropython.viper
def _visit(
    stack: ptr32, memo: ptr32, book: ptr8, records: int, moves: ptr8, count: int, goal: int
) -> int:
    """The answer for one position, or _OPEN with its name and its moves noted on the path."""
    columns = load(stack, moves, count, 7, 6)
    left = _CELLS - count
    if columns >> 8 & 0x7F:
        return YES if goal <= WIN + left else NO
    if goal > WIN + left - 2:
        return NO
    if not set_question(stack, WORST, BEST, 0, columns & 0x7F):
        return YES if goal <= 256 - (WIN + left - 1) else NO
    if goal <= 256 - (WIN + left - 3):
        return YES

    straight, mirrored = _code(moves, count, False), _code(moves, count, True)
    name = min(straight, mirrored) >> 1  # a code ends in 0, and must fit a signed word
    entry = _entry(memo, name)
    if goal <= memo[entry] >> 8:
        return YES
    if goal > memo[entry] & 255:
        return NO
    if count == DISCS:
        score = _look_up(book, records, straight) or _look_up(book, records, mirrored)
        if not score:
            return DAMAGED
        memo[entry] = score << 8 | score
        return YES if score >= goal else NO

    untried = place = 0
    while stack[ROOT_MOVES + place]:
        untried |= (8 | stack[ROOT_MOVES + place] & 7) << 4 * place
        place += 1
    memo[_NAMES + count] = name
    memo[_UNTRIED + count] = untried
    return _OPEN


@micropython.viper
def reaches(
    stack: ptr32,
    memo: ptr32,
    book: ptr8,
    records: int,
    moves: ptr8,
    count: int,
    goal: int,
    visits: int,
) -> int:
    """Whether the side to move scores `goal` or more. After PAUSED, ask again: the memo goes on."""
    stack, memo, book, moves = ptr32(stack), ptr32(memo), ptr8(book), ptr8(moves)
    root = count
    for _ in range(visits):
        answer = _visit(stack, memo, book, records, moves, count, goal)
        # Hand the answer up, until some position has another move to try.
        while answer != _OPEN:
            if count == root or answer == DAMAGED:
                return answer
            count -= 1
            goal = 257 - goal
            if answer == YES and memo[_UNTRIED + count]:
                break
            entry = _entry(memo, memo[_NAMES + count])
            if answer == NO:
                memo[entry] = goal << 8 | memo[entry] & 255
                answer = YES
            else:
                memo[entry] = memo[entry] & 0xFF00 | goal - 1
                answer = NO
        moves[count] = memo[_UNTRIED + count] & 7
        memo[_UNTRIED + count] >>= 4
        count += 1
        goal = 257 - goal
    return PAUSED
