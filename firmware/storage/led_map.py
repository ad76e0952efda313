"""The setting `led_map`: for each spot of the panel, the number of its LED, or -1 for none.

It is kept as text, in which 3-6 stands for 3,4,5,6. No list of 256 objects is ever made.
"""

from array import array

_MAX_LEDS = 256

_TAKES = "must be up to 256 LED numbers from 0 to 255, runs such as 6-0, or -1 for no LED; or none"
_SEPARATORS = tuple(b" \t,;[](){}")  # MicroPython finds a number in a tuple, but not in bytes


def parse(raw: object) -> str | None:
    """The text for what was typed, or for a list of numbers or of rows. Raises ValueError."""
    word = raw.strip("[]() ").lower() if isinstance(raw, str) and len(raw) < 10 else raw
    if word is None or word is False or word in ("none", "off", "null", "false", "", []):
        return None
    found = array("h")
    for row in raw if isinstance(raw, list) else (raw,):
        for item in row if isinstance(row, list) else (row,):
            if type(item) not in (int, str):
                raise ValueError(_TAKES)
            _read(str(item), found)
    seen, text, at = bytearray(_MAX_LEDS), bytearray(), 0
    for led in found:
        if led >= 0:
            if seen[led]:
                raise ValueError(f"must be a list that names LED {led} only once")
            seen[led] = 1
    if not any(seen):
        raise ValueError(_TAKES)
    while at < len(found):
        first, end = found[at], at + 1
        step = 1 if end < len(found) and found[end] > first else -1
        while end < len(found) and first >= 0 and 0 <= found[end] == found[end - 1] + step:
            end += 1
        text.extend((f",{first}-{found[end - 1]}" if end > at + 1 else f",{first}").encode())
        at = end
    return str(memoryview(text)[1:], "utf-8")


def leds(text: str) -> "array[int]":
    """`text` is from `parse`."""
    found = array("h")
    _read(text, found)
    return found


def _read(text: str, found: "array[int]") -> None:
    first, number, dash = -1, -1, False  # of the entry so far; -1 is no digit yet
    for byte in text.encode() + b",":
        if 48 <= byte <= 57:
            number = max(0, number) * 10 + byte - 48
        elif byte == 45 and not dash:
            first, number, dash = number, -1, True
        elif byte not in _SEPARATORS or dash and (number < 0 or first < 0 and number != 1):
            raise ValueError(_TAKES)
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
            raise ValueError(_TAKES)
