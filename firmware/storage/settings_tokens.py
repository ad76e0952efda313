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
# MicroPython finds a number in a tuple, but not in bytes.
_MARKS = const((44, 58, 59, 61, 40, 41, 91, 93, 123, 125))  # , : ; = ( ) [ ] { }
_WORD_ENDS = const((35, 47, 44, 58, 59, 61, 40, 41, 91, 93, 123, 125))  # also # and /


class Tokens:
    """A place counts code units: bytes, or pairs of them in UTF-16."""

    def __init__(self, file: "Any") -> None:
        self._file = file
        self._data, self._start = b"", 0
        file.seek(0)
        head = file.read(4)
        self.unit = b"?"  # how the file writes that character
        if b"\0" in head or head[:2] in (b"\xff\xfe", b"\xfe\xff"):
            from firmware.storage import settings_unicode

            self.unit = settings_unicode.unit_of(head)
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
            if kind < 0:
                return
            start, line, before = at, self.line, self.end
            if kind in _MARKS:
                at += 1
            elif kind in (34, 39, 1, 2) and (at := self._quoted(at, kind)) > start:
                kind = QUOTED
            else:
                kind, at = WORD, self._find(at + 1, _WORD_ENDS, 32)
            end = self.end = at
            text = self.text(start, end)
            at = self._skip(at)
            if kind <= QUOTED and self._byte(at) in (58, 61):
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
            if byte > 59 or byte == 34:
                return at
            if 8 < byte <= 32 or byte == 0:
                at += 1
                if byte == 10 or byte == 13 and self._byte(at) != 10:
                    self.line += 1
                continue
            second = self._byte(at + 1) if byte == 47 else 0
            if second == 42 and (end := self._block_comment(at + 2)):
                at = end
            elif byte == 35 or second in (42, 47) or byte == 59 and self._starts_line(at):
                at = self._find(at, (10, 13), 0)
            else:
                return at
            self.end = at

    def _starts_line(self, at: int) -> bool:
        return not self.end or self._find(self.end, (10, 13), 0) < at

    def _block_comment(self, at: int) -> int:
        """Its end, or 0 if it has none."""
        line = self.line
        while self._comments_close:
            at = self._find(at, (10, 42), 0) + 1
            byte = self._byte(at - 1)
            if byte == 42 and self._byte(at) == 47:
                self.line = line
                return at + 1
            line += byte == 10
            self._comments_close = byte >= 0
        self.unclosed = True
        return 0

    def _quoted(self, start: int, quote: int) -> int:
        """Its end, or `start` if it has none in its line. 1 and 2 are curly quotes."""
        ends = (92, quote, 34 if quote == 1 else 39 if quote == 2 else 10, 10, 13)
        at = start + 1
        while (byte := self._byte(at := self._find(at, ends, 0))) == 92:
            at += 1 if self._byte(at + 1) in (10, 13) else 2
        if byte in (10, 13, -1):
            self.unclosed = True
            return start
        while self._byte(at + 1) == 3:  # the rest of a curly quote's bytes
            at += 1
        return at + 1

    def _find(self, at: int, ends: tuple[int, ...], blank: int) -> int:
        """The next of `ends`, or of the bytes from 9 to `blank`, or the end of the file."""
        while self._byte(at) >= 0:
            data = self._data
            for index in range(at - self._start, len(data)):
                byte = data[index]
                if not 93 < byte < 123 and (byte in ends or blank >= byte > 8):  # letters: quickly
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
            return -1
        self._read(at)
        return self._data[0]

    def _read(self, at: int) -> None:
        # With two more at each end, since a character may lie across the window's edge.
        margin, width = min(at, 2), len(self.unit)
        self._file.seek((at - margin) * width)
        data = self._file.read((_WINDOW + 4) * width)
        if width > 1 or max(data) > 127:
            from firmware.storage import settings_unicode

            data = settings_unicode.narrow(data, self.unit)
        self._data, self._start = data[margin : margin + min(_WINDOW, MAX_LENGTH - at)], at
