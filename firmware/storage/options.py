"""Every setting: its key, its default and the values that it takes."""

from firmware.ai import LEVELS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CORNERS = ("top_left", "top_right", "bottom_left", "bottom_right")
LINES = ("rows", "columns")
COLOUR_ORDERS = ("grb", "rgb", "brg", "rbg", "gbr", "bgr")
PALETTES = ("classic", "colour_blind")
STARTERS = ("person", "computer")
PINS = ("pin_a", "pin_b", "pin_button", "pin_leds", "pin_buzzer")
NEED_RESTART = PINS + ("knob_half_step", "knob_invert")

_SWITCH = "switch"
_PIN = "pin"
_TIMING = "timing"
_SERIAL_PINS = (0, 1)
_TIMINGS = {"800khz": "400,850,800,450", "400khz": "800,1700,1600,900"}

# key: (default, kind[, a word that switches it off, and what that stands for])
# The kind is a range, a tuple of names, or one of the three above.
OPTIONS: "dict[str, tuple[Any, ...]]" = {
    "level": ("medium", LEVELS),
    "starter": ("person", STARTERS),
    "cols": (7, range(4, 8)),
    "rows": (6, range(4, 7)),
    "brightness": (20, range(1, 101)),
    "max_ma": (400, range(100, 5001)),
    "palette": ("classic", PALETTES),
    "sound": (True, _SWITCH),
    "music": (False, _SWITCH),
    "demo_after_s": (60, range(15, 3601), "never", 0),
    "dark_after_min": (30, range(1, 1441), "never", 0),
    "first_led": ("top_left", CORNERS),
    "led_lines": ("rows", LINES),
    "snake": (False, _SWITCH),
    "colour_order": ("grb", COLOUR_ORDERS),
    "led_timing": ("800khz", _TIMING),
    "knob_reverse": (False, _SWITCH),
    "knob_half_step": (False, _SWITCH),
    "knob_invert": (False, _SWITCH),
    "pin_a": (2, _PIN),
    "pin_b": (3, _PIN),
    "pin_button": (4, _PIN),
    "pin_leds": (6, _PIN),
    "pin_buzzer": (15, _PIN, "none", None),
}


def plain(word: str) -> str:
    """A key or a name, whatever its letter case, separators or spelling of colour."""
    return word.strip().lower().replace("-", "_").replace(" ", "_").replace("color", "colour")


def parse(key: str, raw: object) -> "Any":
    """The value that `raw` stands for. ValueError says what the key takes."""
    if key not in OPTIONS:
        raise ValueError("is not a setting")
    option = OPTIONS[key]
    kind = option[1]
    text = plain(str(raw))
    if len(option) > 2 and text in (option[2], "off", "none", str(option[3])):
        return option[3]
    if kind is _SWITCH:
        if text in ("true", "on", "yes", "1", "false", "off", "no", "0"):
            return text in ("true", "on", "yes", "1")
        takes = "true or false"
    elif kind is _TIMING:
        text = text.strip("[]").replace("_", "")
        times = [_whole(part) for part in text.split(",")]
        if text in _TIMINGS or (len(times) == 4 and 100 <= min(times) and max(times) <= 5000):
            return text
        takes = "800khz, 400khz, or four times in ns such as 400,850,800,450"
    elif kind is _PIN:
        pin = _whole(text[2:] if text.startswith("gp") else text)
        if pin in _SERIAL_PINS:
            raise ValueError(f"cannot be {pin}: the serial line uses GP{pin}")
        if 2 <= pin <= 22 or 26 <= pin <= 28:
            return pin
        takes = "a GP number from 2 to 22 or 26 to 28"
    elif isinstance(kind, range):
        number = _whole(text)
        if kind[0] <= number <= kind[-1]:
            return number
        takes = f"a whole number from {kind[0]} to {kind[-1]}"
    else:
        if text in kind:
            return text
        takes = "one of " + ", ".join(kind)
    raise ValueError("must be " + takes + (", or " + option[2] if len(option) > 2 else ""))


def describe(key: str, value: object) -> str:
    """A setting in words that `parse` takes back."""
    option = OPTIONS[key]
    return f"{key} is {option[2] if len(option) > 2 and value == option[3] else str(value).lower()}"


def shared_pin(values: "dict[str, Any]") -> tuple[str, str] | None:
    """Two keys that name one pin, if there are any."""
    for index, key in enumerate(PINS):
        for other in PINS[:index]:
            if values[key] == values[other]:
                return other, key
    return None


def timing_ns(value: str) -> tuple[int, ...]:
    """The high and low times of a 0 bit, then of a 1 bit."""
    return tuple(_whole(part) for part in _TIMINGS.get(value, value).split(","))


def _whole(text: str) -> int:
    """The number, or -1 for anything but a whole one."""
    digits, _, fraction = text.encode().partition(b".")
    return int(digits) if digits.isdigit() and len(digits) < 9 and not fraction.strip(b"0") else -1
