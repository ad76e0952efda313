"""Reads whatever has one plain meaning in settings.json. docs/settings.md has the rules."""

import json

from firmware.storage import options, setting_values
from firmware.storage.settings_tokens import KEY, MAX_LENGTH, QUOTED, WORD, Tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

_OPENERS = (40, 91, 123)
_CLOSERS = (41, 93, 125)
_MAX_VALUE = 1600  # bytes, which only a led_map needs


class Reader:
    def __init__(self, file: "Any") -> None:
        self.tokens = Tokens(file)
        self._rest = self.tokens.after(0)
        self._token: Any = None
        # What `members` learns for the writer:
        self.comma_at = 0  # the end of the last value, unless a comma follows it
        self.close_at = 0  # the end of what precedes the closing brace
        self.odd = False  # something could not be read

    def settings(self, complain: "Callable[[str], None]") -> "dict[str, Any]":
        """Those that can be used."""
        found, named = {}, 0
        for key, value, line, _, _ in self.members():
            if key is None:
                if line != named:
                    complain(f"line {line}: expected a setting and its value; ignored")
                named = line
                continue
            name = f"line {line}: {json.dumps(key[:40])}"
            key = options.plain(key)
            try:
                value = setting_values.parse(key, _text(value))
            except ValueError as error:
                complain(f"{name} {error}; ignored")
                continue
            if key in found:
                complain(name + " is given twice; the last one counts")
            found[key] = value
        if self.tokens.cut_short:
            complain(f"is too long: the rest is ignored from line {self.tokens.line}")
        return found

    def members(self) -> "Iterator[tuple[str | None, bytes, int, int, int]]":
        """Each key, its value, its line, and the value's start and end. No key: a stray word."""
        self._next()
        while self._token:
            kind, text, line, _, end, before = self._next()
            if kind in (44, 59):
                self.comma_at = 0
            elif kind == 125:
                self.close_at = self.close_at or before
            elif kind != 123:
                key = _text(text)
                # A key may lack its colon, or have spaces and no quotes.
                while kind in (WORD, QUOTED) and self._in_line(line, (KEY, WORD)):
                    if self._token[0] == WORD and options.plain(key) in options.OPTIONS:
                        break
                    kind, text, _, _, end, _ = self._next()
                    key = key[:40] + " " + _text(text)
                if kind != KEY:
                    self.odd = True
                    has_value = self._in_line(line, (WORD, QUOTED) + _OPENERS)
                    if not (has_value and options.plain(key) in options.OPTIONS):
                        yield None, b"", line, 0, 0
                        continue
                value, start, end = self._value(end, options.plain(key) == "led_map")
                self.comma_at, self.close_at = self.comma_at and end, 0
                if end < MAX_LENGTH:  # else it may be cut short
                    yield key, value, line, start, end

    def _value(self, end: int, long: bool) -> tuple[bytes, int, int]:
        """Its text, start and end. Brackets are only counted, so depth costs no stack."""
        self.comma_at = 1
        if not self._token or self._token[0] not in (WORD, QUOTED) + _OPENERS:
            return b"", end, end
        kind, text, line, start, end, _ = self._next()
        most = _MAX_VALUE if long else 80
        value = bytearray(self._whole(text, start, end, most))
        if kind in _OPENERS:
            depth, has_keys = 1, False
            while depth and self._token:
                has_keys = has_keys or kind == 123 and self._token[0] == KEY
                if self._token[0] == KEY and not has_keys:  # a list that was never closed
                    break
                kind, text, _, at, end, _ = self._next()
                depth += (kind in _OPENERS) - (kind in _CLOSERS)
                if kind != 44 and len(value) < most:
                    value.extend(b" " + self._whole(text, at, end, most).strip(b"\"'\1\2\3"))
            self.odd = self.odd or depth > 0
        # Bare words run on, as in `top left`. So do numbers after a comma: 12,5 is not 12.
        while kind == WORD and self._in_line(line, (WORD, 44)):
            if self._token[0] == 44:
                self._next()
                if not (self._in_line(line, (WORD,)) and self._token[1][0] in range(43, 58)):
                    self.comma_at = 0
                    break
            _, text, _, _, end, _ = self._next()
            if len(value) < most:
                value.extend(b" " + text)
        return bytes(value) + b"?" * (len(value) >= most), start, end

    def _whole(self, text: bytes, start: int, end: int, most: int) -> bytes:
        """A token of which `text` is the beginning, as far as `most` bytes."""
        while len(text) < min(most, end - start):
            text += self.tokens.text(start + len(text), end)
        return text

    def _in_line(self, line: int, kinds: tuple[int, ...]) -> bool:
        return self._token and self._token[2] == line and self._token[0] in kinds

    def _next(self) -> "Any":
        token, self._token = self._token, None
        for self._token in self._rest:  # noqa: B020 (MicroPython's `next` takes no default)
            break
        return token


def _text(token: bytes) -> str:
    """Without its quotes, and with ? for what is not ASCII, as no key or value is."""
    if b"\\" in token:
        try:
            token = json.loads(token).encode()
        except (ValueError, AttributeError):
            pass
    token = token.strip(b"\"'\1\2\3: \t").rstrip(b".")
    if token and not 31 < min(token) <= max(token) < 127:
        token = bytes(byte if 31 < byte < 127 else 63 for byte in token)
    return token.decode()
