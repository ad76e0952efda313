"""The last 200 games and the lifetime totals.

Six games share a file, which then fills one block of the flash at most. The totals name the last
game that they count, so none is counted twice; they alternate between two files, and either one
plus the history gives the other.
"""

from micropython import const

from firmware.game.index import Index
from firmware.game.record import HISTORY_LENGTH, Game, count_result
from firmware.storage.files import Files
from firmware.system import loader

FOLDER = "/saved/history"
GAMES_A_FILE = const(6)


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
            return loader.load("storage.history_file").read(path, number)
        except (OSError, ValueError, TypeError, LookupError) as error:
            why = str(error)
        self.index.remove(number)
        self._files.log.warning(f"game {number} in {path} is damaged ({why}): left out")
        return None

    def write(self, game: Game) -> None:
        """Games must come in the order of their numbers. Raises OSError."""
        path = path_of(game.number // GAMES_A_FILE)
        loader.load("storage.history_file").append(self._files, path, game)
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
