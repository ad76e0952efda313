"""The last 200 games and the lifetime totals.

Six games share a file, which then fills one block of the flash as a rule. The totals name the last
game that they count, so none is counted twice; they alternate between two files, and either one
plus the history gives the other.
"""

import json
from binascii import crc32

from micropython import const

from firmware.game.index import Index, tag_of
from firmware.game.record import HISTORY_LENGTH, Game, count_result
from firmware.game.rules import Grid
from firmware.storage import game_file
from firmware.storage.files import VERSION, Files, version_of
from firmware.system.json_out import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_FOLDER = "/saved/history"
_GAMES_A_FILE = const(6)
_FIRST_LINE_BYTES = const(10)
_HEAD_BYTES = const(26)
_MAX_BODY_BYTES = const(1500)
_MOVES_FIELD = const(5)  # of a game's list; here a classic game has one digit a move, not two
_RULES_FIELD = const(16)


class History:
    def __init__(self, files: Files) -> None:
        self._files = files
        self.index = Index(HISTORY_LENGTH)
        self.totals: dict[str, dict[str, int]] = {}
        self.last_number = 0  # that was given out
        self.displaced: list[Game] = []  # found under a number that a later game took too
        self._counted = 0  # the last game that the totals count
        self._written = 0  # the last game that is in a file
        self._oldest_file = 0

    def open(self) -> "Iterator[None]":
        """Find out what the flash holds, in short steps."""
        self.index.count, self.displaced, self._written = 0, [], 0
        self.totals, self._counted = {}, 0
        file_numbers, repeated = [], set()
        for name in self._files.names(_FOLDER):
            yield
            if len(name) == 7 and name.isdigit():
                file_numbers.append(int(name, 10))
        for file_number in file_numbers:
            yield from self._index_file(file_number, repeated)
        for copy in (0, 1):
            yield
            self.read_totals(f"/saved/totals.{copy}")
        self.last_number = max(self._written, self._counted)
        self._oldest_file = file_numbers[0] if file_numbers else self._counted // _GAMES_A_FILE
        for number in self.index.keys[: self.index.count]:
            if number > self._counted:
                yield
                if game := self.read(number):
                    self.count(game)
        for number in sorted(repeated):
            for game in self._games(number)[:-1]:
                yield from self._note_displaced(game)

    def read(self, number: int) -> Game | None:
        games = self._games(number)
        return games[-1] if games else None

    def admit(self, game: Game) -> None:
        """Give an ended game from the flash its place, unless it already has one."""
        if game.number <= max(self._written, self.index.last):
            if _are_alike(self.read(game.number), game):
                return
            game.number = self.last_number + 1
        self.enter(game.number, tag_of(game.id))

    def enter(self, number: int, tag: int) -> None:
        """This allocates nothing."""
        self.index.put(number, tag)
        self.last_number = max(self.last_number, number)

    def write(self, game: Game) -> None:
        """Once only. Games must come in the order of their numbers. Raises OSError."""
        if game.number <= self._written:
            return
        fields = game_file.encode(game)
        if game.is_classic:
            fields[_MOVES_FIELD] = _one_digit_each(game.moves)
        body = to_json(fields).encode()
        head = f"\n{game.number:08x}{tag_of(game.id):04x}{len(body):04x}{crc32(body):08x} "
        line = head.encode() + body
        with self._files.open_to_change(_path_of(game.number // _GAMES_A_FILE)) as file:
            if not file.seek(0, 2):
                line = f"connect4 {VERSION}".encode() + line
            file.write(line)
        self._written = game.number

    def count(self, game: Game) -> None:
        """Once only."""
        if game.number > self._counted:
            count_result(self.totals, game)
            self._counted = game.number

    def read_totals(self, path: str) -> None:
        """They count if they are later than the present ones."""
        stored = self._files.read(path, _decode_totals)
        if stored and stored[0] > self._counted:
            self._counted, self.totals = stored
            self.last_number = max(self.last_number, self._counted)

    def write_totals(self) -> None:
        self._files.write(f"/saved/totals.{self._counted % 2}", [self._counted, self.totals])

    def has_older_file(self) -> bool:
        """Besides the newest."""
        return self._oldest_file < self._written // _GAMES_A_FILE

    def has_stale_file(self) -> bool:
        """One whose games have all left the history."""
        is_listed = self.index.count and self.index.keys[0] // _GAMES_A_FILE <= self._oldest_file
        return self.has_older_file() and not is_listed

    def remove_oldest(self) -> None:
        index = self.index
        self._files.remove(_path_of(self._oldest_file))
        self._oldest_file += 1
        while index.count and index.keys[0] // _GAMES_A_FILE < self._oldest_file:
            index.remove(index.keys[0])

    def _index_file(self, file_number: int, repeated: set[int]) -> "Iterator[None]":
        yield
        path = _path_of(file_number)
        try:
            with open(path, "rb") as file:
                if version_of(file.read(16)) > VERSION:
                    raise OSError("it is from a newer firmware")
                yield
                for number, tag, _, _ in _heads(file):
                    if number // _GAMES_A_FILE != file_number:
                        continue
                    if number <= self._written and self.index.row(number) >= 0:
                        repeated.add(number)
                    self.index.put(number, tag)
                    self._written = max(self._written, number)
        except OSError as error:
            self._files.leave(path, f"cannot be read ({error})")
            self._written = (file_number + 1) * _GAMES_A_FILE - 1  # later games go into the next

    def _note_displaced(self, game: Game) -> "Iterator[None]":
        """Unless an earlier start has given it a new number."""
        for number in list(self.index.tagged(tag_of(game.id))):
            yield
            if number >= game.number and _are_alike(self.read(number), game):
                return
        self.displaced.append(game)

    def _games(self, number: int) -> list[Game]:
        """Those with that number: one, unless two programs once shared a simulator's flash."""
        if self.index.row(number) < 0:
            return []
        path = _path_of(number // _GAMES_A_FILE)
        try:
            return _read(path, number)
        except (OSError, ValueError, TypeError, LookupError) as error:
            self.index.remove(number)
            self._files.log.warning(f"game {number} in {path} is damaged ({error}): left out")
            return []


def _path_of(file_number: int) -> str:
    return f"{_FOLDER}/{file_number:07d}"


def _heads(file: "Any") -> "Iterator[tuple[int, int, int, bytes]]":
    """Each line's number, tag, length and checksum. The file is then at the line's JSON."""
    at = _FIRST_LINE_BYTES
    while True:
        file.seek(at)
        head = file.read(_HEAD_BYTES)
        if len(head) < _HEAD_BYTES:
            return
        try:
            number, tag, size = int(head[1:9], 16), int(head[9:13], 16), int(head[13:17], 16)
            if head[:1] != b"\n" or min(number, tag, size) < 0 or size > _MAX_BODY_BYTES:
                raise ValueError
        except ValueError:  # damaged: go on at the next line
            found = head.find(b"\n", 1)
            at += found if found > 0 else _HEAD_BYTES
            continue
        yield number, tag, size, head[17:25]
        at += _HEAD_BYTES + size


def _read(path: str, number: int) -> list[Game]:
    """Raises OSError, ValueError, TypeError or LookupError if no such game is there whole."""
    games, why = [], "it is missing"
    with open(path, "rb") as file:
        for found, _, size, checksum in _heads(file):
            if found == number:
                body = file.read(size)
                if f"{crc32(body):08x}".encode() == checksum:
                    games.append(_decode(body, number))
                else:
                    why = "wrong checksum"
    if not games:
        raise ValueError(why)
    return games


def _decode(body: bytes, number: int) -> Game:
    fields = json.loads(body)
    if len(fields) <= _RULES_FIELD or fields[_RULES_FIELD] == Grid.NAME:
        fields[_MOVES_FIELD] = _two_digits_each(fields[_MOVES_FIELD])
    game = game_file.decode(fields)
    if game.number != number:
        raise ValueError("not that game")
    return game


def _one_digit_each(moves: bytes) -> str:
    return ("%x" * len(moves)) % tuple(moves)


def _two_digits_each(digits: object) -> str:
    if not isinstance(digits, str):
        raise ValueError("not a game")
    return "0" + "0".join(digits) if digits else ""


def _are_alike(kept: Game | None, game: Game) -> bool:
    """Whatever their numbers."""
    if not kept:
        return False
    kept.number = game.number
    return game_file.encode(kept) == game_file.encode(game)


def _decode_totals(fields: list) -> tuple[int, dict[str, dict[str, int]]]:
    counted, totals = fields
    if type(counted) is not int or not 0 <= counted < 1 << 29 or type(totals) is not dict:
        raise ValueError("not totals")
    for results in totals.values():
        if type(results) is not dict or any(type(n) is not int for n in results.values()):
            raise ValueError("not totals")
    return counted, totals
