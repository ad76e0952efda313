"""One of the people who share a set: their strength, streak, cups and puzzles.

A record is (strength, run). The strength, from 0 to 100, is how strongly `auto` plays against them.
The run grows with wins in a row and falls with losses, and sets the size of the next step.
docs/search.md says why.
"""

from binascii import hexlify, unhexlify

from firmware.game.names import folded
from firmware.game.record import CREATURES, LEVELS

NEWCOMER = (25, 0)
MAX_RUN = 6
PUZZLES = 320

_STEPS = (3, 3, 4, 6, 9, 12, 15)  # for each length of run
_LEVEL_STRENGTHS = (30, 55, 70, 85, 100)
_GRADES = (0, 30, 90, 160, 230, 280)  # the first puzzle that takes one disc, two discs, and so on
_PUZZLE_RUN = 3  # so many that go well, or badly, lead to another grade


class Player:
    stumbled_in = -1  # the last puzzle with a wrong move or a hint; this is not stored
    _folded = "", ""  # a name, and that name folded, which can take 10 ms

    def __init__(self, fields: list) -> None:
        """Takes what `fields` gave. Raises ValueError or TypeError for anything else."""
        creature, name, strength, run, games, streak, cups, solved, place, puzzle_run = fields
        if creature not in CREATURES or not (name is None or type(name) is str):
            raise ValueError("not a player")
        counts = strength, run + MAX_RUN, games, streak, cups, place, puzzle_run + _PUZZLE_RUN
        if any(type(count) is not int or count < 0 for count in counts):
            raise ValueError("not a player")
        self.creature: str = creature
        self.name: str | None = name
        self.record = min(strength, 100), min(run, MAX_RUN)
        self.games = games  # that they have finished
        self.streak = streak  # wins in a row against the computer
        self.cups = cups  # a bit for each level that they have beaten
        self.solved = bytearray(unhexlify(solved))
        self.place = place  # where the search for their next puzzle begins
        self._puzzle_run = puzzle_run
        if len(self.solved) < PUZZLES // 8:
            raise ValueError("not a player")

    def fields(self) -> list:
        results = list(self.record) + [self.games, self.streak, self.cups]
        puzzles = [hexlify(bytes(self.solved)).decode(), self.place, self._puzzle_run]
        return [self.creature, self.name] + results + puzzles

    @property
    def title(self) -> str:
        return self.name or self.creature[:1].upper() + self.creature[1:]

    def folded_name(self) -> str | None:
        if self.name and self.name != self._folded[0]:
            self._folded = self.name, folded(self.name)
        return self.name and self._folded[1]

    def is_blank(self) -> bool:
        """Whether nothing would be lost with them."""
        has_played = self.games or self.streak or self.cups or self.record != NEWCOMER
        return not (has_played or self.name or self.place or any(self.solved))

    def levels_beaten(self) -> list[str]:
        return [level for at, level in enumerate(LEVELS) if self.cups >> at & 1]

    def has_solved(self, puzzle: int) -> bool:
        return bool(self.solved[puzzle >> 3] >> puzzle % 8 & 1)

    def solved_count(self) -> int:
        return bin(int.from_bytes(self.solved, "big")).count("1")

    def next_puzzle(self) -> int:
        """The first from their place that is unsolved, going round; or else the one there."""
        for step in range(PUZZLES):
            if not self.has_solved((self.place + step) % PUZZLES):
                return (self.place + step) % PUZZLES
        return self.place % PUZZLES

    def note_solved(self, puzzle: int) -> None:
        if self.has_solved(puzzle):
            self.place = puzzle + 1 if self.place % PUZZLES == puzzle else self.place
            return
        self.solved[puzzle >> 3] |= 1 << puzzle % 8
        self._adapt(puzzle, -1 if self.stumbled_in == puzzle else 1)

    def note_skipped(self, puzzle: int) -> None:
        self.place = puzzle + 1
        self._adapt(puzzle, -1)

    def _adapt(self, puzzle: int, step: int) -> None:
        self._puzzle_run = self._puzzle_run + step if self._puzzle_run * step > 0 else step
        if abs(self._puzzle_run) < _PUZZLE_RUN:
            return
        self._puzzle_run = 0
        grade = sum(first <= puzzle for first in _GRADES) - 1 + step
        if 0 <= grade < len(_GRADES) and (_GRADES[grade] - self.place) * step > 0:
            self.place = _GRADES[grade]


def newcomer(creature: str) -> Player:
    return Player([creature, None] + list(NEWCOMER) + [0, 0, 0, "00" * (PUZZLES // 8), 0, 0])


def after_game(record: tuple[int, int], result: int, helped: bool) -> tuple[int, int]:
    """`result` is 1, 0 or -1 for the player, and `helped` says that they had a hint or an undo."""
    if result == 0 or (result > 0 and helped):
        return record
    strength, run = record
    run = max(-MAX_RUN, min(run + result, MAX_RUN)) if run * result >= 0 else 0
    return max(0, min(strength + result * _STEPS[abs(run)], 100)), run


def nearest_level(strength: int) -> str:
    gaps = [abs(strength - other) for other in _LEVEL_STRENGTHS]
    return LEVELS[1 + gaps.index(min(gaps))]  # the first is `auto`
