"""The desktop's search for exact scores, in viper's style, with a stack that lets it pause.

proof.py loads it as the board's kernel is loaded, compiled or plain, so it cannot be imported.
Its words have 64 bits, so one holds a set of cells. The top bit of each column stays clear:

    row 6   5 12 19 26 33 40 47
     ...
    row 2   1  8 15 22 29 36 43
    row 1   0  7 14 21 28 35 42

A smaller board is the top left of this one. "Mine" is the side to move, and a threat is a free cell
that would complete a line. A win that leaves n cells free scores 1 + n // 2, and a draw 0. Each
position is asked one thing: whether it scores its goal or more.
"""

# Viper has types of its own.
# ruff: noqa: F821
# pyright: reportUndefinedVariable=false, reportMissingImports=false

import micropython

DISCS = 12  # of the opening's positions
RECORD_BYTES = 5
BLOCK = 32  # records; the index has the first code of each block
DAMAGED = -1
_NO, _YES, _OPEN = range(3)

_BOTTOM = 0x40810204081
_BOARD = _BOTTOM * 0b111111
_ODD_ROWS = _BOTTOM * 0b010101
_EVEN_ROWS = _BOTTOM * 0b101010
_CELLS = 49
_NO_CELL = 1 << 48  # above the board
_SIGN = 1 << 31  # flipped in a code, so that codes sort as unsigned numbers

# A frame for each position on the path. It ends with a word for each column: the move there as
# rank << 6 | cell, or 0 once there is none to try.
_MINE, _THEIRS, _FREE, _LEFT, _GOAL, _FIRST, _LATEST, _MOVES = range(8)
_FRAME = _MOVES + 7

# The stack: the root's bounds; the sizes of table, opening and board; where and when the search has
# paused; each side's rank for each cell; the codes being looked up, and their places; the frames.
LOW, HIGH, SLOT_BITS, RECORDS, _COLS, _PAUSED_AT, _NODES, _RANKS = range(8)
_WANTED = _RANKS + 2 * _CELLS
_PLACES = _WANTED + 14
_ROOT = _PLACES + 14
STACK_WORDS = _ROOT + 43 * _FRAME

_FIRST_RANK = 1 << 20  # ranks drift up and down from here
_DRIFT_NODES = 1 << 13  # then they start afresh, or the drift would drown what a move adds:
_FORCES = 60  # the move must be answered at once
_SPOILS = 110  # it lies under a threat of mine
_GOOD_THREAT = 50  # on the rows that would fall to me if the board filled up in pairs
_OTHER_THREAT = 30

# An entry of the table is key << 12 | low << 6 | high, with _ZERO added to both bounds.
_ZERO = 32


@micropython.viper
def _threats(discs: int) -> int:
    """The cells, free or not, that would give these discs a line of four."""
    found = discs << 1 & discs << 2 & discs << 3
    for step in range(6, 9):
        apart = discs & (discs << 2 * step | discs >> 2 * step)
        found |= (apart & discs << step) << step | (apart & discs >> step) >> step
    return found


@micropython.viper
def _has_four(discs: int) -> bool:
    found = discs & discs >> 1 & discs >> 2 & discs >> 3
    for step in range(6, 9):
        pairs = discs & discs >> step
        found |= pairs & pairs >> 2 * step
    return found != 0


@micropython.viper
def _count(cells: int) -> int:
    count = 0
    while cells:  # LLVM makes one instruction of this
        cells &= cells - 1
        count += 1
    return count


@micropython.viper
def _playable(free: int) -> int:
    return free & ~(free << 1)


@micropython.viper
def _safe(free: int, danger: int) -> int:
    """The playable cells that leave the other side, whose threats are `danger`, no four to make."""
    blocks = _playable(free) & danger
    if blocks & (blocks - 1):
        return 0
    return (blocks or _playable(free)) & ~(danger >> 1)


@micropython.viper
def _follows_up(mine: int, theirs: int, free: int, threats: int, left: int, goal: int) -> bool:
    """Whether I reach the goal by only answering, as in the board's kernel. They are to move.

    They must at last play under a threat that falls to me. Until then its column stays free from
    there upwards, which tells how soon I win.
    """
    later = threats & ~_playable(free)
    odd_threat = later & _ODD_ROWS if left & 1 else 0
    odd_threat &= -odd_threat
    if left & 1 and not odd_threat:
        return False
    under = (odd_threat >> 1 | odd_threat >> 3) & free  # even cells, which go to them
    traps = (later & _EVEN_ROWS & ~under | odd_threat) >> 1
    shut = _BOARD & (traps | ~((traps | _BOTTOM << 6) - _BOTTOM))  # the traps and all above
    share = (free & _ODD_ROWS & ~(under << 1) | under | _playable(free)) & ~(shut << 1)
    if _has_four(theirs | share):
        return False
    return goal <= _count(shut) // 2 or (goal == 1 and _has_four(mine | free & ~share))


@micropython.viper
def _code(yellow: int, free: int, mirror: bool) -> int:
    """For each column its discs from the bottom, 10 for yellow and 11 for red, and then a 0."""
    code = 0
    for col in range(7):
        cell = 1 << 7 * (6 - col if mirror else col)
        while cell & _BOARD & ~free:
            code = code << 2 | (2 if cell & yellow else 3)
            cell <<= 1
        code <<= 1
    return code << 1 ^ _SIGN


@micropython.viper
def _code_at(codes: ptr8, at: int) -> int:
    return (codes[at] << 24 | codes[at + 1] << 16 | codes[at + 2] << 8 | codes[at + 3]) ^ _SIGN


@micropython.viper
def _bisect(stack: ptr64, count: int, codes: ptr8, width: int, size: int) -> None:
    """Move each place on, among `size` codes, to the last that is not above the wanted one."""
    while size > 1:
        half = size >> 1
        size -= half
        for each in range(count):  # in step and without a branch, they wait for memory together
            place = stack[_PLACES + each]
            excess = _code_at(codes, (place + half) * width) - stack[_WANTED + each]
            stack[_PLACES + each] = place + (half & ((excess - 1) >> 63))


@micropython.viper
def _look_up(stack: ptr64, opening: ptr8, index: ptr8, yellow: int, free: int, cells: int) -> int:
    """_ZERO + yellow's worst score after red's disc in one of the cells, or 0 if one is missing.

    The file of `bitbully-databases` is a sorted list of records: a code of four bytes, big-endian
    and signed, and a signed byte. That is 0 for a draw, 100 - plies if yellow wins, and plies - 100
    if it loses. A position or its mirror image is there, unless yellow makes four on the spot.
    """
    count, records = 2 * _count(cells), stack[RECORDS]
    for each in range(0, count, 2):
        bit = cells & -cells
        cells ^= bit
        stack[_WANTED + each] = _code(yellow, free ^ bit, False)
        stack[_WANTED + each + 1] = _code(yellow, free ^ bit, True)
        stack[_PLACES + each] = stack[_PLACES + each + 1] = 0
    _bisect(stack, count, index, 4, (records + BLOCK - 1) // BLOCK)
    for each in range(count):
        stack[_PLACES + each] = min(stack[_PLACES + each] * BLOCK, records - BLOCK)
    _bisect(stack, count, opening, RECORD_BYTES, BLOCK)
    worst = 63
    for each in range(0, count, 2):
        at = stack[_PLACES + each] * RECORD_BYTES
        if _code_at(opening, at) != stack[_WANTED + each]:
            at = stack[_PLACES + each + 1] * RECORD_BYTES
            if _code_at(opening, at) != stack[_WANTED + each + 1]:
                return 0
        value = opening[at + 4]
        plies = 100 - value if value < 128 else value - 156
        won = 1 + (42 - DISCS - plies) // 2 if value else 0
        worst = min(worst, _ZERO + won if value < 128 else _ZERO - won)
    return worst


@micropython.viper
def _entry(stack: ptr64, table: ptr64, mine: int, free: int) -> int:
    """The position's entry, which is a blank one if the table lacks it."""
    key = mine + (_BOARD ^ free) + _BOTTOM
    entry = table[_slot(stack, key)]
    return entry if entry >> 12 == key else key << 12 | 63


@micropython.viper
def _slot(stack: ptr64, key: int) -> int:
    bits = stack[SLOT_BITS]
    return (key * 0x5851F42D4C957F2D >> (64 - bits)) & ((1 << bits) - 1)


@micropython.viper
def _keep(stack: ptr64, table: ptr64, at: int, answer: int) -> int:
    """Put a frame's answer into the table, and return it."""
    entry = _entry(stack, table, stack[at + _MINE], stack[at + _FREE])
    goal = _ZERO + stack[at + _GOAL]
    entry = (entry & ~(63 << 6) | goal << 6) if answer == _YES else (entry & ~63 | goal - 1)
    table[_slot(stack, entry >> 12)] = entry
    return answer


@micropython.viper
def _visit(stack: ptr64, table: ptr64, opening: ptr8, index: ptr8, at: int) -> int:
    """The answer for a frame whose side has no four to make, or _OPEN with its moves listed."""
    mine, free = stack[at + _MINE], stack[at + _FREE]
    left, goal = stack[at + _LEFT], stack[at + _GOAL]
    danger = _threats(stack[at + _THEIRS]) & free
    safe = _safe(free, danger)
    if not safe:
        return _YES if goal <= -(left // 2) else _NO
    if goal > (left - 1) // 2:
        return _NO
    if goal <= 1 - (left // 2):
        return _YES
    entry = _entry(stack, table, mine, free)
    if _ZERO + goal <= entry >> 6 & 63:
        return _YES
    if _ZERO + goal > entry & 63:
        return _NO
    if left > 42 - DISCS + 1 or not stack[RECORDS]:
        return _list_moves(stack, table, at, safe, danger)
    if left == 42 - DISCS:  # only a root gets this far
        score = _look_up(stack, opening, index, mine, free, _NO_CELL)
    else:
        score = 2 * _ZERO - _look_up(stack, opening, index, stack[at + _THEIRS], free, safe)
    if not 0 < score < 2 * _ZERO:
        return DAMAGED
    table[_slot(stack, entry >> 12)] = entry >> 12 << 12 | score << 6 | score
    return _YES if score >= _ZERO + goal else _NO


@micropython.viper
def _list_moves(stack: ptr64, table: ptr64, at: int, safe: int, danger: int) -> int:
    """Rank the `safe` cells, unless the answer is plain without trying them."""
    mine, theirs, free = stack[at + _MINE], stack[at + _THEIRS], stack[at + _FREE]
    left, goal = stack[at + _LEFT], stack[at + _GOAL]
    threats = _threats(mine) & free
    my_rows = _EVEN_ROWS if left & 1 else _ODD_ROWS
    for word in range(_FIRST, _FRAME):
        stack[at + word] = 0
    cells = safe
    while cells:
        bit = cells & -cells
        cells ^= bit
        then = free ^ bit
        made = _threats(mine | bit) & then
        if not _safe(then, made) or _follows_up(mine | bit, theirs, then, made, left - 1, goal):
            return _keep(stack, table, at, _YES)
        cell = _count(bit - 1)
        new = made & ~(_playable(then) | threats | danger << 1)
        rank = stack[_RANKS + (left & 1) * _CELLS + cell]
        rank += _FORCES if made & _playable(then) else 0
        rank -= _SPOILS if bit << 1 & threats else 0
        rank += _GOOD_THREAT if new & my_rows else 0
        rank += _OTHER_THREAT if new & ~my_rows else 0
        stack[at + _MOVES + cell // 7] = rank << 6 | cell
    if goal > 0 and goal == (left - 1) // 2:  # only a move that leaves them nothing safe would do
        return _NO
    while safe:  # the table may know a good move already
        bit = safe & -safe
        safe ^= bit
        if _entry(stack, table, theirs, free ^ bit) & 63 <= _ZERO - goal:
            return _keep(stack, table, at, _YES)
    return _OPEN


@micropython.viper
def _try_next(stack: ptr64, at: int) -> bool:
    """Play the untried move of the highest rank into the next frame, if there is one."""
    move = 0
    for col in range(7):
        move = max(move, stack[at + _MOVES + col])
    if not move:
        return False
    stack[at + _MOVES + (move & 63) // 7] = 0
    stack[at + _FIRST] = stack[at + _FIRST] or move
    stack[at + _LATEST] = move
    child, bit = at + _FRAME, 1 << (move & 63)
    stack[child + _MINE] = stack[at + _THEIRS]
    stack[child + _THEIRS] = stack[at + _MINE] | bit
    stack[child + _FREE] = stack[at + _FREE] ^ bit
    stack[child + _LEFT] = stack[at + _LEFT] - 1
    stack[child + _GOAL] = 1 - stack[at + _GOAL]
    return True


@micropython.viper
def _rank_cells(stack: ptr64) -> None:
    """The middle first, and the higher cell."""
    for col in range(7):
        for row in range(6):
            rank = _FIRST_RANK + 5 * row - 4 * abs(2 * col + 1 - stack[_COLS])
            stack[_RANKS + 7 * col + row] = stack[_RANKS + _CELLS + 7 * col + row] = rank


@micropython.viper
def load(stack: ptr64, moves: ptr8, count: int, cols: int, rows: int) -> None:
    """Set up the position after the moves, and narrow LOW and HIGH by what is plain to see."""
    mine = theirs = 0
    free = _BOTTOM * (64 - (64 >> rows)) & ((1 << 7 * cols) - 1)
    for index in range(count):
        bit = _playable(free) & 63 << 7 * moves[index]
        mine, theirs, free = theirs, mine | bit, free ^ bit
    left = cols * rows - count
    stack[_ROOT + _MINE], stack[_ROOT + _THEIRS] = mine, theirs
    stack[_ROOT + _FREE], stack[_ROOT + _LEFT] = free, left
    stack[_COLS], stack[_PAUSED_AT], stack[_NODES] = cols, _ROOT, 0
    low, high = -(left // 2), max((left - 1) // 2, 0)
    if _has_four(theirs):
        low = high = -1 - (left // 2)
    elif _threats(mine) & _playable(free):
        low = high = (left + 1) // 2
    stack[LOW] = min(max(low, stack[LOW]), stack[HIGH])
    stack[HIGH] = max(min(high, stack[HIGH]), stack[LOW])


@micropython.viper
def _hand_up(stack: ptr64, table: ptr64, at: int, answer: int) -> int:
    """What the answer of the next frame means for this one."""
    if answer == _YES:
        return _OPEN
    ranks = _RANKS + (stack[at + _LEFT] & 1) * _CELLS
    stack[ranks + (stack[at + _LATEST] & 63)] += 1  # it may be the best move elsewhere too
    stack[ranks + (stack[at + _FIRST] & 63)] -= 1
    return _keep(stack, table, at, _YES)


@micropython.viper
def advance(stack: ptr64, table: ptr64, opening: ptr8, index: ptr8, quota: int) -> int:
    """Search until LOW and HIGH meet, or for `quota` nodes. Returns those taken, or DAMAGED."""
    at, nodes = stack[_PAUSED_AT], 0
    while nodes < quota and stack[LOW] < stack[HIGH]:
        if (stack[_NODES] + nodes) % _DRIFT_NODES == 0:
            _rank_cells(stack)
        nodes += 1
        goal = stack[LOW] + 1 if stack[LOW] >= 0 else min(stack[HIGH], 1)  # the slowest end first
        stack[_ROOT + _GOAL] = goal
        answer = _visit(stack, table, opening, index, at)
        if answer == DAMAGED:
            return DAMAGED
        while True:  # until some position has another move to try, or the root has its answer
            if answer == _OPEN and _try_next(stack, at):
                at += _FRAME
                break
            if answer == _OPEN:
                answer = _keep(stack, table, at, _NO)
            if at == _ROOT:
                if answer == _YES:
                    stack[LOW] = goal
                else:
                    stack[HIGH] = goal - 1
                break
            at -= _FRAME
            answer = _hand_up(stack, table, at, answer)
    stack[_PAUSED_AT] = at
    stack[_NODES] += nodes
    return nodes
