"""Every setting: its key, its default, the values that it takes, and what a typed one means."""

from array import array

from firmware.game.record import AUTO, LEVELS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CORNERS = ("top_left", "top_right", "bottom_left", "bottom_right")
LINES = ("rows", "columns")
COLOUR_ORDERS = (
    "grb", "rgb", "brg", "rbg", "gbr", "bgr",
    "grbw", "rgbw", "brgw", "rbgw", "gbrw", "bgrw", "wgrb", "wrgb", "wbrg", "wrbg", "wgbr", "wbgr",
)  # fmt: skip
PALETTES = ("classic", "colour_blind")
STARTERS = ("person", "computer", "alternate")
_PINS = ("pin_a", "pin_b", "pin_button", "pin_leds", "pin_buzzer")
NEED_RESTART = _PINS + (
    "input",
    "button_type",
    "knob_half_step",
    "knob_quarter_step",
    "knob_invert",
)

_SWITCH = "switch"
_PIN = "pin"
_TIMING = "timing"
_MAP = "map"

_MAX_LEDS = 256
_MAP_TAKES = (
    "must be up to 256 LED numbers from 0 to 255, runs such as 6-0, or -1 for no LED; or none"
)
_ZERO, _DASH = b"0-"
_SEPARATORS = tuple(b" \t,;[](){}")  # MicroPython finds a number in a tuple, but not in bytes

# key: (default, kind[, a word that switches it off, and what that stands for])
# The kind is a range, a tuple of names, or one of the four above.
OPTIONS: "dict[str, tuple[Any, ...]]" = {
    "level": (AUTO, LEVELS),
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
    "panel_width": (8, range(7, 33)),
    "panel_height": (8, range(6, 33)),
    "panel_chain": ("none", ("none", "rows", "columns", "snake_rows", "snake_columns")),
    "led_map": (None, _MAP, "none", None),
    "first_led": ("top_left", CORNERS),
    "led_lines": ("rows", LINES),
    "snake": (False, _SWITCH),
    "colour_order": ("grb", COLOUR_ORDERS),
    "led_timing": ("800khz", _TIMING),
    "input": ("encoder", ("encoder", "buttons")),
    "button_type": ("normally_open", ("normally_open", "normally_closed", "active_high")),
    "knob_reverse": (False, _SWITCH),
    "knob_half_step": (False, _SWITCH),
    "knob_quarter_step": (False, _SWITCH),
    "knob_invert": (False, _SWITCH),
    "pin_a": (2, _PIN),
    "pin_b": (3, _PIN),
    "pin_button": (4, _PIN),
    "pin_leds": (6, _PIN),
    "pin_buzzer": (15, _PIN, "none", None),
}


def plain(word: str) -> str:
    """A key or a name, whatever its letter case, separators or spelling of colour."""
    if word in OPTIONS:
        return word
    return word.strip().lower().replace("-", "_").replace(" ", "_").replace("color", "colour")


def describe(key: str, value: object) -> str:
    """A setting in words that `parse` takes back."""
    option = OPTIONS[key]
    return f"{key} is {option[2] if len(option) > 2 and value == option[3] else str(value).lower()}"


def shared_pin(values: "dict[str, Any]") -> tuple[str, str] | None:
    """Two keys that name one pin, if there are any."""
    for index, key in enumerate(_PINS):
        for other in _PINS[:index]:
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
    if isinstance(raw, list) and kind is _TIMING:
        raw = ",".join([_flat(item) for item in raw[:5]])
    if kind is _MAP:
        return _parse_map(raw)
    raw = _flat(raw)
    text = plain(raw)
    if len(option) > 2 and text in (option[2], "off", "none", "null", "false", str(option[3])):
        return option[3]
    if kind is _SWITCH:
        if text in ("true", "on", "yes", "1", "false", "off", "no", "0"):
            return text in ("true", "on", "yes", "1")
        takes = "true or false"
    elif kind is _TIMING:
        text = text.replace("_", "")
        if text in ("800khz", "400khz") and not raw.startswith("-"):
            return text
        times = [_whole(part) for part in raw.strip("[](){} ").replace(",", " ").split()]
        if len(times) == 4 and 100 <= min(times) and max(times) <= 5000:
            return ",".join(map(str, times))
        takes = "800khz, 400khz, or four times in ns such as 350,900,800,450"
    elif kind is _PIN:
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
    width, height, led_map = values["panel_width"], values["panel_height"], values["led_map"]
    panel = f"a panel of {width}x{height}"
    if width * height > _MAX_LEDS:
        return panel + " has more than 256 LEDs", ("panel_width", "panel_height")
    if values["panel_chain"] != "none" and (width % 8 or height % 8):
        return panel + " is not made of 8x8 ones, so panel_chain must be none", ("panel_chain",)
    if led_map and (count := len(leds(led_map))) != width * height:
        return f"{panel} needs a led_map of {width * height}, not {count}, or none", ("led_map",)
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


def _parse_map(raw: object) -> str | None:
    """A `led_map` from what was typed, or from a list of numbers or of rows.

    It is kept as text, in which 3-6 stands for 3,4,5,6, so no list of 256 objects is ever made.
    """
    word = raw.strip("[]() ").lower() if isinstance(raw, str) and len(raw) < 10 else raw
    if word is None or word is False or word in ("none", "off", "null", "false", "", []):
        return None
    found = array("h")
    for row in raw if isinstance(raw, list) else (raw,):
        for item in row if isinstance(row, list) else (row,):
            if type(item) not in (int, str):
                raise ValueError(_MAP_TAKES)
            _read_map(str(item), found)
    seen = bytearray(_MAX_LEDS)
    for led in found:
        if led >= 0:
            if seen[led]:
                raise ValueError(f"must be a list that names LED {led} only once")
            seen[led] = 1
    if not any(seen):
        raise ValueError(_MAP_TAKES)
    return _as_runs(found)


def _as_runs(found: "array[int]") -> str:
    text, at = bytearray(), 0
    while at < len(found):
        first, end = found[at], at + 1
        step = 1 if end < len(found) and found[end] > first else -1
        while end < len(found) and first >= 0 and 0 <= found[end] == found[end - 1] + step:
            end += 1
        text.extend((f",{first}-{found[end - 1]}" if end > at + 1 else f",{first}").encode())
        at = end
    return str(memoryview(text)[1:], "utf-8")


def leds(text: str) -> "array[int]":
    """For each spot of the panel, the number of its LED in a `led_map`, or -1 for none."""
    found = array("h")
    _read_map(text, found)
    return found


def _read_map(text: str, found: "array[int]") -> None:
    first, number, dash = -1, -1, False  # of the entry so far; -1 is no digit yet
    for byte in text.encode() + b",":
        if _ZERO <= byte <= _ZERO + 9:
            number = max(0, number) * 10 + byte - _ZERO
        elif byte == _DASH and not dash:
            first, number, dash = number, -1, True
        elif byte not in _SEPARATORS:
            raise ValueError(_MAP_TAKES)
        elif dash and (number < 0 or first < 0 and number != 1):  # neither a run nor -1
            raise ValueError(_MAP_TAKES)
        elif number >= 0:
            if not dash:
                found.append(number)
            elif first < 0:
                found.append(-1)
            else:
                step = 1 if first < number else -1
                for led in range(first, number + step, step):
                    found.append(led)
            first, number, dash = -1, -1, False
        if number >= _MAX_LEDS or len(found) > _MAX_LEDS:
            raise ValueError(_MAP_TAKES)
