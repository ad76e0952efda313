"""What lasts from game to game: each player's strength, the knob's match, and the puzzles.

A player's record is (strength, run). The strength, from 0 to 100, is how strongly `auto` plays
against them. The run grows with wins in a row and falls with losses, and sets the size of the next
step. docs/search.md says why.
"""

from binascii import crc32, hexlify, unhexlify

from firmware.game.record import AUTO, BOT, DRAW, KNOB, LEVELS, WON, Game

NEWCOMER = (25, 0)
# Besides the knob's. With these the file stays small enough to need no erase.
MAX_PLAYERS = 24
PUZZLES = 320

_KNOB_KEY = b"knob"
_RECORD_BYTES = 6  # a key, the strength, and the run + _MAX_RUN
_MAX_RUN = 6
_STEPS = (3, 3, 4, 6, 9, 12, 15)  # for each length of run
_LEVEL_STRENGTHS = (30, 55, 70, 85, 100)


class Progress:
    def __init__(self, fields: list | None = None) -> None:
        """Takes what `fields` gave. Raises ValueError or TypeError for anything else."""
        fields = fields or [0, 0, 0, 0, 0, "00" * (PUZZLES // 8), ""]
        counted, first_win, streak, beaten, other_starts, solved, records = fields[:7]
        two_players, has_paused, skipped, match = fields[7:11] or (0, 0, 0, None)
        self.counted = counted  # the number of the last game that is counted here
        self.first_win = first_win  # of the last that beat a level for the first time
        self.streak = streak  # wins in a row against the computer
        self.other_starts = other_starts  # 1 if it is red's or the computer's turn to start
        self.solved = bytearray(unhexlify(solved))
        self._beaten = beaten  # a bit for each level
        self._records = records = unhexlify(records)  # whoever played last comes first
        self.two_players = two_players  # 1 if the knob's last game had no computer in it
        self.has_paused = has_paused  # 1 once someone has found the long press in play
        self.skipped = skipped  # the last puzzle that was skipped, counted from 1
        # The level, columns, rows, the computer's colour, and yellow's and red's wins.
        self.match: list | None = match
        numbers = fields[:5] + fields[7:10]
        if match is not None:
            _, cols, rows, _, yellow, red = match
            numbers += [cols, rows, yellow, red]
        if any(type(number) is not int or number < 0 for number in numbers):
            raise ValueError("not progress")
        if len(self.solved) < PUZZLES // 8 or len(records) % _RECORD_BYTES:
            raise ValueError("not progress")

    def fields(self) -> list:
        numbers = [self.counted, self.first_win, self.streak, self._beaten, self.other_starts]
        texts = [hexlify(bytes(self.solved)).decode(), hexlify(self._records).decode()]
        return numbers + texts + [self.two_players, self.has_paused, self.skipped, self.match]

    def record(self, name: str | None) -> tuple[int, int]:
        """The strength and run of a named player, or of the knob's."""
        key = _key(name)
        for record in self._split():
            if record[:4] == key:
                return min(record[4], 100), min(record[5] - _MAX_RUN, _MAX_RUN)
        return NEWCOMER

    def has_solved(self, puzzle: int) -> bool:
        return bool(self.solved[puzzle >> 3] >> puzzle % 8 & 1)

    def mark_solved(self, puzzle: int) -> None:
        self.solved[puzzle >> 3] |= 1 << puzzle % 8

    def solved_count(self) -> int:
        return sum(bin(byte).count("1") for byte in self.solved)

    def next_puzzle(self, after: int | None = None) -> int:
        """The next that is unsolved, going round; or else simply the next.

        Without `after`, it is the next after the last that was skipped.
        """
        if after is None:
            after = self.skipped - 1
        for step in range(1, PUZZLES + 1):
            if not self.has_solved((after + step) % PUZZLES):
                return (after + step) % PUZZLES
        return (after + 1) % PUZZLES

    def count(self, game: Game) -> None:
        """Take account of an ended game, once. If the heap runs out, nothing has changed."""
        if game.number <= self.counted:
            return
        match, records = self._match_after(game), self._records_after(game)
        if game.id == KNOB:
            if _is_rated(game):
                self._count_in_streak(game)
            first_was_usual = game.computer == 2 if game.computer else game.colour == "yellow"
            self.other_starts = 1 if first_was_usual else 0
            self.two_players = 0 if game.computer else 1
        self.match, self._records, self.counted = match, records, game.number

    def _count_in_streak(self, game: Game) -> None:
        if game.winner == game.computer:
            self.streak = 0
        elif not (game.hints or game.undos):
            level = game.playing_level
            name = level if isinstance(level, str) else nearest_level(level)
            bit = 1 << LEVELS.index(name)
            self.streak += 1
            if not self._beaten & bit:
                self._beaten |= bit
                self.first_win = game.number

    def _match_after(self, game: Game) -> list | None:
        """A game of another level or size begins a new match."""
        if game.id != KNOB or game.status not in (WON, DRAW):
            return self.match
        kind, wins = [game.level, game.cols, game.rows], [0, 0]
        computer = game.colour_of(game.computer) if game.computer else None
        if self.match and self.match[:3] == kind:
            wins = self.match[4:]
            if self.match[3] != computer:  # the two have changed colours, and keep their wins
                wins.reverse()
        if game.winner:
            wins[0 if game.colour_of(game.winner) == "yellow" else 1] += 1
        return kind + [computer] + wins

    def _records_after(self, game: Game) -> bytes:
        if game.level != AUTO or not _is_rated(game):
            return self._records
        name = None if game.id == KNOB else game.rated_name or game.names[2 - game.computer]
        result = -1 if game.winner == game.computer else 1
        strength, run = after_game(self.record(name), result, bool(game.hints or game.undos))
        key = _key(name)
        records = [key + bytes((strength, run + _MAX_RUN))]
        records += [other for other in self._split() if other[:4] != key]
        named = [other for other in records if other[:4] != _KNOB_KEY]
        if len(named) > MAX_PLAYERS:
            records.remove(named[-1])
        return b"".join(records)

    def _split(self) -> list[bytes]:
        records = self._records
        return [records[at : at + _RECORD_BYTES] for at in range(0, len(records), _RECORD_BYTES)]


def after_game(record: tuple[int, int], result: int, helped: bool) -> tuple[int, int]:
    """`result` is 1, 0 or -1 for the player, and `helped` says that they had a hint or an undo."""
    if result == 0 or (result > 0 and helped):
        return record
    strength, run = record
    run = max(-_MAX_RUN, min(run + result, _MAX_RUN)) if run * result >= 0 else 0
    return max(0, min(strength + result * _STEPS[abs(run)], 100)), run


def nearest_level(strength: int) -> str:
    gaps = [abs(strength - other) for other in _LEVEL_STRENGTHS]
    return LEVELS[1 + gaps.index(min(gaps))]  # the first is `auto`


def _is_rated(game: Game) -> bool:
    """Whether one side won it against a built-in level, from the empty board."""
    return bool(game.computer and game.winner) and not game.given and game.level != BOT


def _key(name: str | None) -> bytes:
    """Names that differ only in the case of A to Z, or in spaces around them, are one player."""
    return _KNOB_KEY if name is None else crc32(name.encode().strip().lower()).to_bytes(4, "big")
