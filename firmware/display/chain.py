"""Spreads the 8x8 picture over a chain of LEDs of another shape.

A *spot* is a place on the panel, counted row by row from the top left.
"""

# Viper has casts of its own, which take any buffer, and rejects `-> None`.
# ruff: noqa: ANN202, F821
# pyright: reportArgumentType=false

import micropython
from machine import Pin
from micropython import const
from neopixel import NeoPixel

from firmware.display.canvas import SIZE, copy_words
from firmware.hardware.chip import LED_LAG_NS
from firmware.hardware.pio_strip import PioStrip
from firmware.settings import led_map

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# `shown` has the picture's rows, then the grid's top row with the aimed disc in it, then black.
OVERLAID = const(8)
DARK = const(216)

_COLUMNS = const(8)  # viper folds only a module's own constants
_ROW_BYTES = const(24)

# Newer WS2812Bs read a 0 that is high for more than 380 ns as a 1.
_TIMINGS = {"800khz": (350, 900, 800, 450), "400khz": (800, 1700, 1600, 900)}
_SHAPE_KEYS = (
    "panel_width",
    "panel_height",
    "led_map",
    "sources",
    "colour_order",
    "panel_chain",
    "first_led",
    "led_lines",
    "snake",
    "led_timing",
)

# neopixel writes with interrupts off. More than this would outlast the UART's queue.
_MAX_NEOPIXEL_BYTES = const(192)

# What a frame that is smaller than the picture shows of it, by the frame's width or height.
# A game loses its border. Other pictures lose their outer rows, and one of the middle columns.
_GRID_COLUMNS = {7: (0, 1, 2, 3, 4, 5, 6)}
_GRID_ROWS = {6: (OVERLAID, 3, 4, 5, 6, 7), 7: (0, 2, 3, 4, 5, 6, 7)}
_ICON_COLUMNS = {7: (0, 1, 2, 3, 5, 6, 7)}
_ICON_ROWS = {6: (1, 2, 3, 4, 5, 6), 7: (1, 2, 3, 4, 5, 6, 7)}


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


def shape(values: "dict[str, Any]") -> "list[Any] | None":
    """All that a chain is built from; None for a panel of 8x8 RGB LEDs, which needs none."""
    is_square = values["panel_width"] == SIZE and values["panel_height"] == SIZE
    is_mapped = values["led_map"] or values.get("sources")
    if is_square and not is_mapped and len(values["colour_order"]) == 3:
        return None
    return [values.get(key) for key in _SHAPE_KEYS]


def timing_ns(values: "dict[str, Any]", for_neopixel: bool = False) -> tuple[int, int, int, int]:
    """The high and low times of a 0 bit, then of a 1 bit. neopixel's allow for its lag."""
    text = values["led_timing"]
    high_0, low_0, high_1, low_1 = _TIMINGS.get(text) or map(int, text.split(","))
    lag = LED_LAG_NS if for_neopixel else 0
    return high_0 - lag, low_0 + lag, high_1 - lag, low_1 + lag


def replace(old: "Any", pin: Pin, values: "dict[str, Any]", panel: "Any") -> "Chain | NeoPixel":
    """The strip for these settings."""
    if panel.writes:  # the new one may not reach all of the LEDs that are lit
        old.buf[:] = bytes(len(old.buf))
        old.write()
        if hasattr(old, "settle"):
            old.settle()
    if shape(values):
        new = _build(old, pin, values, panel)
        in_use = new.strip
    else:
        new = in_use = NeoPixel(pin, SIZE * SIZE)
    # Last of all, since the old strip stays in use if anything above fails.
    retired = getattr(old, "strip", old)
    if retired is not in_use and hasattr(retired, "close"):
        retired.close()
    return new


def _build(old: "Any", pin: Pin, values: "dict[str, Any]", panel: "Any") -> Chain:
    """A trial may hold `sources`: for each LED in turn, the pixel that it shows, or 64 for none."""
    width, height, order = values["panel_width"], values["panel_height"], values["colour_order"]
    if given := values.get("sources"):
        count, leds = len(given), bytes(range(len(given)))
        grid = icon = bytes(pixel * 3 if pixel < SIZE * SIZE else DARK for pixel in given)
        copies = max(given.count(bytes((pixel,))) for pixel in range(SIZE * SIZE))
    else:
        scale = max(1, min(width, height) // SIZE)
        grid = icon = _sources(width, height, scale, _GRID_COLUMNS, _GRID_ROWS)
        if min(width, height) < SIZE:
            icon = _sources(width, height, scale, _ICON_COLUMNS, _ICON_ROWS)
        leds, copies = bytearray(width * height), scale * scale
        if values["led_map"]:
            for spot, led in enumerate(led_map.leds(values["led_map"])):
                leds[spot] = max(0, led)
                if led < 0:
                    grid[spot] = icon[spot] = DARK
        else:
            _lay_out(leds, width, height, values)
        count = max(leds) + 1
    size, times = count * len(order), timing_ns(values)
    if getattr(old, "signal", None) == (size, times):
        strip = old.strip
    elif size > _MAX_NEOPIXEL_BYTES:
        strip = PioStrip(pin, size, times)
    else:
        timing: Any = timing_ns(values, True)
        strip = NeoPixel(pin, count, len(order), timing)
    is_overlaid = OVERLAID in _GRID_ROWS.get(height, ())
    chain = Chain(strip, order, leds, grid, icon, panel, count, copies, is_overlaid)
    chain.signal = size, times
    return chain


def _sources(width: int, height: int, scale: int, columns: dict, rows: dict) -> bytearray:
    """For each spot, where its colour is in `Chain.shown`."""
    xs = columns.get(width) or _centred(width, scale)
    found, spot = bytearray(width * height), 0
    for y in rows.get(height) or _centred(height, scale):
        for x in xs:
            found[spot] = DARK if x < 0 or y < 0 else (y * SIZE + x) * 3
            spot += 1
    return found


def _centred(length: int, scale: int) -> list[int]:
    """The picture's column or row at each of `length` places, or -1 in the margin."""
    margin = (length - SIZE * scale) // 2
    return [
        (at - margin) // scale if 0 <= at - margin < SIZE * scale else -1 for at in range(length)
    ]


def _lay_out(leds: bytearray, width: int, height: int, values: "dict[str, Any]") -> None:
    """Number the LEDs. Chained panels are all wired alike, and start in the first LED's corner."""
    corner, chain = values["first_led"], values["panel_chain"]
    across, down = (width, height) if chain == "none" else (SIZE, SIZE)
    panels = _path(width // across, height // down, corner, "columns" in chain, "snake" in chain)
    inside = _path(across, down, corner, values["led_lines"] != "rows", values["snake"])
    led = 0
    for panel in panels:
        left, top = panel % (width // across) * across, panel // (width // across) * down
        for at in inside:
            leds[(top + at // across) * width + left + at % across] = led
            led += 1


def _path(width: int, height: int, corner: str, by_columns: bool, snake: bool) -> bytearray:
    """The spots of a rectangle, in the order of the wire."""
    start, step, length, next_line, lines = 0, 1, width, width, height
    if corner.endswith("right"):
        start, step = width - 1, -1
    if corner.startswith("bottom"):
        start, next_line = start + (height - 1) * width, -width
    if by_columns:
        step, length, next_line, lines = next_line, lines, step, length
    found = bytearray()
    for _ in range(lines):
        found.extend(bytes(range(start, start + length * step, step)))
        if snake:
            start, step = start + (length - 1) * step, -step
        start += next_line
    return found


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
