"""The last 200 games and the lifetime totals.

A file's name holds the game's number and a hash of its id, so listing the folder gives the whole
index. The totals name the last game that they count, so none is counted twice; they alternate
between two files, and either one plus the history gives the other.
"""

from binascii import crc32

from firmware.game.record import HISTORY_LENGTH, Game, count_result
from firmware.storage import game_file
from firmware.storage.files import Files

_FOLDER = "/history"


def _tag(id: str) -> int:
    return crc32(id.encode()) & 0xFFFF


def _name(number: int, tag: int) -> str:
    return "{:08d}-{:04x}".format(number, tag)


def _decode_totals(fields: list) -> tuple[int, dict[str, dict[str, int]]]:
    through, totals = fields
    if type(through) is not int or type(totals) is not dict:
        raise ValueError("not totals")
    for results in totals.values():
        if type(results) is not dict or any(type(n) is not int for n in results.values()):
            raise ValueError("not totals")
    return through, totals


class History:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._numbers: list[int] = []
        self._tags: list[int] = []
        for name in files.names(_FOLDER):
            try:
                number, tag = int(name[:8], 10), int(name[9:], 16)
            except ValueError:
                continue  # not one of ours
            self._numbers.append(number)
            self._tags.append(tag)
        self._through = 0
        self.totals: dict[str, dict[str, int]] = {}
        for copy in (0, 1):
            stored = files.read(f"/totals.{copy}", _decode_totals)
            if stored and stored[0] > self._through:
                self._through, self.totals = stored
        self.last_number = max(self._numbers + [self._through])
        for number in [number for number in self._numbers if number > self._through]:
            game = self.read(number)
            if game:
                self._count(game)

    def numbers(self, id: str | None = None) -> list[int]:
        if id is None:
            return self._numbers[:]
        tag = _tag(id)
        if tag not in self._tags:
            return []
        return [number for number, other in zip(self._numbers, self._tags) if other == tag]

    def read(self, number: int) -> Game | None:
        if number not in self._numbers:
            return None
        index = self._numbers.index(number)
        game = self._files.read(self._path(index), game_file.decode)
        if game is None:
            self._forget(index)
        return game

    def add(self, game: Game) -> None:
        """Safe to repeat after a power cut. Games must come in the order of their numbers."""
        tag = _tag(game.id)
        self._files.write(f"{_FOLDER}/{_name(game.number, tag)}", game_file.encode(game))
        if game.number not in self._numbers:
            self._numbers.append(game.number)
            self._tags.append(tag)
        self._count(game)
        self._files.write(f"/totals.{game.number % 2}", [self._through, self.totals])
        while len(self._numbers) > HISTORY_LENGTH:
            # Reading it first spares a file of a newer format.
            if self.read(self._numbers[0]):
                self._files.remove(self._path(0))
                self._forget(0)

    def _count(self, game: Game) -> None:
        if game.number > self._through:
            self._through = game.number
            count_result(self.totals, game)

    def _path(self, index: int) -> str:
        return f"{_FOLDER}/{_name(self._numbers[index], self._tags[index])}"

    def _forget(self, index: int) -> None:
        del self._numbers[index], self._tags[index]
