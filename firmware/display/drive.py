"""What the settings mean for the panel: its wiring, timing, palette and drive."""

from micropython import const

from firmware.display.canvas import BLUE, RED, SIZE, YELLOW
from firmware.hardware.chip import LED_LAG_NS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Newer WS2812Bs read a 0 that is high for more than 380 ns as a 1.
_TIMINGS = {"800khz": "350,900,800,450", "400khz": "800,1700,1600,900"}

# Below this, a disc in play and a dimmed one would round to nearly the same drive.
_MIN_DRIVE = const(6)

# Red, green and blue of each ink at full drive: off, yellow, red, blue, white, green.
PALETTES = {
    "classic": bytes((0, 0, 0, 255, 180, 0, 255, 0, 0, 0, 0, 255, 140, 140, 140, 0, 255, 0)),
    "colour_blind": bytes(
        (0, 0, 0, 255, 180, 0, 0, 110, 255, 90, 90, 90, 140, 140, 140, 0, 255, 0)
    ),
    "demo": bytes((0, 0, 0, 60, 255, 0, 0, 130, 255, 110, 0, 145, 140, 140, 140, 0, 255, 0)),
}
# The current model: 1 mA for each LED, and 55 mA for one whose three channels add up to 765.
_WHITE_MA = const(55)
_WHITE_SUM = const(765)
# The hungriest picture of a game: a full board, a hovering disc and the border.
_FULL_BOARD = ((YELLOW, 22), (RED, 21), (BLUE, 14))


def shape(values: "dict[str, Any]") -> "list[Any] | None":
    """All that `shapes` builds a chain from; None for a panel of 8x8 RGB LEDs, which needs none."""
    keys = "panel_width panel_height led_map sources colour_order".split()
    found = [values.get(key) for key in keys]
    if found[:4] == [SIZE, SIZE, None, None] and len(values["colour_order"]) == 3:
        return None
    return found + [
        values[key] for key in "panel_chain first_led led_lines snake led_timing".split()
    ]


def timing_ns(values: "dict[str, Any]", for_neopixel: bool = False) -> tuple[int, int, int, int]:
    """The high and low times of a 0 bit, then of a 1 bit. neopixel's allow for its lag."""
    text = values["led_timing"]
    high_0, low_0, high_1, low_1 = map(int, _TIMINGS.get(text, text).split(","))
    lag = LED_LAG_NS if for_neopixel else 0
    return high_0 - lag, low_0 + lag, high_1 - lag, low_1 + lag


def wire(values: "dict[str, Any]", places: bytearray, order: bytearray) -> None:
    """Fill in where each pixel's first byte is in the strip, and where red, green and blue are
    among its three."""
    for at, channel in enumerate("rgb"):
        order[at] = values["colour_order"].strip("w").index(channel)
    if shape(values):  # a chain takes the pixels in the picture's order
        for pixel in range(SIZE * SIZE):
            places[pixel] = pixel * 3
        return
    corner, by_columns, snake = values["first_led"], values["led_lines"] != "rows", values["snake"]
    flip_x = SIZE - 1 if corner.endswith("right") else 0
    flip_y = SIZE - 1 if corner.startswith("bottom") else 0
    for pixel in range(SIZE * SIZE):
        line, step = pixel // SIZE ^ flip_y, pixel % SIZE ^ flip_x
        if by_columns:
            line, step = step, line
        if snake and line % 2:
            step = SIZE - 1 - step
        places[pixel] = (line * SIZE + step) * 3


def limit(values: "dict[str, Any]", leds: int, copies: int) -> tuple[int, int, int, str, bool]:
    """The most that a picture's bytes may add up to, the drive, the highest brightness that the
    limit allows, a note for the owner, and whether the panel is unfit for play.

    Each pixel lights as many as `copies` of the `leds`.
    """
    max_ma, palette = values["max_ma"], PALETTES[values["palette"]]
    budget = max(0, max_ma - leds) * _WHITE_SUM // _WHITE_MA // copies
    most = 0
    for bit in (128, 64, 32, 16, 8, 4, 2, 1):
        if _full_board(palette, most | bit) <= budget:
            most |= bit
    wanted = max(_MIN_DRIVE, values["brightness"] * 255 // 100)
    drive = max(_MIN_DRIVE, min(most, wanted))
    percent = most * 100 // 255
    is_unfit = most < _MIN_DRIVE
    if is_unfit:
        effect, needed = "leaves too little to light them; a game", drive
    elif most < wanted and leds > max(SIZE * SIZE, max_ma // 2):
        effect, needed = f"holds the brightness at {percent}%; {values['brightness']}%", wanted
    else:
        return budget, drive, percent, "", False
    needed_ma = leds + 1 + _full_board(palette, needed) * copies * _WHITE_MA // _WHITE_SUM
    note = f"panel: {leds} LEDs draw {leds} mA when dark, so max_ma {max_ma} {effect}"
    return budget, drive, percent, f"{note} needs {needed_ma}", is_unfit


def _full_board(palette: bytes, drive: int) -> int:
    total = 0
    for ink, count in _FULL_BOARD:
        for full in palette[ink * 3 : ink * 3 + 3]:
            if full:
                total += ((full * drive + 127) // 255 or 1) * count
    return total
