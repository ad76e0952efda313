"""The last 200 games and the lifetime totals.

Six games share a file, which then fills one block of the flash at most. The totals name the last
game that they count, so none is counted twice; they alternate between two files, and either one
plus the history gives the other.
"""

import json
from binascii import crc32, hexlify

from micropython import const

from firmware.game.index import Index, tag_of
from firmware.game.record import HISTORY_LENGTH, Game, count_result
from firmware.storage import game_file
from firmware.storage.files import VERSION, Files
from firmware.system.json_out import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

FOLDER = "/saved/history"
GAMES_A_FILE = const(6)

_FIRST_LINE_BYTES = const(10)
_HEAD_BYTES = const(26)
_MAX_BODY_BYTES = const(1500)
_MOVES_FIELD = const(5)  # of a game's list, which here has one digit a move and not two


def path_of(file_number: int) -> str:
    return "%s/%07d" % (FOLDER, file_number)


class History:
    """`storage/opening.py` fills it at the start."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self.index = Index(HISTORY_LENGTH)
        self.totals: dict[str, dict[str, int]] = {}
        self.counted = 0  # the last game that the totals count
        self.written = 0  # the last game that is in a file
        self.oldest_file = 0

    def read(self, number: int) -> Game | None:
        if self.index.row(number) < 0:
            return None
        path = path_of(number // GAMES_A_FILE)
        try:
            return _read(path, number)
        except (OSError, ValueError, TypeError, LookupError) as error:
            why = str(error)
        self.index.remove(number)
        self._files.log.warning(f"game {number} in {path} is damaged ({why}): left out")
        return None

    def write(self, game: Game) -> None:
        """Games must come in the order of their numbers. Raises OSError."""
        path = path_of(game.number // GAMES_A_FILE)
        _append(self._files, path, game)
        self.written = game.number

    def count(self, game: Game) -> None:
        if game.number > self.counted:
            count_result(self.totals, game)
            self.counted = game.number

    def write_totals(self) -> None:
        self._files.write(f"/saved/totals.{self.counted % 2}", [self.counted, self.totals])

    def remove_oldest(self, early: bool = False) -> bool:
        """Remove a file whose games have all left the history; `early`, any but the newest."""
        index, number = self.index, self.oldest_file
        first_kept = self.written if early or not index.count else min(index.keys[0], self.written)
        if number >= first_kept // GAMES_A_FILE:
            return False
        self._files.remove(path_of(number))
        self.oldest_file += 1
        while index.count and index.keys[0] // GAMES_A_FILE <= number:
            index.remove(index.keys[0])
        return True


def heads(file: "Any") -> "Iterator[tuple[int, int, int, bytes]]":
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


def _read(path: str, number: int) -> Game:
    """Raises OSError, ValueError, TypeError or LookupError if the game is not there whole."""
    why = "it is missing"
    with open(path, "rb") as file:
        for found, _, size, checksum in heads(file):
            if found == number:
                body, why = file.read(size), "wrong checksum"
                if f"{crc32(body):08x}".encode() == checksum:
                    fields = json.loads(body)
                    # A 0 before each digit. `join` would make a list of them, as large as a file.
                    fields[_MOVES_FIELD] = str(fields[_MOVES_FIELD]).replace("", "0")[:-1]
                    game, why = game_file.decode(fields), "not that game"
                    if game.number == number:
                        return game
    raise ValueError(why)


def _append(files: Files, path: str, game: Game) -> None:
    fields = game_file.encode(game)
    fields[_MOVES_FIELD] = hexlify(game.moves, ":").replace(b":0", b"")[1:].decode()
    body = to_json(fields).encode()
    head = f"\n{game.number:08x}{tag_of(game.id):04x}{len(body):04x}{crc32(body):08x} "
    body = head.encode() + body  # first, since the open file takes the largest gap
    with files.open_to_change(path) as file:
        if not file.seek(0, 2):
            file.write(f"connect4 {VERSION}".encode())
        file.write(body)
