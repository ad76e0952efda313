"""Splits settings.json into tokens, as people, editors and Python write it, a window at a time."""

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

MAX_LENGTH = const(16384)
MAX_TOKENS = const(2500)  # a second's work, of which a change can take four
# The kinds of token, beside the marks, whose kind is their byte.
KEY = const(0)
WORD = const(1)
QUOTED = const(2)

_WINDOW = const(90)
_MAX_TEXT = const(64)

_END_OF_FILE = const(-1)
_NUL = const(0)
_TAB = const(9)
_LF = const(10)
_CR = const(13)
_SPACE = const(32)
_DOUBLE_QUOTE = const(34)
_HASH = const(35)
_SINGLE_QUOTE = const(39)
_STAR = const(42)
_SLASH = const(47)
_COLON = const(58)
_SEMICOLON = const(59)
_EQUALS = const(61)
_QUESTION_MARK = const(63)
_BACKSLASH = const(92)
_SMALL_A = const(97)
_SMALL_Z = const(122)
_LAST_ASCII = const(127)
# What stands in for a curly quote, and for the rest of its bytes in UTF-8.
_CURLY_DOUBLE = const(1)
_CURLY_SINGLE = const(2)
_FILLER = const(3)

# MicroPython finds a number in a tuple, but not in bytes.
_MARKS = tuple(b",:;=()[]{}")
_WORD_ENDS = _MARKS + (_HASH, _SLASH)
_LINE_ENDS = const((_LF, _CR))
_QUOTES = const((_DOUBLE_QUOTE, _SINGLE_QUOTE, _CURLY_DOUBLE, _CURLY_SINGLE))

_STAND_INS = (
    (_CURLY_DOUBLE, "\u201c\u201d\u201e\u00ab\u00bb"),
    (_CURLY_SINGLE, "\u2018\u2019\u201a"),
    (_SPACE, "\ufeff\u00a0\u2002\u2003\u2009\u200b\u202f\u3000"),
)
_WINDOWS_1252 = (
    (_CURLY_DOUBLE, (0x84, 0x93, 0x94)),
    (_CURLY_SINGLE, (0x91, 0x92)),
    (_SPACE, (0xA0,)),
)


class Tokens:
    """A place counts code units: bytes, or pairs of them in UTF-16."""

    def __init__(self, file: "Any") -> None:
        self._file = file
        self._data, self._start = b"", 0
        file.seek(0)
        head = file.read(4)
        self.unit = b"?"  # how the file writes that character
        if b"\0" in head or head[:2] in (b"\xff\xfe", b"\xfe\xff"):
            self.unit = _unit_of(head)
        self.length = file.seek(0, 2) // len(self.unit)
        self.cut_short = self.length > MAX_LENGTH  # the file is too long to be read to its end
        self.line, self.count = 1, 0
        self.end = 0  # of the last token or comment
        self.unclosed = False  # a quote or a comment was: an edit may change how the rest reads
        self._comments_close = True

    def after(self, at: int) -> "Iterator[tuple[int, bytes, int, int, int, int]]":
        """Each token's kind, text, line, start and end, and the end of what came before it."""
        at = self._skip(at)
        while self.count < MAX_TOKENS:
            self.count += 1
            kind = self._byte(at)
            if kind == _END_OF_FILE:
                return
            start, line, before = at, self.line, self.end
            if kind in _MARKS:
                at += 1
            elif kind in _QUOTES and (at := self._quoted(at, kind)) > start:
                kind = QUOTED
            else:
                kind, at = WORD, self._find(at + 1, _WORD_ENDS, True)
            end = self.end = at
            text = self.text(start, end)
            at = self._skip(at)
            if kind in (WORD, QUOTED) and self._byte(at) in (_COLON, _EQUALS):
                kind = KEY
                end = self.end = at + 1
                at = self._skip(end)
            yield kind, text, line, start, end, before
        self.cut_short = True

    def _skip(self, at: int) -> int:
        """Past spaces and comments."""
        while True:
            index = at - self._start  # as `_byte`, whose call costs more than all else here
            byte = self._data[index] if 0 <= index < len(self._data) else self._byte(at)
            if byte > _SEMICOLON or byte == _DOUBLE_QUOTE:  # most tokens start so
                return at
            if _TAB <= byte <= _SPACE or byte == _NUL:
                at += 1
                if byte == _LF or (byte == _CR and self._byte(at) != _LF):
                    self.line += 1
                continue
            second = self._byte(at + 1) if byte == _SLASH else _NUL
            if second == _STAR and (end := self._block_comment(at + 2)):
                at = end
            elif byte == _HASH or second in (_STAR, _SLASH):
                at = self._find(at, _LINE_ENDS)
            elif byte == _SEMICOLON and self._starts_line(at):
                at = self._find(at, _LINE_ENDS)
            else:
                return at
            self.end = at

    def _starts_line(self, at: int) -> bool:
        return not self.end or self._find(self.end, _LINE_ENDS) < at

    def _block_comment(self, at: int) -> int:
        """Its end, or 0 if it has none."""
        line = self.line
        while self._comments_close:
            at = self._find(at, (_LF, _STAR)) + 1
            byte = self._byte(at - 1)
            if byte == _STAR and self._byte(at) == _SLASH:
                self.line = line
                return at + 1
            if byte == _LF:
                line += 1
            self._comments_close = byte != _END_OF_FILE
        self.unclosed = True
        return 0

    def _quoted(self, start: int, quote: int) -> int:
        """Its end, or `start` if it has none in its line."""
        straight = quote  # a straight quote may close a curly one
        if quote == _CURLY_DOUBLE:
            straight = _DOUBLE_QUOTE
        elif quote == _CURLY_SINGLE:
            straight = _SINGLE_QUOTE
        ends = (_BACKSLASH, quote, straight, _LF, _CR)
        at = self._find(start + 1, ends)
        while self._byte(at) == _BACKSLASH:
            at += 1
            if self._byte(at) not in _LINE_ENDS:
                at += 1
            at = self._find(at, ends)
        if self._byte(at) in (_LF, _CR, _END_OF_FILE):
            self.unclosed = True
            return start
        while self._byte(at + 1) == _FILLER:
            at += 1
        return at + 1

    def _find(self, at: int, ends: tuple[int, ...], or_blank: bool = False) -> int:
        """The place of the next of `ends`, or the end of the file."""
        while self._byte(at) != _END_OF_FILE:
            data = self._data
            for index in range(at - self._start, len(data)):
                byte = data[index]
                if _SMALL_A <= byte <= _SMALL_Z:  # most bytes are, and this test is the quickest
                    continue
                if byte in ends or (or_blank and _TAB <= byte <= _SPACE):
                    return self._start + index
            at = self._start + len(data)
        return at

    def text(self, start: int, end: int) -> bytes:
        """The first 64 bytes of it, at most."""
        end = min(end, start + _MAX_TEXT)
        if start < self._start or end > self._start + len(self._data):
            self._read(start)
        return self._data[start - self._start : end - self._start]

    def _byte(self, at: int) -> int:
        index = at - self._start
        if 0 <= index < len(self._data):
            return self._data[index]
        if at >= min(self.length, MAX_LENGTH):
            return _END_OF_FILE
        self._read(at)
        return self._data[0]

    def _read(self, at: int) -> None:
        # With two more at each end, since a character may lie across the window's edge.
        margin, width = min(at, 2), len(self.unit)
        self._file.seek((at - margin) * width)
        data = self._file.read((_WINDOW + 4) * width)
        if width > 1 or max(data) > _LAST_ASCII:
            data = _narrow(data, self.unit)
        self._data, self._start = data[margin : margin + min(_WINDOW, MAX_LENGTH - at)], at


def _unit_of(head: bytes) -> bytes:
    """How a file of UTF-16 or UTF-32 that starts so writes a question mark."""
    zeros = b"\0\0\0" if b"\0\0" in head else b"\0"
    return zeros + b"?" if head[:1] in (b"\0", b"\xfe") else b"?" + zeros


def _narrow(data: bytes, unit: bytes) -> bytes:
    """One byte for each code unit, with quotes and spaces as their stand-ins."""
    width = len(unit)
    if width > 1:
        order = "big" if unit[0] == _NUL else "little"
        result = bytearray()
        for at in range(0, len(data) - width + 1, width):
            code = int.from_bytes(data[at : at + width], order)
            result.append(code if code <= _LAST_ASCII else _stand_in(code))
        return bytes(result)
    for stand_in, characters in _STAND_INS:
        filler = _SPACE if stand_in == _SPACE else _FILLER
        padded = bytes((stand_in, filler, filler))
        for character in characters:
            encoded = character.encode()
            data = data.replace(encoded, padded[: len(encoded)])
    result, last = bytearray(data), _NUL
    for at, byte in enumerate(data):
        if last <= _LAST_ASCII < byte:  # in UTF-8, those of Windows-1252 never follow ASCII
            for stand_in, codes in _WINDOWS_1252:
                if byte in codes:
                    result[at] = stand_in
        last = result[at]
    return bytes(result)


def _stand_in(code: int) -> int:
    for stand_in, characters in _STAND_INS:
        if code in map(ord, characters):
            return stand_in
    return _QUESTION_MARK
