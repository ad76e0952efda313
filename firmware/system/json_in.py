"""Reads one line of JSON, within limits."""

import json

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_DEPTH = const(8)
_MAX_VALUES = const(200)
_LIMITS = f"a request takes {_MAX_VALUES} values, nested {_MAX_DEPTH} deep"


class TooLarge(ValueError):
    """The JSON holds too much."""


def parse(data: bytes) -> "Any":
    """`data` is UTF-8. ValueError says what is wrong with it."""
    if data.count(b"[") + data.count(b"{") > _MAX_VALUES:  # before they take the heap
        raise TooLarge(_LIMITS)
    try:
        value = json.loads(_join_surrogates(data) if b"\\u" in data else data)
    except ValueError:
        raise ValueError("that is not JSON")
    if not _is_within_limits(value):
        raise TooLarge(_LIMITS)
    return value


def find_id(data: bytes) -> "Any":
    """The "id" of a request, or of a batch's first, in a line that cannot be read whole."""
    before, _, after = data.partition(b'"id"')
    id, comma, _ = after.lstrip(b" :").partition(b",")
    try:
        return parse(id) if comma and before.count(b"{") == 1 else None
    except ValueError:
        return None


def _is_within_limits(value: "Any") -> bool:
    level, count = [value], 0
    for _ in range(_MAX_DEPTH + 1):
        count += len(level)
        inner = []
        for each in level:
            if type(each) is list:
                inner.extend(each)
            elif type(each) is dict:
                inner.extend(each.values())
        if not inner or count > _MAX_VALUES:
            return count <= _MAX_VALUES
        level = inner
    return False


def _join_surrogates(data: bytes) -> bytes:
    """MicroPython's `json` leaves the halves of an escaped emoji apart. This writes it as UTF-8."""
    # Escaped backslashes go first, so that each \u that is left begins an escape.
    first, *escapes = data.replace(b"\\\\", b"\\u005c").split(b"\\u")
    joined, high = bytearray(first), 0
    for escape in escapes:
        unit = int(escape[:4], 16)
        if bool(high) != (0xDC00 <= unit < 0xE000):
            raise ValueError
        if high:
            code, high = (high - 0xD7C0) << 10 | unit & 0x3FF, 0
            joined.append(0xF0 | code >> 18)
            for shift in (12, 6, 0):
                joined.append(0x80 | code >> shift & 0x3F)
            joined += escape[4:]
        elif 0xD800 <= unit < 0xDC00:
            if len(escape) > 4:
                raise ValueError
            high = unit
        else:
            joined += b"\\u" + escape
    if high:
        raise ValueError
    return bytes(joined)
