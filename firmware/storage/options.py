"""Every setting: its key, its default, and the values that it takes."""

from firmware.game.record import AUTO, BOT, LEVELS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CORNERS = ("top_left", "top_right", "bottom_left", "bottom_right")
LINES = ("rows", "columns")
COLOUR_ORDERS = (
    "grb", "rgb", "brg", "rbg", "gbr", "bgr",
    "grbw", "rgbw", "brgw", "rbgw", "gbrw", "bgrw", "wgrb", "wrgb", "wbrg", "wrbg", "wgbr", "wbgr",
)  # fmt: skip
PINS = ("pin_a", "pin_b", "pin_button", "pin_leds", "pin_buzzer")
NEED_RESTART = PINS + (
    "input",
    "button_type",
    "knob_half_step",
    "knob_quarter_step",
    "knob_invert",
)

SWITCH = "switch"
PIN = "pin"
TIMING = "timing"
MAP = "map"

# key: (default, kind[, a word that switches it off, and what that stands for])
# The kind is a range, a tuple of names, or one of the four above.
OPTIONS: "dict[str, tuple[Any, ...]]" = {
    "level": (AUTO, LEVELS + (BOT,)),
    "starter": ("person", ("person", "computer", "alternate")),
    "cols": (7, range(4, 8)),
    "rows": (6, range(4, 7)),
    "brightness": (20, range(1, 101)),
    "max_ma": (400, range(100, 5001)),
    "palette": ("classic", ("classic", "colour_blind")),
    "sound": (True, SWITCH),
    "music": (False, SWITCH),
    "demo_after_s": (60, range(15, 3601), "never", 0),
    "dark_after_min": (30, range(1, 1441), "never", 0),
    "panel_width": (8, range(7, 33)),
    "panel_height": (8, range(6, 33)),
    "panel_chain": ("none", ("none", "rows", "columns", "snake_rows", "snake_columns")),
    "led_map": (None, MAP, "none", None),
    "first_led": ("top_left", CORNERS),
    "led_lines": ("rows", LINES),
    "snake": (False, SWITCH),
    "colour_order": ("grb", COLOUR_ORDERS),
    "led_timing": ("800khz", TIMING),
    "input": ("encoder", ("encoder", "buttons")),
    "button_type": ("normally_open", ("normally_open", "normally_closed", "active_high")),
    "knob_reverse": (False, SWITCH),
    "knob_half_step": (False, SWITCH),
    "knob_quarter_step": (False, SWITCH),
    "knob_invert": (False, SWITCH),
    "pin_a": (2, PIN),
    "pin_b": (3, PIN),
    "pin_button": (4, PIN),
    "pin_leds": (6, PIN),
    "pin_buzzer": (15, PIN, "none", None),
}


def plain(word: str) -> str:
    """A key or a name, whatever its letter case, separators or spelling of colour."""
    if word in OPTIONS:
        return word
    return word.strip().lower().replace("-", "_").replace(" ", "_").replace("color", "colour")


def describe(key: str, value: object) -> str:
    """A setting in words that can be typed back."""
    option = OPTIONS[key]
    return f"{key} is {option[2] if len(option) > 2 and value == option[3] else str(value).lower()}"
