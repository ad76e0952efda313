"""The other games. docs/makers.md shows how to add one."""

from binascii import crc32

from firmware.game.rules import Grid

RULES: dict[str, type[Grid]] = {Grid.NAME: Grid}
NAMES = [Grid.NAME]  # in the menu's order


def variant(rules: type[Grid]) -> type[Grid]:
    """As a decorator, it offers the rules at the knob, in the settings and in the API."""
    RULES[rules.NAME] = rules
    NAMES.append(rules.NAME)
    return rules


@variant
class Three(Grid):
    NAME = "three"
    TITLE = "three in a row"
    LINE = 3
    EXAMPLE = b"\x02\x02\x03\x03\x04"


@variant
class Five(Grid):
    NAME = "five"
    TITLE = "five in a row"
    LINE = 5
    EXAMPLE = b"\x01\x01\x02\x02\x03\x03\x04\x04\x05"


@variant
class PopOut(Grid):
    """A player may take a disc of their own from the bottom row. That move is 255 - its column.

    `memo` has a checksum of each earlier position.
    """

    NAME = "pop_out"
    TITLE = "pop out"
    EXAMPLE = b"\x03\x03\x03\x03\x03\x02\xfc"

    def legal(self) -> list[int]:
        cells, turn, bottom = self.cells, self.turn, len(self.cells) - self.cols
        pops = [255 - col for col in range(self.cols) if cells[bottom + col] == turn]
        return Grid.legal(self) + pops

    def make(self, move: int, player: int) -> tuple[int, ...]:
        self.memo = self.memo + self._checksum(player)
        cells, cols = self.cells, self.cols
        if move < cols:
            return Grid.make(self, move, player)
        column = range(len(cells) - cols + 255 - move, -1, -cols)  # from the bottom up
        fallen = tuple([cell for cell in column if cells[cell]])
        for cell in fallen:
            cells[cell] = cells[cell - cols] if cell >= cols else 0
        return fallen

    def is_drawn(self) -> bool:
        if all(self.cells) and not self.legal():
            return True
        return self.memo.count(self._checksum(self.turn)) >= 2 and self._times_before() >= 2

    def refusal(self, move: int) -> str | None:
        why = Grid.refusal(self, move)
        if why and not self.over and 0 <= 255 - move < self.cols:
            return "the bottom of that column has no disc of the mover's"
        return why

    @staticmethod
    def word(move: int) -> str:
        return Grid.word(move) if move < 128 else f"p{256 - move}"

    @staticmethod
    def phrase(move: int) -> str:
        return Grid.phrase(move) if move < 128 else f"a pop of column {256 - move}"

    def _checksum(self, turn: int) -> bytes:
        return crc32(self.cells, turn).to_bytes(4, "big")

    def _times_before(self) -> int:
        """How often this position has been there with the same side to move. This is slow."""
        earlier, times = PopOut(self.cols, self.rows), 0
        for count, move in enumerate(self.moves):
            player = 1 + count % 2
            if player == self.turn and earlier.cells == self.cells:
                times += 1
            earlier.make(move, player)
        return times
