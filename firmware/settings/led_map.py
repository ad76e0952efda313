"""The setting `led_map`, which few panels need: each LED's place, one by one."""

from array import array

MAX_LEDS = 256
_MAP_TAKES = (
    "must be up to 256 LED numbers from 0 to 255, runs such as 6-0, or -1 for no LED; or none"
)
_SEPARATORS = ",;[](){}"

_last = ("", array("h"))  # a map's text and its LEDs, since several parts ask for the same


def parse(raw: object) -> str | None:
    """A `led_map` from what was typed, or from a list of numbers or of rows.

    It is kept as text, in which 3-6 stands for 3,4,5,6.
    """
    global _last
    word = raw.strip("[]() ").lower() if isinstance(raw, str) and len(raw) < 10 else raw
    if word is None or word is False or word in ("none", "off", "null", "false", "", []):
        return None
    items = []
    for row in raw if isinstance(raw, list) else [raw]:
        items += row if isinstance(row, list) else [row]
    if not set(map(type, items)) <= {int, str}:
        raise ValueError(_MAP_TAKES)
    found = _numbers(" ".join(map(str, items)))
    lit = [led for led in found if led >= 0]
    if not lit:
        raise ValueError(_MAP_TAKES)
    if len(set(lit)) < len(lit):
        twice = [led for at, led in enumerate(lit) if lit.index(led) < at]
        raise ValueError(f"must be a list that names LED {twice[0]} only once")
    _last = _as_runs(found), array("h", found)
    return _last[0]


def leds(text: str) -> "array[int]":
    """For each spot of the panel, the number of its LED in a `led_map`, or -1 for none."""
    global _last
    if text != _last[0]:
        _last = text, array("h", _numbers(text))
    return _last[1]


def _numbers(text: str) -> list[int]:
    for separator in _SEPARATORS:
        text = text.replace(separator, " ")
    found = []
    for entry in text.encode().split(None, MAX_LEDS):
        if entry.isdigit() or entry == b"-1":
            found.append(int(entry))
        else:
            found += _run(entry)
        if len(found) > MAX_LEDS:
            raise ValueError(_MAP_TAKES)
    if found and max(found) >= MAX_LEDS:
        raise ValueError(_MAP_TAKES)
    return found


def _run(entry: bytes) -> range:
    ends = entry.split(b"-", 1)
    if len(ends) != 2 or not all(end.isdigit() and int(end) < MAX_LEDS for end in ends):
        raise ValueError(_MAP_TAKES)
    first, last = int(ends[0]), int(ends[1])
    return range(first, last + 1) if first < last else range(first, last - 1, -1)


def _as_runs(found: list[int]) -> str:
    entries, first, last = [], found[0], found[0]
    for led in found[1:] + [-1]:
        goes_on = (led == last + 1 and first <= last) or (led == last - 1 and first >= last)
        if not (goes_on and led >= 0 and last >= 0):
            entries.append(first if first == last else f"{first}-{last}")
            first = led
        last = led
    return ",".join(map(str, entries))
