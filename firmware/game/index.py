"""Which games there are, in a table whose size does not depend on them."""

from array import array
from binascii import crc32

from firmware.game.record import ACTIVE_ROWS, Game

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def tag_of(id: str) -> int:
    """A hash of an id, which spares reading the games that cannot have it."""
    return crc32(id.encode()) & 0xFFFF


class Index:
    """A row for each game, oldest first: its key (a slot or a number) and its tag.

    No change allocates, so none can fail once a game is on the flash.
    """

    def __init__(self, size: int) -> None:
        self.count = 0
        self.keys = array("I", bytearray(4 * size))
        self.tags = array("H", bytearray(2 * size))
        self._columns = [self.keys, self.tags]

    @property
    def last(self) -> int:
        return self.keys[self.count - 1] if self.count else 0

    def row(self, key: int) -> int:
        """Where a key is, or -1."""
        row = self.count - 1
        while row >= 0 and self.keys[row] > key:
            row -= 1
        return row if row >= 0 and self.keys[row] == key else -1

    def put(self, key: int, tag: int) -> int:
        """The key's row, made if it is new. In a full table, the oldest row goes."""
        row = self.row(key)
        if row < 0:
            if self.count == len(self.keys):
                self.remove(self.keys[0])
            row = self.count
            while row and self.keys[row - 1] > key:
                self._copy(row - 1, row)
                row -= 1
            self.count += 1
        self.keys[row], self.tags[row] = key, tag
        return row

    def remove(self, key: int) -> None:
        row = self.row(key)
        if row >= 0:
            self.count -= 1
            while row < self.count:
                self._copy(row + 1, row)
                row += 1

    def tagged(self, tag: int) -> "Iterator[int]":
        """The keys with that tag, newest first. The last one yielded may be removed."""
        tags = self.tags
        for row in range(self.count - 1, -1, -1):
            if tags[row] == tag:
                yield self.keys[row]

    def _copy(self, source: int, target: int) -> None:
        for column in self._columns:
            column[target] = column[source]


class ActiveIndex(Index):
    """The keys are slots. It also has what is asked of every game, so that none need be read."""

    def __init__(self) -> None:
        super().__init__(ACTIVE_ROWS)
        self.moved_s = array("I", bytearray(4 * ACTIVE_ROWS))  # in running time; `Games` sets it
        self.computers_turn = array("B", bytearray(ACTIVE_ROWS))
        self._columns += [self.moved_s, self.computers_turn]

    def keep(self, game: Game, tag: int) -> None:
        row = self.put(game.slot, tag)
        self.computers_turn[row] = game.computers_turn
