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

_SPACE_MARK = const(32)
_QUOTE_MARK = const(34)
_COMMA_MARK = const(44)
_COLON_MARK = const(58)
_OPEN_LIST = const(91)
_CLOSE_LIST = const(93)
_OPEN_OBJECT = const(123)
_CLOSE_OBJECT = const(125)

# MicroPython finds a number in a tuple, but not in bytes.
_WORD_ENDS = tuple(b' ,:[]{}"')
_SHORT_ESCAPES = tuple(b"/bfnrt")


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
    closers = bytearray(1)  # by depth; a 0 stands for the outside
    wanted, at, values, depth = _VALUE, 0, 0, 0
    id_depth, is_id = 2 if data.startswith(b"[") else 1, False
    try:
        while at < len(text):
            start, byte = at, text[at]
            at += 1
            if byte == _SPACE_MARK:
                continue
            kind, then = _VALUE, _COMMA | _CLOSE
            if byte == _QUOTE_MARK:
                at = text.index(b'"', at) + 1
                if wanted & _KEY:
                    is_id = only_id and depth == id_depth and text[start:at] == b'"id"'
                    wanted = _COLON
                    continue
            elif byte == _COMMA_MARK:
                kind, then = _COMMA, _KEY if closers[depth] == _CLOSE_OBJECT else _VALUE
            elif byte == _COLON_MARK:
                kind, then = _COLON, _VALUE
            elif byte == _OPEN_LIST or byte == _OPEN_OBJECT:
                depth, is_id = depth + 1, False
                if depth == len(closers):
                    closers.append(0)
                closers[depth] = _CLOSE_OBJECT if byte == _OPEN_OBJECT else _CLOSE_LIST
                then = _CLOSE | (_KEY if byte == _OPEN_OBJECT else _VALUE)
            elif byte == _CLOSE_LIST or byte == _CLOSE_OBJECT:
                kind = _CLOSE if byte == closers[depth] else 0
                depth -= 1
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
            wanted = then if depth else 0
        if wanted or only_id:
            raise ValueError
        if len(closers) <= _MAX_DEPTH + 1 and values <= _MAX_VALUES:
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
    return json.loads(_joined(data, text) if b"\\" in text else data)


def _joined(data: bytes, text: bytes) -> bytes:
    """Check the escapes, and put each pair of halves together as UTF-8.

    `text` is `data` with its escaped quotes and backslashes blanked out.
    """
    whole, copied, at = bytearray(), 0, text.find(b"\\")
    while at >= 0:
        if text[at + 1] not in _SHORT_ESCAPES:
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
    return bytes(whole) + data[copied:] if copied else data


def _code_unit(text: bytes, at: int) -> int:
    digits = text[at + 2 : at + 6]
    if text[at : at + 2] != b"\\u" or len(digits) < 4 or digits.strip(b"0123456789abcdefABCDEF"):
        raise ValueError
    return int(digits, 16)
