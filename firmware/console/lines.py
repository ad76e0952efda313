"""Turns typed bytes into lines, in bounded memory."""

from micropython import const

from firmware.game.text import is_valid

_MAX_COMMAND = const(200)
MAX_REQUEST = const(1536)

_OPEN_BRACE = const(0x7B)
_SPACE = const(0x20)


class Refusal(Exception):
    """The line so far cannot be used. The rest of it is skipped."""


class LineReader:
    def __init__(self) -> None:
        self._buffer = self._usual = bytearray(_MAX_COMMAND)
        self.length = 0
        self.skipping = False
        self.is_request = False  # this line, or the one just ended, started with {

    def typed(self) -> bytes:
        return bytes(memoryview(self._buffer)[: self.length])

    def feed(self, byte: int) -> str | None:
        """The line, when this byte ends one that is not empty. Raises Refusal."""
        if byte == 13 or byte == 10:
            return self._end()
        if self.skipping:
            return None
        if byte == 8 or byte == 127:
            self._rub_out()
        elif self.length or (byte != _SPACE and byte != 9):
            self._add(_SPACE if byte == 9 else byte)
        return None

    def _add(self, byte: int) -> None:
        if not self.length:
            self.is_request = byte == _OPEN_BRACE
        limit = MAX_REQUEST if self.is_request else _MAX_COMMAND
        if byte < _SPACE or self.length >= limit:
            self.skipping, self.length = True, 0
            raise Refusal("that is not text" if byte < _SPACE else f"a line takes {limit} bytes")
        if self.length == len(self._buffer):  # a long request borrows room until its end
            self._buffer = bytearray(MAX_REQUEST)
            self._buffer[:_MAX_COMMAND] = self._usual
        self._buffer[self.length] = byte
        self.length += 1

    def _rub_out(self) -> None:
        """Remove a whole character, however many bytes it has."""
        while self.length:
            self.length -= 1
            if self._buffer[self.length] & 0xC0 != 0x80:
                return

    def _end(self) -> str | None:
        data = self.typed()
        self._buffer, self.length, self.skipping = self._usual, 0, False
        try:
            line = data.decode()
            if is_valid(line):
                return line or None
        except UnicodeError:
            pass
        raise Refusal("that is not UTF-8")
