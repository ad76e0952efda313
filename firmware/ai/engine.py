"""The computer opponent: give it a job, then call `step` until it is done."""

from array import array

from firmware.ai.dice import Dice
from firmware.ai.negamax import TABLE_WORDS, advance
from firmware.ai.position import examine
import micropython

_LEVELS = {
    "beginner": (0, 0, 0),
    "easy": (2, 12, 0),
    "medium": (4, 5, 0),
    "hard": (6, 3, 5000),
    "perfect": (6, 1, 20000),
}


@micropython.viper
def _pass(stack: object, frame: int):
    examine(uint(ptr32(stack)) + frame * 4)


class Engine:
    def __init__(self, book_path):
        self._table = bytearray(4 * TABLE_WORDS)
        self._stack = array("I", [0] * (4 + 20 * 45))
        self._worth = bytearray(48)
        self._stamp = 0
        self.book_fault = None
        self._job = ()

    def start_move(self, moves, cols, rows, level, seed):
        self._start(moves, cols, rows, seed, *_LEVELS[level])

    def start_hint(self, moves, cols, rows):
        self._start(moves, cols, rows, 0, 6, 1, 20000)

    def start_solve(self, moves, cols, rows, max_nodes, use_book):
        self._start(moves, cols, rows, 0, 1, 1, max_nodes)

    def step(self):
        for _ in self._job:
            return False
        return True

    def _start(self, moves, cols, rows, seed, depth, noise, cap):
        self.nodes = 0
        self.column = -1
        self.outcome = None
        self.source = "search"
        self._job = self._play(bytes(moves), cols, rows, Dice(seed), depth, noise, cap)

    def _play(self, moves, cols, rows, dice, depth, noise, cap):
        s = self._stack
        for i in range(4, 24):
            s[i] = 0
        height = [6 - rows] * cols
        for n, col in enumerate(moves):
            row = height[col]
            height[col] += 1
            s[4 + (len(moves) - n) % 2 * 2 + row % 2] |= 1 << row // 2 * 8 + col
        for col in range(cols):
            for row in range(6):
                self._worth[row % 2 * 24 + row // 2 * 8 + col] = (
                    2 * min(col, cols - 1 - col) + min(row, 5 - row) + dice.below(noise + 1)
                )
                if row >= height[col]:
                    s[8 + row % 2] |= 1 << row // 2 * 8 + col
        for _ in range(2):
            s[14], s[15], s[17], s[36] = cols * rows - len(moves) + 1, 99, 8, 1
            _pass(s, 4)
            s[4:24] = s[24:44]
        order = s[17]
        room = [c for c in range(cols) if height[c] < 6]
        wins, blocks = (
            [c for c in room if s[at + height[c] % 2] >> height[c] // 2 * 8 + c & 1]
            for at in (10, 12)
        )
        if wins:
            self.column, self.outcome = wins[0], 1
            return
        if not depth:
            self.source = "chance"
            self.column = blocks[0] if blocks and dice.below(2) else room[dice.below(len(room))]
            return
        if not order:
            self.column, self.outcome = (blocks or room)[0], -1
            return
        yield from self._ask(order, -127, 127, depth, 1 << 29)
        self.column = (s[23] & 15) - 1
        if abs(s[16] - 128) >= 64:
            self.outcome = 1 if s[16] > 128 else -1
        elif cap:
            for goal in (1, 0):
                if not (yield from self._ask(order, goal - 1, goal, 99, cap)):
                    self.source = "unproven" if cap != 5000 else "search"
                    return
                if s[16] >= goal + 128:
                    self.column, self.outcome = (s[23] & 15) - 1, goal
                    return
            self.outcome = -1

    def _ask(self, order, alpha, beta, depth, cap):
        s = self._stack
        self._stamp = self._stamp % 4095 + 1
        if self._stamp == 1:
            self._table[:] = bytes(len(self._table))
        s[0], s[1], s[15], s[16], s[17], s[21], s[23] = (
            0,
            self._stamp << 10,
            depth,
            alpha + 128,
            order,
            beta + 128,
            0,
        )
        while self.nodes < cap:
            s[2] = 200
            done = advance(s, self._table, self._worth)
            self.nodes += 200 - s[2]
            yield
            if done:
                return True
        return False
