"""An 8x8 picture in inks and levels. It knows nothing of wiring, palette or brightness."""

# Viper has casts of its own, which take any buffer, and rejects `-> None`.
# ruff: noqa: ANN201, ANN202, F821
# pyright: reportArgumentType=false

from array import array

import micropython
from micropython import const

SIZE = const(8)

# A player's number is also the ink of their discs.
OFF = const(0)
YELLOW = const(1)
RED = const(2)
BLUE = const(3)
WHITE = const(4)
GREEN = const(5)

FULL = const(255)
DIM = const(37)  # (37 + 1) / 256 is 15%


class Canvas:
    """`cells` runs row by row from the top left; each is ink << 8 | level."""

    def __init__(self) -> None:
        self.cells = array("H", bytes(2 * SIZE * SIZE))
        self.has_grid = False  # a frame of 7x6 or 7x7 LEDs then shows just the grid's part

    def clear(self) -> None:
        self.has_grid = False
        _fill(self.cells, 0, 0, SIZE, SIZE, 0)

    def copy(self, other: "Canvas") -> None:
        self.has_grid = other.has_grid
        copy_words(other.cells, self.cells, SIZE * SIZE // 2)

    def dot(self, x: int, y: int, ink: int, level: int = FULL) -> None:
        if 0 <= x < SIZE and 0 <= y < SIZE:
            self.cells[y * SIZE + x] = ink << 8 | level

    def dot_behind(self, x: int, y: int, ink: int) -> None:
        """Unless a disc is there."""
        if not YELLOW <= self.cells[y * SIZE + x] >> 8 <= RED:
            self.dot(x, y, ink)

    def rect(self, x: int, y: int, width: int, height: int, ink: int, level: int = FULL) -> None:
        """Whatever lies off the panel is left out."""
        _fill(self.cells, x, y, x + width, y + height, ink << 8 | level)

    def blit(self, inks: bytes | bytearray, x: int, y: int, width: int, level: int = FULL) -> None:
        """Draw rows of inks, `width` to a row. OFF leaves what is there."""
        # Viper checks no bounds.
        if x < 0 or y < 0 or x + width > SIZE or len(inks) > (SIZE - y) * width:
            raise ValueError("the picture does not fit the panel")
        _blit(self.cells, y * SIZE + x, inks, len(inks), width, level)

    def swap_players(self) -> None:
        _swap_players(self.cells)


@micropython.viper
def _fill(target: object, left: int, top: int, right: int, end: int, value: int):
    cells = ptr16(target)
    left = left if left > 0 else 0
    right = right if right < SIZE else SIZE
    for y in range(top if top > 0 else 0, end if end < SIZE else SIZE):
        for at in range(y * SIZE + left, y * SIZE + right):
            cells[at] = value


@micropython.viper
def _blit(target: object, at: int, source: object, count: int, width: int, level: int):
    cells = ptr16(target)
    inks = ptr8(source)
    x = 0
    for index in range(count):
        if inks[index]:
            cells[at + x] = inks[index] << 8 | level
        x += 1
        if x == width:
            x = 0
            at += SIZE


@micropython.viper
def _swap_players(target: object):
    cells = ptr16(target)
    for at in range(SIZE * SIZE):
        ink = cells[at] >> 8
        if ink == YELLOW or ink == RED:
            cells[at] = cells[at] ^ (YELLOW ^ RED) << 8


@micropython.viper
def copy_words(source: object, target: object, count: int):
    """Copy between two buffers without the slice that Python would allocate."""
    old = ptr32(target)
    new = ptr32(source)
    for at in range(count):
        old[at] = new[at]
