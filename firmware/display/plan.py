"""What the settings mean for the panel: its wiring, its palette, and the drive that it may have."""

from micropython import const

from firmware.display.canvas import BLUE, RED, SIZE, YELLOW
from firmware.hardware.chip import LED_LAG_NS
from firmware.hardware.led_timing import timing_ns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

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


def neopixel_timing(values: "dict[str, Any]") -> tuple[int, ...]:
    times = timing_ns(values["led_timing"])
    return tuple(times[at] + LED_LAG_NS * (at % 2 * 2 - 1) for at in range(4))


def wire(strip: "Any", values: "dict[str, Any]", chained: object) -> tuple[bytes, bytes]:
    """Set the strip's timing. Returns the place of each pixel's first byte in it, and the places
    of red, green and blue among the three."""
    order = bytes(map(values["colour_order"].strip("w").index, "rgb"))
    if chained:
        return bytes(range(0, SIZE * SIZE * 3, 3)), order
    strip.timing = neopixel_timing(values)
    corner, by_columns, snake = values["first_led"], values["led_lines"] != "rows", values["snake"]
    flip_x = SIZE - 1 if corner.endswith("right") else 0
    flip_y = SIZE - 1 if corner.startswith("bottom") else 0
    found = bytearray(SIZE * SIZE)
    for pixel in range(SIZE * SIZE):
        line, step = pixel // SIZE ^ flip_y, pixel % SIZE ^ flip_x
        if by_columns:
            line, step = step, line
        if snake and line % 2:
            step = SIZE - 1 - step
        found[pixel] = (line * SIZE + step) * 3
    return bytes(found), order


def limit(values: "dict[str, Any]", leds: int, copies: int) -> tuple[int, int, int, str, list[str]]:
    """The most that a picture's bytes may add up to, the drive, the highest brightness that the
    limit allows, a note for the owner, and that note again if the panel is not fit for play.

    Each pixel lights as many as `copies` of the `leds`.
    """
    max_ma, palette = values["max_ma"], PALETTES[values["palette"]]
    budget = max(0, max_ma - leds) * _WHITE_SUM // _WHITE_MA // copies
    most = 0
    for bit in (128, 64, 32, 16, 8, 4, 2, 1):
        if _full_board(palette, most | bit) <= budget:
            most |= bit
    wanted, percent = max(_MIN_DRIVE, values["brightness"] * 255 // 100), most * 100 // 255
    drive, note, unfit = max(_MIN_DRIVE, min(most, wanted)), "", most < _MIN_DRIVE
    if unfit or most < wanted and leds > max(SIZE * SIZE, max_ma // 2):
        total = _full_board(palette, drive if unfit else wanted) * copies
        note = "panel: {} LEDs draw {} mA when dark, so max_ma {} {} needs {}".format(
            leds,
            leds,
            max_ma,
            "leaves too little to light them; a game"
            if unfit
            else f"holds the brightness at {percent}%; {values['brightness']}%",
            leds + 1 + total * _WHITE_MA // _WHITE_SUM,
        )
    return budget, drive, percent, note, [note] * unfit


def _full_board(palette: bytes, drive: int) -> int:
    total = 0
    for ink, count in _FULL_BOARD:
        for full in palette[ink * 3 : ink * 3 + 3]:
            if full:
                total += ((full * drive + 127) // 255 or 1) * count
    return total
