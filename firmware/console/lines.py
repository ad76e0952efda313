"""Turns typed bytes into lines, in bounded memory."""

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_COMMAND = const(200)
MAX_REQUEST = const(1536)

_SPACE = const(0x20)


class LineReader:
    def __init__(self) -> None:
        self._usual = bytearray(_MAX_COMMAND)
        self._buffer: Any = self._usual
        self.length = 0
        self.skipping = False  # the rest of a line that was refused
        self.is_request = False  # this line started with { or [
        self.fault: str | None = None  # why it cannot be used

    def typed(self) -> bytes:
        return bytes(memoryview(self._buffer)[: self.length])

    def take(self) -> bytes:
        """The whole line. Its copy takes the place of a borrowed buffer until `clear`."""
        self._buffer = line = self.typed()
        return line

    def clear(self) -> None:
        self._buffer, self.length, self.fault = self._usual, 0, None

    def feed(self, byte: int) -> bool:
        """Says whether the line is now whole, or has a `fault`. Then `clear` it."""
        if byte == 13 or byte == 10:
            self.skipping = False
            return self.length > 0
        if self.skipping:
            return False
        if byte == 8 or byte == 127:
            while self.length:  # a whole character goes, however many bytes it has
                self.length -= 1
                if self._buffer[self.length] & 0xC0 != 0x80:
                    break
            return False
        byte, length = _SPACE if byte == 9 else byte, self.length
        if not length:
            if byte == _SPACE:
                return False
            self.is_request = byte == 0x7B or byte == 0x5B
        if byte < _SPACE or length == len(self._buffer):
            self.skipping = True  # also if there is no heap for what follows
            if byte < _SPACE or length == MAX_REQUEST or not self.is_request:
                self.fault = "that is not text" if byte < _SPACE else f"a line takes {length} bytes"
                return True
            longer = bytearray(MAX_REQUEST)  # borrowed until the line's end
            longer[:length] = self._usual
            self._buffer, self.skipping = longer, False
        self._buffer[length] = byte
        self.length = length + 1
        return False
