"""Every setting: its key, its default, the values that it takes, and what a typed value means."""

from firmware.game.record import AUTO, BOT, LEVELS
from firmware.settings import led_map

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


def shared_pin(values: "dict[str, Any]") -> tuple[str, str] | None:
    """Two keys that name one pin, if there are any."""
    for index, key in enumerate(PINS):
        for other in PINS[:index]:
            if values[key] == values[other]:
                return other, key
    return None


def checked(changes: "dict[str, Any]", values: "dict[str, Any]") -> "dict[str, Any]":
    """The changes as the settings hold them. ValueError says why they cannot join `values`."""
    found = {}
    for key, raw in changes.items():
        key = plain(key)
        try:
            found[key] = parse(key, raw)
        except ValueError as error:
            raise ValueError(f"{key[:40]} {error}")
    values = values.copy()
    values.update(found)
    if shared := shared_pin(values):
        raise ValueError(f"{shared[0]} and {shared[1]} cannot both be GP{values[shared[0]]}")
    if fault := shape_fault(values):
        raise ValueError(fault[0])
    return found


def parse(key: str, raw: object) -> "Any":
    """The value that `raw` stands for. ValueError says what the key takes."""
    if key not in OPTIONS:
        raise ValueError("is not a setting")
    option = OPTIONS[key]
    kind = option[1]
    if isinstance(raw, list) and kind is TIMING:
        raw = ",".join([_flat(item) for item in raw[:5]])
    if kind is MAP:
        return led_map.parse(raw)
    raw = _flat(raw)
    text = plain(raw)
    if len(option) > 2 and text in (option[2], "off", "none", "null", "false", str(option[3])):
        return option[3]
    if kind is SWITCH:
        if text in ("true", "on", "yes", "1", "false", "off", "no", "0"):
            return text in ("true", "on", "yes", "1")
        takes = "true or false"
    elif kind is TIMING:
        text = text.replace("_", "")
        if text in ("800khz", "400khz") and not raw.startswith("-"):
            return text
        times = [_whole(part) for part in raw.strip("[](){} ").replace(",", " ").split()]
        if len(times) == 4 and 100 <= min(times) and max(times) <= 5000:
            return ",".join(map(str, times))
        takes = "800khz, 400khz, or four times in ns such as 350,900,800,450"
    elif kind is PIN:
        if text.startswith("gp"):
            raw = raw.lower().replace("gpio", "gp").split("gp", 1)[-1]
        pin = _whole(raw)
        if pin in (0, 1):
            raise ValueError(f"cannot be {pin}: the serial line uses GP{pin}")
        if 2 <= pin <= 22 or 26 <= pin <= 28:
            return pin
        takes = "a GP number from 2 to 22 or 26 to 28"
    elif isinstance(kind, range):
        unit = "%" if key == "brightness" else key.split("_")[-1]
        if text.endswith(unit):
            raw = raw.rstrip()[: -len(unit)]
        number = _whole(raw)
        if kind[0] <= number <= kind[-1]:
            return number
        takes = f"a whole number from {kind[0]} to {kind[-1]}"
    else:
        if text in kind:
            return text
        takes = "one of " + ", ".join(kind)
    raise ValueError("must be " + takes + (", or " + option[2] if len(option) > 2 else ""))


def shape_fault(values: "dict[str, Any]") -> tuple[str, tuple[str, ...]] | None:
    """What is wrong with the panel's settings taken together, and the keys to give up for it."""
    width, height = values["panel_width"], values["panel_height"]
    panel = f"a panel of {width}x{height}"
    if width * height > led_map.MAX_LEDS:
        return panel + " has more than 256 LEDs", ("panel_width", "panel_height")
    if values["panel_chain"] != "none" and (width % 8 or height % 8):
        return panel + " is not made of 8x8 ones, so panel_chain must be none", ("panel_chain",)
    if values["led_map"]:
        count, needed = len(led_map.leds(values["led_map"])), width * height
        if count != needed:
            return f"{panel} needs a led_map of {needed}, not {count}, or none", ("led_map",)
    return None


def _flat(raw: object) -> str:
    """`str` of a nested value would recurse."""
    return "?" if isinstance(raw, (list, tuple, dict)) else str(raw)


def _whole(text: str) -> int:
    """The number, or -1 for anything but a whole one."""
    try:
        number = -1 if "_" in text else float(text.encode())
    except ValueError:
        return -1
    return int(number) if 0 <= number < 100_000 and number % 1 == 0 else -1
