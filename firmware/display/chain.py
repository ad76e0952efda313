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

_COLUMNS = const(8)  # viper folds only a module's own constants
_ROW_BYTES = const(24)


class Chain:
    """To the panel it is a strip of 64 LEDs in the picture's order: `buf`, and `write`."""

    signal: object = None  # what `strip` was made for, so that the next chain may take it over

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
        is_overlaid: bool,
    ) -> None:
        """For each spot, `leds` has its LED's number, and `grid` and `icon` where its colour is in
        `shown`: the first while `panel.has_grid`. At most `copies` LEDs show one pixel.
        `is_overlaid` says that some spots show the row OVERLAID."""
        self.buf = bytearray(SIZE * _ROW_BYTES)
        self.shown = bytearray(DARK + 4)
        self.sources = grid  # of the frame last sent
        self.count, self.copies = count, copies
        self.strip, self._leds, self._grid, self._icon = strip, leds, grid, icon
        self._panel, self._is_overlaid = panel, is_overlaid
        self._size, self._skip = len(order), int(order[0] == "w")  # the white LED stays off

    def write(self) -> None:
        copy_words(self.buf, self.shown, SIZE * _ROW_BYTES // 4)
        if self._is_overlaid:
            _overlay(self.shown)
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


@micropython.viper
def _overlay(picture: object):
    """With no row above the grid, the aimed disc shows faintly in its column's top cell.

    Where that cell is taken, it turns white.
    """
    shown = ptr8(picture)
    for column in range(_COLUMNS):
        aim = column * 3
        top = aim + 2 * _ROW_BYTES
        peak = 0
        taken = 0
        for channel in range(3):
            taken |= shown[top + channel]
            if shown[aim + channel] > peak:
                peak = shown[aim + channel]
        for channel in range(3):
            value = shown[top + channel]
            if peak:
                value = (peak + 1) >> 1 if taken else (shown[aim + channel] + 3) >> 2
            shown[OVERLAID * _ROW_BYTES + aim + channel] = value
