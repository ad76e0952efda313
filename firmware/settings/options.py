"""Every setting: its key, its default, the values that it takes, and what a typed value means."""

from firmware.game.record import AUTO, BOT, LEVELS
from firmware.game.variants import NAMES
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

# Each key's default and kind. The kind is a range, a tuple of names, or one of the four above.
OPTIONS: "dict[str, tuple[Any, Any]]" = {
    "level": (AUTO, LEVELS + (BOT,)),
    "starter": ("person", ("person", "computer", "alternate")),
    "rules": (NAMES[0], tuple(NAMES)),
    "cols": (7, range(4, 8)),
    "rows": (6, range(4, 7)),
    "brightness": (20, range(1, 101)),
    "max_ma": (400, range(100, 5001)),
    "palette": ("classic", ("classic", "colour_blind")),
    "sound": (True, SWITCH),
    "music": (False, SWITCH),
    "demo_after_s": (60, range(15, 3601)),
    "dark_after_min": (30, range(1, 1441)),
    "panel_width": (8, range(7, 33)),
    "panel_height": (8, range(6, 33)),
    "panel_chain": ("none", ("none", "rows", "columns", "snake_rows", "snake_columns")),
    "led_map": (None, MAP),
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
    "pin_buzzer": (15, PIN),
}
# The settings that can be switched off: the word for that, and the value.
OFF = {
    "demo_after_s": ("never", 0),
    "dark_after_min": ("never", 0),
    "led_map": ("none", None),
    "pin_buzzer": ("none", None),
}
_OFF_WORDS = ("off", "none", "null", "false")
_YES = ("true", "on", "yes", "1")
_NO = ("false", "off", "no", "0")
_MAX_TYPED = 80  # characters of a value, but for a map


def defaults() -> "dict[str, Any]":
    return {key: option[0] for key, option in OPTIONS.items()}


def plain(word: str) -> str:
    """A key or a name, whatever its letter case, separators or spelling of colour."""
    if word in OPTIONS:
        return word
    return word.strip().lower().replace("-", "_").replace(" ", "_").replace("color", "colour")


def describe(key: str, value: object) -> str:
    """A setting in words that can be typed back."""
    is_off = key in OFF and value == OFF[key][1]
    return f"{key} is {OFF[key][0] if is_off else str(value).lower()}"


def resolved(given: "dict[str, Any]") -> "tuple[dict[str, Any], list[str]]":
    """Every setting, at its default unless it is given and fits the others; and the conflicts."""
    values, conflicts = defaults() | given, []
    while shared := shared_pin(values):
        first, second = shared
        conflicts.append(f"{first} and {second} are both GP{values[first]}; using the defaults")
        values.update({key: OPTIONS[key][0] for key in shared})
    while fault := shape_fault(values):
        why, keys = fault
        conflicts.append(f"{why}; {' and '.join(keys)} ignored")
        values.update({key: OPTIONS[key][0] for key in keys})
    return values, conflicts


def checked(changes: "dict[str, Any]", values: "dict[str, Any]") -> "dict[str, Any]":
    """The changes as the settings hold them. ValueError says why they cannot join `values`."""
    found = {}
    for key, raw in changes.items():
        key = plain(key)
        try:
            found[key] = parse(key, raw)
        except ValueError as error:
            raise ValueError(f"{key[:40]} {error}")
    values = values | found
    if shared := shared_pin(values):
        raise ValueError(f"{shared[0]} and {shared[1]} cannot both be GP{values[shared[0]]}")
    if fault := shape_fault(values):
        raise ValueError(fault[0])
    return found


def parse(key: str, raw: object) -> "Any":
    """The value that `raw` stands for. ValueError says what the key takes."""
    if key not in OPTIONS:
        raise ValueError("is not a setting")
    default, kind = OPTIONS[key]
    if type(raw) is type(default) and raw == default:
        return default
    if kind is MAP:
        return led_map.parse(raw)
    if kind is TIMING and isinstance(raw, list):
        raw = ",".join([_flat(item) for item in raw[:5]])
    typed = _flat(raw).strip().lower()
    if key not in OFF:
        return _value(key, kind, typed, "")
    word, off = OFF[key]
    if typed in _OFF_WORDS or typed in (word, str(off)):
        return off
    return _value(key, kind, typed, ", or " + word)


def shared_pin(values: "dict[str, Any]") -> tuple[str, str] | None:
    """Two keys that name one pin, if there are any."""
    for index, key in enumerate(PINS):
        for other in PINS[:index]:
            if values[key] == values[other]:
                return other, key
    return None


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


def _value(key: str, kind: "Any", typed: str, or_off: str) -> "Any":
    if kind is SWITCH:
        if typed in _YES or typed in _NO:
            return typed in _YES
        takes = "true or false"
    elif kind is TIMING:
        if timing := _timing(typed):
            return timing
        takes = "800khz, 400khz, or four times in ns such as 350,900,800,450"
    elif kind is PIN:
        pin = _whole(typed.replace("gpio", "gp")[2:] if typed.startswith("gp") else typed)
        if pin in (0, 1):
            raise ValueError(f"cannot be {pin}: the serial line uses GP{pin}")
        if 2 <= pin <= 22 or 26 <= pin <= 28:
            return pin
        takes = "a GP number from 2 to 22 or 26 to 28"
    elif isinstance(kind, range):
        unit = "%" if key == "brightness" else key.split("_")[-1]
        number = _whole(typed[: -len(unit)] if typed.endswith(unit) else typed)
        if kind[0] <= number <= kind[-1]:
            return number
        takes = f"a whole number from {kind[0]} to {kind[-1]}"
    else:
        if plain(typed) in kind:
            return plain(typed)
        takes = "one of " + ", ".join(kind)
    raise ValueError("must be " + takes + or_off)


def _timing(typed: str) -> str | None:
    name = plain(typed).replace("_", "")
    if name in ("800khz", "400khz") and not typed.startswith("-"):
        return name
    times = [_whole(part) for part in typed.strip("[](){} ").replace(",", " ").split()]
    if len(times) == 4 and min(times) >= 100 and max(times) <= 5000:
        return ",".join(map(str, times))
    return None


def _flat(raw: object) -> str:
    """`str` of a nested value would recurse."""
    text = "?" if isinstance(raw, (list, tuple, dict)) else str(raw)
    return text if len(text) <= _MAX_TYPED else "?"


def _whole(text: str) -> int:
    """The number, or -1 for anything but a whole one."""
    try:
        number = -1 if "_" in text else float(text.encode())
    except ValueError:
        return -1
    return int(number) if 0 <= number < 100_000 and number % 1 == 0 else -1
