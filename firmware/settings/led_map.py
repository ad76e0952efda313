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
    _last = _as_runs(found), found
    return _last[0]


def _as_runs(found: "array[int]") -> str:
    entries, start = [], 0
    while start < len(found):
        end = _end_of_run(found, start)
        entries.append(f"{found[start]}-{found[end]}" if end > start else str(found[start]))
        start = end + 1
    return ",".join(entries)


def _end_of_run(found: "array[int]", at: int) -> int:
    """The place of the last LED in the run that starts there."""
    step = found[at + 1] - found[at] if at + 1 < len(found) else 0
    if step in (1, -1) and found[at] >= 0:
        while at + 1 < len(found) and found[at + 1] == found[at] + step and found[at + 1] >= 0:
            at += 1
    return at


def leds(text: str) -> "array[int]":
    """For each spot of the panel, the number of its LED in a `led_map`, or -1 for none."""
    global _last
    if text != _last[0]:
        found = array("h")
        _read_map(text, found)
        _last = text, found
    return _last[1]


def _read_map(text: str, found: "array[int]") -> None:
    for separator in _SEPARATORS:
        text = text.replace(separator, " ")
    for entry in text.split(None, MAX_LEDS):
        if entry == "-1":
            found.append(-1)
        elif "-" not in entry:
            found.append(_number(entry))
        else:
            first, last = [_number(end) for end in entry.split("-", 1)]
            step = 1 if first < last else -1
            found.extend(array("h", range(first, last + step, step)))
        if len(found) > MAX_LEDS:
            raise ValueError(_MAP_TAKES)


def _number(text: str) -> int:
    is_number = len(text) < 9 and text.encode().isdigit()
    number = int(text, 10) if is_number else MAX_LEDS
    if number >= MAX_LEDS:
        raise ValueError(_MAP_TAKES)
    return number
