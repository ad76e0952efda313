"""Reads one line of JSON strictly, in little heap and with no recursion.

MicroPython's `json` is quick and does not recurse. But it takes commas and colons for spaces,
accepts any escape, and leaves the two halves of an escaped emoji apart. This makes up for that.
"""

import json

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_DEPTH = const(8)
_MAX_VALUES = const(200)

# What may come next, as bits.
_VALUE = const(1)
_KEY = const(2)
_COLON = const(4)
_COMMA = const(8)
_CLOSE = const(16)

_WORD_ENDS = tuple(b' ,:[]{}"')  # MicroPython finds a number in a tuple, but not in bytes


class TooLarge(ValueError):
    """The JSON is sound, but might not fit the heap."""


def parse(data: bytes) -> "Any":
    """`data` is UTF-8 without control characters. ValueError says what is wrong with it."""
    return _read(data, False)


def find_id(data: bytes) -> "Any":
    """The "id" of a request, or of a batch's first, if the line is sound as far as that."""
    try:
        return _read(data, True)
    except ValueError:
        return None


def _read(data: bytes, only_id: bool) -> "Any":
    text = data
    if b"\\" in data:  # so that each quote left starts or ends a text
        text = data.replace(b"\\\\", b"__").replace(b'\\"', b"__")
    closers, wanted, at, values, deepest = [], _VALUE, 0, 0, 0
    id_depth, is_id = 2 if data.startswith(b"[") else 1, False
    try:
        while at < len(text):
            start, byte = at, text[at]
            at += 1
            if byte == 32:
                continue
            kind, then = _VALUE, _COMMA | _CLOSE
            if byte == 34:  # "
                at = text.index(b'"', at) + 1
                if wanted & _KEY:
                    is_id = only_id and len(closers) == id_depth and text[start:at] == b'"id"'
                    wanted = _COLON
                    continue
            elif byte == 44:  # ,
                kind, then = _COMMA, _KEY if closers[-1] == 125 else _VALUE
            elif byte == 58:  # :
                kind, then = _COLON, _VALUE
            elif byte == 91 or byte == 123:  # [ {
                closers.append(byte + 2)
                deepest, is_id = max(deepest, len(closers)), False
                then = _CLOSE | (_KEY if byte == 123 else _VALUE)
            elif byte == 93 or byte == 125:  # ] }
                kind = _CLOSE if byte == closers.pop() else 0
            else:
                while at < len(text) and text[at] not in _WORD_ENDS:
                    at += 1
                kind = _VALUE if _is_word(text[start:at]) else 0
            if not kind & wanted:
                raise ValueError
            if kind == _VALUE:
                values += 1
                if is_id:
                    return _loads(data[start:at], text[start:at])
            wanted = then if closers else 0
        if wanted or only_id:
            raise ValueError
        if deepest <= _MAX_DEPTH and values <= _MAX_VALUES:
            return _loads(data, text)
    except (ValueError, IndexError):
        raise ValueError(f"bad JSON near byte {at}")
    raise TooLarge(f"a request takes {_MAX_VALUES} values, nested {_MAX_DEPTH} deep")


def _is_word(word: bytes) -> bool:
    if word in (b"true", b"false", b"null"):
        return True
    mantissa, e, exponent = word.lower().partition(b"e")
    whole, point, fraction = (mantissa[1:] if mantissa[:1] == b"-" else mantissa).partition(b".")
    return (
        whole.isdigit()
        and (whole == b"0" or whole[:1] != b"0")
        and (fraction.isdigit() or not point)
        and (not e or (exponent[1:] if exponent[:1] in (b"+", b"-") else exponent).isdigit())
    )


def _loads(data: bytes, text: bytes) -> "Any":
    """Check the escapes, and put each pair of halves together as UTF-8."""
    whole, copied, at = bytearray(), 0, text.find(b"\\")
    while at >= 0:
        if text[at + 1] not in (47, 98, 102, 110, 114, 116):  # / b f n r t
            code = _code_unit(text, at)
            if 0xD800 <= code < 0xE000:
                low = _code_unit(text, at + 6) - 0xDC00
                if code >= 0xDC00 or not 0 <= low < 0x400:
                    raise ValueError
                code = (code - 0xD7C0) << 10 | low
                whole += data[copied:at]
                whole.append(0xF0 | code >> 18)
                for shift in (12, 6, 0):
                    whole.append(0x80 | code >> shift & 0x3F)
                copied = at + 12
        at = text.find(b"\\", max(at + 1, copied))
    return json.loads(bytes(whole) + data[copied:] if copied else data)


def _code_unit(text: bytes, at: int) -> int:
    digits = text[at + 2 : at + 6]
    if text[at : at + 2] != b"\\u" or len(digits) < 4 or digits.strip(b"0123456789abcdefABCDEF"):
        raise ValueError
    return int(digits, 16)
