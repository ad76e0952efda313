"""Spreads the 8x8 picture over a chain of LEDs of another shape. `shapes` builds its tables."""

# Viper has casts of its own, which take any buffer, and rejects `-> None`.
# ruff: noqa: ANN202, F821
# pyright: reportArgumentType=false

import micropython
from micropython import const

from firmware.display.canvas import SIZE, copy_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# `shown` has the picture's rows, then the grid's top row with the aimed disc in it, then black.
OVERLAID = const(8)
DARK = const(216)

_ROW_BYTES = const(24)


class Chain:
    """To the panel it is a strip of 64 LEDs in the picture's order: `buf`, and `write`."""

    signal: object = None  # what `strip` was made for, so that the next chain may take it over
    overlay: "Any" = None  # fills the row OVERLAID, where a frame shows that

    def __init__(
        self,
        strip: "Any",
        order: str,
        leds: bytes | bytearray,
        grid: bytes | bytearray,
        icon: bytes | bytearray,
        panel: "Any",
        count: int,
        copies: int,
    ) -> None:
        """For each spot, `leds` has its LED's number, and `grid` and `icon` where its colour is in
        `shown`: the first while `panel.has_grid`. At most `copies` LEDs show one pixel."""
        self.buf = bytearray(SIZE * _ROW_BYTES)
        self.shown = bytearray(DARK + 4)
        self.sources = grid  # of the frame last sent
        self.count, self.copies = count, copies
        self.strip, self._leds, self._grid, self._icon = strip, leds, grid, icon
        self._panel = panel
        self._size, self._skip = len(order), int(order[0] == "w")  # the white LED stays off

    def write(self) -> None:
        copy_words(self.buf, self.shown, SIZE * _ROW_BYTES // 4)
        if self.overlay:
            self.overlay(self.shown)
        self.sources = sources = self._grid if self._panel.has_grid else self._icon
        self.settle()
        _spread(self.shown, sources, self._leds, self.strip.buf, self._size, self._skip)
        self.strip.write()

    def settle(self) -> None:
        """Wait until the last frame has reached the LEDs."""
        if hasattr(self.strip, "settle"):
            self.strip.settle()


@micropython.viper
def _spread(picture: object, origins: object, wiring: object, strip: object, size: int, skip: int):
    out = ptr8(strip)
    shown = ptr8(picture)
    sources = ptr8(origins)
    leds = ptr8(wiring)
    for spot in range(int(len(origins))):
        source = sources[spot]
        if source != DARK:  # a margin, which stays as it began, or a spot with no LED
            at = leds[spot] * size + skip
            out[at] = shown[source]
            out[at + 1] = shown[source + 1]
            out[at + 2] = shown[source + 2]
