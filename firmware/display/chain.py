"""Spreads the 8x8 picture over the chain of LEDs, whatever the panel's shape and wiring.

A *spot* is a place on the panel, counted row by row from the top left.
"""

# Viper has casts of its own, which take any buffer, and rejects `-> None`.
# ruff: noqa: ANN202, F821
# pyright: reportArgumentType=false

import micropython
from micropython import const

from firmware.display.canvas import SIZE
from firmware.hardware.strip import open_strip
from firmware.settings import led_map

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A frame has three bytes a pixel: the picture's rows, then the grid's top row with the aimed disc
# in it, then one black pixel.
_OVERLAID = const(8)
_DARK = const(216)
FRAME_BYTES = const(220)

_COLUMNS = const(8)  # viper folds only a module's own constants
_ROW_BYTES = const(24)

# Newer WS2812Bs read a 0 that is high for more than 380 ns as a 1.
_TIMINGS = {"800khz": (350, 900, 800, 450), "400khz": (800, 1700, 1600, 900)}
# All that a chain is built from.
KEYS = (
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

# What a panel that is smaller than the picture shows of it, by the panel's width or height.
# A game loses its border. Other pictures lose their outer rows, and one of the middle columns.
_GRID_COLUMNS = {7: (0, 1, 2, 3, 4, 5, 6)}
_GRID_ROWS = {6: (_OVERLAID, 3, 4, 5, 6, 7), 7: (0, 2, 3, 4, 5, 6, 7)}
_ICON_COLUMNS = {7: (0, 1, 2, 3, 5, 6, 7)}
_ICON_ROWS = {6: (1, 2, 3, 4, 5, 6), 7: (1, 2, 3, 4, 5, 6, 7)}


class Chain:
    def __init__(self, pin: int, values: "dict[str, Any]", old: "Chain | None") -> None:
        """It takes over the old chain's strip where that fits, and else puts its LEDs out.

        A trial may hold `sources`: for each LED in turn, the pixel that it shows, or 64 for none.
        """
        self._is_overlaid = _OVERLAID in _GRID_ROWS.get(values["panel_height"], ())
        if values.get("sources"):
            self._follow_sources(values["sources"])
        else:
            self._fit_panel(values)
        self.sources = self._grid  # for each spot, where in the frame last sent its colour is
        order = values["colour_order"]
        self._led_bytes = len(order)
        self._skip = 1 if order[0] == "w" else 0  # the white LED stays off
        self._signal = self.count * len(order), timing_ns(values)
        if old:
            old._strip.settle()
            old._strip.buf[:] = bytes(len(old._strip.buf))
        if old and old._signal == self._signal:
            self._strip = old._strip
            return
        if old:  # the new one may not reach all of the LEDs that are lit
            old._strip.write()
            old._strip.settle()
        self._strip = open_strip(pin, *self._signal)
        if old:  # last of all, since it stays in use if anything above fails
            old._strip.close()

    def write(self, frame: bytearray, has_grid: bool) -> None:
        if self._is_overlaid:
            _overlay(frame)
        self.sources = self._grid if has_grid else self._icon
        strip = self._strip
        strip.settle()
        _spread(frame, self.sources, self._leds, strip.buf, self._led_bytes, self._skip)
        strip.write()

    def write_again(self) -> None:
        self._strip.settle()
        self._strip.write()

    def _follow_sources(self, pixels: bytes) -> None:
        self.count = len(pixels)
        self.copies = max(pixels.count(bytes((pixel,))) for pixel in range(SIZE * SIZE))
        self._leds = bytes(range(self.count))
        self._grid = bytes(pixel * 3 if pixel < SIZE * SIZE else _DARK for pixel in pixels)
        self._icon = self._grid

    def _fit_panel(self, values: "dict[str, Any]") -> None:
        width, height = values["panel_width"], values["panel_height"]
        scale = max(1, min(width, height) // SIZE)
        grid = icon = _sources(width, height, scale, _GRID_COLUMNS, _GRID_ROWS)
        if min(width, height) < SIZE:
            icon = _sources(width, height, scale, _ICON_COLUMNS, _ICON_ROWS)
        leds = bytearray(width * height)  # each spot's number along the chain
        if values["led_map"]:
            for spot, led in enumerate(led_map.leds(values["led_map"])):
                if led < 0:
                    grid[spot] = icon[spot] = _DARK
                else:
                    leds[spot] = led
        else:
            _lay_out(leds, width, height, values)
        self.count = max(leds) + 1
        self.copies = scale * scale  # the most LEDs that show one pixel
        self._grid, self._icon, self._leds = grid, icon, leds


def is_plain(values: "dict[str, Any]") -> bool:
    """Whether the panel is 8x8 RGB LEDs, wired line by line."""
    is_square = values["panel_width"] == SIZE and values["panel_height"] == SIZE
    is_mapped = values["led_map"] or values.get("sources")
    return is_square and not is_mapped and len(values["colour_order"]) == 3


def timing_ns(values: "dict[str, Any]") -> tuple[int, ...]:
    """The high and low times of a 0 bit, then of a 1 bit."""
    text = values["led_timing"]
    return _TIMINGS.get(text) or tuple(map(int, text.split(",")))


def _sources(width: int, height: int, scale: int, columns: dict, rows: dict) -> bytearray:
    """For each spot, where in a frame its colour is."""
    xs = columns.get(width) or _centred(width, scale)
    found, lines = bytearray(), {-1: bytes((_DARK,)) * width}
    for y in rows.get(height) or _centred(height, scale):
        if y not in lines:
            lines[y] = bytes([_DARK if x < 0 else y * _ROW_BYTES + x * 3 for x in xs])
        found.extend(lines[y])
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
    lefts, tops = range(0, width, across), range(0, height * width, down * width)
    panels = _path(lefts, tops, corner, "columns" in chain, "snake" in chain)
    xs, ys = range(across), range(0, down * width, width)
    inside = _path(xs, ys, corner, values["led_lines"] != "rows", values["snake"])
    led = 0
    for panel in panels:
        for spot in inside:
            leds[panel + spot] = led
            led += 1


def _path(xs: range, ys: range, corner: str, by_columns: bool, snake: bool) -> bytearray:
    """The spots x + y of a rectangle, in the order of the wire."""
    if corner.endswith("right"):
        xs = xs[::-1]
    if corner.startswith("bottom"):
        ys = ys[::-1]
    lines, steps = (xs, ys) if by_columns else (ys, xs)
    found = bytearray()
    for line in lines:
        found.extend(bytes(range(line + steps.start, line + steps.stop, steps.step)))
        if snake:
            steps = steps[::-1]
    return found


@micropython.viper
def _spread(picture: object, origins: object, wiring: object, strip: object, size: int, skip: int):
    out = ptr8(strip)
    shown = ptr8(picture)
    sources = ptr8(origins)
    leds = ptr8(wiring)
    for spot in range(int(len(origins))):
        source = sources[spot]
        if source != _DARK:  # a margin, which stays as it began, or a spot with no LED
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
            shown[_OVERLAID * _ROW_BYTES + aim + channel] = value
