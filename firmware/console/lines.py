"""Turns typed bytes into lines, in one buffer."""

from micropython import const

from firmware.console import MAX_REQUEST
from firmware.game.errors import is_text

_MAX_COMMAND = const(200)

_BACKSPACE = const(8)
_TAB = const(9)
_NEWLINE = const(10)
_RETURN = const(13)
_SPACE = const(32)
_OPEN_LIST = const(91)
_OPEN_OBJECT = const(123)
_DELETE = const(127)


class LineReader:
    def __init__(self) -> None:
        self.is_skipping = False  # the rest of a line that was refused
        self.is_request = False  # this line started with { or [
        self.fault: str | None = None  # why it cannot be used
        self._buffer = bytearray(MAX_REQUEST)
        self._length = 0
        self._limit = 0  # of this line, once it has begun

    def typed(self) -> bytes:
        return bytes(memoryview(self._buffer)[: self._length])

    def clear(self) -> None:
        self._length = self._limit = 0
        self.fault = None

    def feed(self, byte: int) -> bool:
        """Says whether the line is now whole, or has a `fault`. Then `clear` it."""
        length = self._length
        if byte >= _SPACE and byte != _DELETE and length < self._limit:
            self._buffer[length] = byte
            self._length = length + 1
            return False
        if byte == _RETURN or byte == _NEWLINE:
            self.is_skipping = False
            if not is_text(self.typed()):
                self.fault = "that is not UTF-8"
            return length > 0
        if self.is_skipping:
            return False
        if byte == _BACKSPACE or byte == _DELETE:
            self._erase_character()
            return False
        if byte == _TAB:
            return self.feed(_SPACE)
        if length:
            return self._refuse(byte)
        self.is_request = byte == _OPEN_OBJECT or byte == _OPEN_LIST
        if byte <= _SPACE:
            return byte < _SPACE and self._refuse(byte)
        self._limit = MAX_REQUEST if self.is_request else _MAX_COMMAND
        return self.feed(byte)

    def _erase_character(self) -> None:
        while self._length:
            self._length -= 1
            if self._buffer[self._length] & 0xC0 != 0x80:  # the first of its bytes
                break
        if not self._length:
            self.clear()

    def _refuse(self, byte: int) -> bool:
        self.is_skipping = True
        self.fault = "that is not text" if byte < _SPACE else f"a line takes {self._limit} bytes"
        return True
