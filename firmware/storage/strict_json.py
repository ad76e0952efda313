"""A JSON reader for what people and other programs write.

MicroPython's own accepts missing commas and colons, names no line, and leaves the two halves of
an escaped emoji apart.
"""

from firmware.game.text import utf8

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_MAX_DEPTH = 6
_MAX_NUMBER_LENGTH = 40
_WORDS = {b"true": True, b"false": False, b"null": None}
_ESCAPES = dict(zip(b'"\\/bfnrt', '"\\/\b\f\n\r\t'))
# MicroPython finds a number in a tuple, but not in bytes.
_SPACE = tuple(b" \t\r\n")
_WORD_END = _SPACE + tuple(b',:[]{}"') + (-1,)
_QUOTE, _COMMA, _COLON, _OPEN_LIST, _CLOSE_LIST, _OPEN, _CLOSE = b'",:[]{}'


def _is_number(word: bytes) -> bool:
    mantissa, e, exponent = word.lower().partition(b"e")
    whole, point, fraction = (mantissa[1:] if mantissa[:1] == b"-" else mantissa).partition(b".")
    return (
        len(word) <= _MAX_NUMBER_LENGTH
        and whole.isdigit()
        and (whole == b"0" or whole[:1] != b"0")
        and (fraction.isdigit() or not point)
        and (not e or (exponent[1:] if exponent[:1] in (b"+", b"-") else exponent).isdigit())
    )


class Reader:
    """Reads UTF-8. A fault raises ValueError, which names the line."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0

    def members(self) -> "Iterator[tuple[str, Any, int, int]]":
        """The whole text as one object: each key and value, and where the value starts and ends."""
        yield from self._members(0)
        if self._peek() != -1:
            raise self._fault("text after the closing }")

    def _members(self, depth: int) -> "Iterator[tuple[str, Any, int, int]]":
        self._expect(_OPEN)
        more = not self._take(_CLOSE)
        while more:
            key = self._string()
            self._expect(_COLON)
            self._peek()
            start = self._at
            value = self._value(depth + 1)
            yield key, value, start, self._at
            more = self._more(_CLOSE)

    def _value(self, depth: int) -> "Any":
        if depth > _MAX_DEPTH:
            raise self._fault("nested too deeply")
        first = self._peek()
        if first == _QUOTE:
            return self._string()
        if first == _OPEN:
            return {member[0]: member[1] for member in self._members(depth)}
        if not self._take(_OPEN_LIST):
            return self._word()
        items = []
        more = not self._take(_CLOSE_LIST)
        while more:
            items.append(self._value(depth + 1))
            more = self._more(_CLOSE_LIST)
        return items

    def _word(self) -> "Any":
        data, start = self._data, self._at
        while self._at < len(data) and data[self._at] not in _WORD_END:
            self._at += 1
        word = data[start : self._at]
        if word in _WORDS:
            return _WORDS[word]
        if not _is_number(word):
            raise self._fault("expected a value; text needs double quotes")
        if word.lstrip(b"-").isdigit():
            return int(word.decode())
        number = float(word.decode())
        if number - number != 0:
            raise self._fault("a number is too large")
        return number

    def _string(self) -> str:
        self._expect(_QUOTE)
        data, text = self._data, ""
        while True:
            end = data.find(b'"', self._at)
            if end < 0:
                raise self._fault('a closing " is missing')
            escape = data.find(b"\\", self._at, end)
            run = data[self._at : end if escape < 0 else escape]
            if run and min(run) < 32:
                raise self._fault('a closing " is missing')
            try:
                text += run.decode()
            except UnicodeError:
                raise self._fault("text is not UTF-8")
            self._at += len(run) + 1
            if escape < 0:
                return text
            text += self._escaped()

    def _escaped(self) -> str:
        letter = self._data[self._at]
        if letter in _ESCAPES:
            self._at += 1
            return _ESCAPES[letter]
        code = self._code_unit(b"u")
        if 0xD800 <= code < 0xDC00:
            low = self._code_unit(b"\\u")
            if 0xDC00 <= low < 0xE000:
                return utf8(0x10000 + (code - 0xD800 << 10) + low - 0xDC00).decode()
        if 0xD800 <= code < 0xE000:
            raise self._fault("half a character is escaped")
        return utf8(code).decode()

    def _code_unit(self, lead: bytes) -> int:
        start = self._at + len(lead)
        digits = self._data[start : start + 4]
        if self._data[self._at : start] != lead or len(digits) < 4:
            raise self._fault("a bad escape")
        if digits.lower().strip(b"0123456789abcdef"):
            raise self._fault("a bad escape")
        self._at = start + 4
        return int(digits.decode(), 16)

    def _peek(self) -> int:
        data = self._data
        while self._at < len(data):
            if data[self._at] not in _SPACE:
                return data[self._at]
            self._at += 1
        return -1

    def _take(self, byte: int) -> bool:
        if self._peek() != byte:
            return False
        self._at += 1
        return True

    def _expect(self, byte: int) -> None:
        if not self._take(byte):
            raise self._fault("expected " + chr(byte))

    def _more(self, close: int) -> bool:
        if self._take(_COMMA):
            if self._peek() == close:
                raise self._fault("a comma too many before " + chr(close))
            return True
        if self._take(close):
            return False
        raise self._fault("expected , or " + chr(close))

    def _fault(self, what: str) -> ValueError:
        line = self._data[: self._at].count(b"\n") + 1
        return ValueError(f"line {line}: {what}")
