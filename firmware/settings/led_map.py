"""The setting `led_map`, which few panels need: each LED's place, one by one."""

from array import array

MAX_LEDS = 256
_MAP_TAKES = (
    "must be up to 256 LED numbers from 0 to 255, runs such as 6-0, or -1 for no LED; or none"
)
_ZERO, _DASH = b"0-"
_SEPARATORS = tuple(b" \t,;[](){}")  # MicroPython finds a number in a tuple, but not in bytes


def parse(raw: object) -> str | None:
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
    seen = bytearray(MAX_LEDS)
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
        if number >= MAX_LEDS or len(found) > MAX_LEDS:
            raise ValueError(_MAP_TAKES)
