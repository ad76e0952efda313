"""Reads whatever has one plain meaning in settings.json, and changes values in it while all else
stays as it was typed. docs/settings.md has the rules."""

import json

from micropython import const

from firmware.settings import options
from firmware.settings.tokens import KEY, MAX_LENGTH, MAX_TOKENS, QUOTED, WORD, Tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

_SPACE = const(32)
_PLUS = const(43)
_COMMA = const(44)
_NINE = const(57)
_SEMICOLON = const(59)
_QUESTION_MARK = const(63)
_OPEN_BRACE = const(123)
_CLOSE_BRACE = const(125)
_TILDE = const(126)
_OPENERS = tuple(b"([{")
_CLOSERS = tuple(b")]}")
_VALUE_STARTS = (WORD, QUOTED) + _OPENERS
_QUOTES = const(b"\"'\1\2\3")  # with the stand-ins that `Tokens` has for curly ones

_MAX_VALUE_BYTES = const(80)
_MAX_MAP_BYTES = const(1600)
_CHUNK_BYTES = const(127)

# The fields of a token.
_KIND = const(0)
_TEXT = const(1)
_LINE = const(2)


def read(file: "Any", complain: "Callable[[str], None]") -> "dict[str, Any]":
    """The settings that can be used."""
    return _Document(Tokens(file)).settings(complain)


def write(file: "Any", out: "Any", changes: "dict[str, Any]") -> bool:
    """Copy `file` with the changes. Says whether the result is sure to read as it should."""
    return _Document(Tokens(file)).write(file, out, changes)


def rescue(file: "Any", draft: "Any", changes: "dict[str, Any]") -> "dict[str, Any] | None":
    """The settings that a draft from `write` should hold, or None if it does hold them."""
    wanted = read(file, _ignore)
    wanted.update(changes)
    tokens = Tokens(draft)
    if _Document(tokens).settings(_ignore) == wanted and not tokens.cut_short:
        return None
    return wanted


def _ignore(complaint: str) -> None:
    pass


class _Document:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._rest = self._tokens.after(0)
        self._token: Any = None  # the one that `_next` gives next
        # What `_members` learns for `write`:
        self._comma_at = 0  # the end of the last value, unless a comma follows it
        self._close_at = 0  # the end of what precedes the closing brace
        self._is_odd = False  # something could not be read

    def settings(self, complain: "Callable[[str], None]") -> "dict[str, Any]":
        """Those that can be used."""
        found = {}
        named = 0  # the last line with a stray word
        for key, value, line, _, _ in self._members(_MAX_MAP_BYTES):
            if key is None:
                if line != named:
                    complain(f"line {line}: expected a setting and its value; ignored")
                named = line
                continue
            name = f"line {line}: {json.dumps(key[:40])}"
            key = options.plain(key)
            try:
                value = options.parse(key, _text(value))
            except ValueError as error:
                complain(f"{name} {error}; ignored")
                continue
            if key in found:
                complain(name + " is given twice; the last one counts")
            found[key] = value
        if self._tokens.cut_short:
            complain(f"is too long: the rest is ignored from line {self._tokens.line}")
        return found

    def write(self, file: "Any", out: "Any", changes: "dict[str, Any]") -> bool:
        edits = self._edits(file, changes)
        tokens = self._tokens
        width, at = len(tokens.unit), 0
        for start, end, text, bracketed in edits:
            copy(file, out, at * width, start * width)
            if width == 1:
                out.write(text.encode())
            else:
                for byte in text.encode():
                    out.write(tokens.unit.replace(b"?", bytes((byte,))))
            if bracketed:
                _copy_comments(file, out, start, end)
            at = end
        copy(file, out, at * width, file.seek(0, 2))
        grown = sum(len(text) for _, _, text, _ in edits)
        fits = tokens.length + grown <= MAX_LENGTH and tokens.count + grown < MAX_TOKENS
        return fits and not (self._is_odd or tokens.unclosed)

    def _edits(self, file: "Any", changes: "dict[str, Any]") -> list[tuple[int, int, str, bool]]:
        """In the file's order: start, end, the new text, and whether the old is in brackets."""
        spans = {}
        for key, value, _, start, end in self._members(_MAX_VALUE_BYTES):
            if key and (key := options.plain(key)) in changes:
                spans[key] = start, end, json.dumps(changes[key]), value[:1] in (b"[", b"(", b"{")
        edits = sorted(spans.values())
        if added := [key for key in sorted(changes) if key not in spans]:
            lines = ",".join([f'\n  "{key}": {json.dumps(changes[key])}' for key in added])
            at = self._close_at or self._tokens.end
            file.seek(0)
            newline = "\r\n" if b"\r" in file.read(_CHUNK_BYTES) else "\n"
            if self._comma_at:
                edits.append((self._comma_at, self._comma_at, ",", False))
            if not at:  # the file is blank
                at, lines = self._tokens.length, "{" + lines + "\n}\n"
            edits.append((at, at, lines.replace("\n", newline), False))
        return edits

    def _members(self, map_bytes: int) -> "Iterator[tuple[str | None, bytes, int, int, int]]":
        """Each key, its value, its line, and the value's start and end. No key: a stray word.

        Of a `led_map`, only so many bytes are read.
        """
        self._next()
        while self._token:
            kind, text, line, _, end, before = self._next()
            if kind in (_COMMA, _SEMICOLON):
                self._comma_at = 0
            elif kind == _CLOSE_BRACE:
                self._close_at = self._close_at or before
            elif kind != _OPEN_BRACE:
                key = _text(text)
                # A key may lack its colon, or have spaces and no quotes.
                while kind in (WORD, QUOTED) and self._in_line(line, (KEY, WORD)):
                    if self._token[_KIND] == WORD and options.plain(key) in options.OPTIONS:
                        break
                    kind, text, _, _, end, _ = self._next()
                    key = key[:40] + " " + _text(text)
                if kind != KEY:
                    self._is_odd = True
                    has_value = self._in_line(line, _VALUE_STARTS)
                    if not (has_value and options.plain(key) in options.OPTIONS):
                        yield None, b"", line, 0, 0
                        continue
                most = map_bytes if options.plain(key) == "led_map" else _MAX_VALUE_BYTES
                value, start, end, has_comma = self._value(end, most)
                self._comma_at = 0 if has_comma else end
                self._close_at = 0
                if end < MAX_LENGTH:  # else it may be cut short
                    yield key, value, line, start, end

    def _value(self, end: int, most: int) -> tuple[bytes, int, int, bool]:
        """Its text, start and end, and whether a comma after it was read too."""
        has_comma = False
        if not self._token or self._token[_KIND] not in _VALUE_STARTS:
            return b"", end, end, has_comma
        kind, text, line, start, end, _ = self._next()
        value = bytearray(self._whole(text, start, end, most))
        if kind in _OPENERS:
            depth, has_keys = 1, False  # brackets are only counted, so depth costs no stack
            while depth and self._token:
                if self._token[_KIND] == KEY and not has_keys:
                    if kind != _OPEN_BRACE:  # a list that was never closed
                        break
                    has_keys = True
                kind, text, _, at, end, _ = self._next()
                if kind in _OPENERS:
                    depth += 1
                elif kind in _CLOSERS:
                    depth -= 1
                if kind != _COMMA and len(value) < most:
                    value.extend(b" " + self._whole(text, at, end, most).strip(_QUOTES))
            if depth:
                self._is_odd = True
        # Bare words run on, as in `top left`. So do numbers after a comma: 12,5 is not 12.
        while kind == WORD and self._in_line(line, (WORD, _COMMA)):
            if self._token[_KIND] == _COMMA:
                self._next()
                # A number starts with one of +-. or a digit.
                if not (self._in_line(line, (WORD,)) and _PLUS <= self._token[_TEXT][0] <= _NINE):
                    has_comma = True
                    break
            _, text, _, _, end, _ = self._next()
            if len(value) < most:
                value.extend(b" " + text)
        if len(value) >= most:
            value.append(_QUESTION_MARK)  # so that its beginning does not pass for the whole
        return bytes(value), start, end, has_comma

    def _whole(self, text: bytes, start: int, end: int, most: int) -> bytes:
        """A token of which `text` is the beginning, as far as `most` bytes."""
        while len(text) < min(most, end - start):
            text += self._tokens.text(start + len(text), end)
        return text

    def _in_line(self, line: int, kinds: tuple[int, ...]) -> bool:
        return self._token and self._token[_LINE] == line and self._token[_KIND] in kinds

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
    token = token.strip(_QUOTES + b": \t").rstrip(b".")
    if token and not _SPACE <= min(token) <= max(token) <= _TILDE:
        token = bytes(byte if _SPACE <= byte <= _TILDE else _QUESTION_MARK for byte in token)
    return token.decode()


def _copy_comments(file: "Any", out: "Any", at: int, end: int) -> None:
    """Those among the items of a list that is being replaced."""
    tokens = Tokens(file)
    for _, _, _, start, token_end, before in tokens.after(at):
        if start >= end:
            break
        if before > at:
            copy(file, out, at * len(tokens.unit), start * len(tokens.unit))
        at = token_end


def copy(file: "Any", out: "Any", start: int, end: int) -> None:
    file.seek(start)
    for at in range(start, end, _CHUNK_BYTES):
        out.write(file.read(min(_CHUNK_BYTES, end - at)))
