"""Works out, for a panel that is not 8x8 RGB, which LED shows which pixel of the picture.

A *spot* is a place on the panel, counted row by row from the top left.
"""

from machine import Pin
from micropython import const
from neopixel import NeoPixel

from firmware.display import drive
from firmware.display.canvas import SIZE
from firmware.display.chain import DARK, OVERLAID, Chain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# neopixel writes with interrupts off. More than this would outlast the UART's queue.
_MAX_NEOPIXEL_BYTES = const(192)

# What a frame that is smaller than the picture shows of it, by the frame's width or height.
# A game loses its border. Other pictures lose their outer rows, and one of the middle columns.
_GRID_COLUMNS = {7: (0, 1, 2, 3, 4, 5, 6)}
_GRID_ROWS = {6: (OVERLAID, 3, 4, 5, 6, 7), 7: (0, 2, 3, 4, 5, 6, 7)}
_ICON_COLUMNS = {7: (0, 1, 2, 3, 5, 6, 7)}
_ICON_ROWS = {6: (1, 2, 3, 4, 5, 6), 7: (1, 2, 3, 4, 5, 6, 7)}


def replace(old: "Any", pin: Pin, values: "dict[str, Any]", panel: "Any") -> "Chain | NeoPixel":
    """The strip for these settings."""
    if panel.writes:  # the new one may not reach all of the LEDs that are lit
        old.buf[:] = bytes(len(old.buf))
        old.write()
        if hasattr(old, "settle"):
            old.settle()
    if drive.shape(values):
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
            from firmware.settings import led_map

            for spot, led in enumerate(led_map.leds(values["led_map"])):
                leds[spot] = max(0, led)
                if led < 0:
                    grid[spot] = icon[spot] = DARK
        else:
            _lay_out(leds, width, height, values)
        count = max(leds) + 1
    size, times = count * len(order), drive.timing_ns(values)
    if getattr(old, "signal", None) == (size, times):
        strip = old.strip
    elif size > _MAX_NEOPIXEL_BYTES:
        from firmware.hardware.pio_strip import PioStrip

        strip = PioStrip(pin, size, times)
    else:
        timing: Any = drive.timing_ns(values, True)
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
