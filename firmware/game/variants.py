"""The other games. docs/makers.md shows how to add one."""

# Viper has casts of its own, which take any buffer.
# ruff: noqa: F821
# pyright: reportArgumentType=false

import micropython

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
    """A player may take their own disc from the bottom row. That move is 255 - its column."""

    NAME = "pop_out"
    TITLE = "pop out"
    SEARCHED = 220
    TIP = "turn past the edge to pop"
    EXAMPLE = b"\x03\x03\x03\x03\x03\x02\xfc"

    def legal(self) -> list[int]:
        cells, turn, bottom = self.cells, self.turn, len(self.cells) - self.cols
        pops = [255 - col for col in range(self.cols) if cells[bottom + col] == turn]
        return Grid.legal(self) + pops

    def make(self, move: int, player: int) -> tuple[int, ...]:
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
        return _times_before(self.cells, bytearray(self.cells), self.moves, self.cols) >= 2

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


@micropython.viper
def _times_before(position: object, copy: object, played: object, cols: int) -> int:
    """How often a position of pop out was there with the same side to move. Spoils the copy."""
    now = ptr8(position)
    then = ptr8(copy)
    moves = ptr8(played)
    size = int(len(position))
    count = int(len(played))
    times = 0
    for undone in range(1, count + 1):
        move = moves[count - undone]
        if move < cols:
            cell = move
            while cell + cols < size and not then[cell]:
                cell += cols
            then[cell] = 0
        else:
            cell = (255 - move) % cols
            while cell + cols < size:
                then[cell] = then[cell + cols]
                cell += cols
            then[cell] = 1 + ((count - undone) & 1)
        if undone & 1 == 0:
            cell = size - 1
            while cell >= 0 and then[cell] == now[cell]:
                cell -= 1
            if cell < 0:
                times += 1
    return times
