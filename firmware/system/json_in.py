"""Reads one line of JSON strictly, in little heap and with no recursion.

MicroPython's `json` is quick and does not recurse. But it takes commas and colons for spaces,
accepts any escape, and leaves the two halves of an escaped emoji apart. This makes up for that.
"""

import json

from micropython import const

from firmware.system import loader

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
    closers = bytearray(1)  # by depth; a 0 stands for the outside
    wanted, at, values, depth = _VALUE, 0, 0, 0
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
                    is_id = only_id and depth == id_depth and text[start:at] == b'"id"'
                    wanted = _COLON
                    continue
            elif byte == 44:  # ,
                kind, then = _COMMA, _KEY if closers[depth] == 125 else _VALUE
            elif byte == 58:  # :
                kind, then = _COLON, _VALUE
            elif byte == 91 or byte == 123:  # [ {
                depth, is_id = depth + 1, False
                if depth == len(closers):
                    closers.append(0)
                closers[depth] = byte + 2
                then = _CLOSE | (_KEY if byte == 123 else _VALUE)
            elif byte == 93 or byte == 125:  # ] }
                kind, depth = _CLOSE if byte == closers[depth] else 0, depth - 1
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
    return json.loads(loader.load("system.escapes").joined(data, text) if b"\\" in text else data)
