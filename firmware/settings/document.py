"""Reads whatever has one plain meaning in settings.json, and changes values in it while all else
stays as it was typed. docs/settings.md has the rules."""

import json

from firmware.settings import options
from firmware.settings.tokens import KEY, QUOTED, QUOTES, WORD, Token, Tokens, plain_text

MAX_BYTES = 16384
_MAX_FAULTS = 12
_MAX_TOKENS = 2500
_MAX_PLAIN_BYTES = 2048
_DEPTHS = {b"(": 1, b"[": 1, b"{": 1, b")": -1, b"]": -1, b"}": -1}
_VALUE_STARTS = (WORD, QUOTED, b"(", b"[", b"{")


class Document:
    """It keeps the values' places and not the text, so that a change needs no second reading."""

    def __init__(self, data: bytes) -> None:
        self.values: dict = {}
        self.faults: list[str] = []
        self._spans: dict[str, tuple[int, int]] = {}
        self._is_odd = False  # a change might alter how the rest reads
        self.is_cut_short = len(data) >= MAX_BYTES
        self._top = data.find(b"{") + 1  # where new keys go
        try:
            self._read_plain(data)
        except ValueError:
            self.values.clear()
            self._spans.clear()
            self._read(Tokens(data))

    def changed(self, data: bytes, changes: dict) -> "tuple[list, Document]":
        """The new file in pieces, and its document. ValueError if the changes do not fit."""
        self.values.update(changes)
        text, pieces, rest = memoryview(data), [], len(data)
        for key in sorted(changes, key=lambda key: self._spans.get(key, (0, 0)), reverse=True):
            start, end = self._spans.get(key, (self._top, self._top))
            pieces = [self._edit(data, key, start, end), text[end:rest]] + pieces
            rest = start
        pieces.insert(0, text[:rest])
        if self.is_cut_short or sum(map(len, pieces)) >= MAX_BYTES:
            raise ValueError
        is_sure = not (self._is_odd or self.faults)
        document = self if is_sure else Document(b"".join(map(bytes, pieces)))
        if document.is_cut_short or document.values != self.values:
            raise ValueError
        return pieces, document

    def _edit(self, data: bytes, key: str, start: int, end: int) -> bytes:
        """What replaces that part. The places after it move."""
        old, value = data[start:end], json.dumps(self.values[key]).encode()
        before = after = b""
        if key not in self._spans:
            newline = b"\r\n" if b"\r" in data[:256] else b"\n"
            before = (newline + b"  " if start else b"") + f'"{key}": '.encode()
            after = (b"," if self._spans or self.faults else b"") + (b"" if start else newline)
        elif old[:1] in _DEPTHS and (b"/" in old or b"#" in old):  # a list with comments in it
            after = b" /* was " + old.replace(b"*/", b"* /") + b" */"
        growth = len(before + value + after) - len(old)
        for other, (other_start, other_end) in list(self._spans.items()):
            if other_start >= end:
                self._spans[other] = other_start + growth, other_end + growth
        self._spans[key] = start + len(before), start + len(before + value)
        return before + value + after

    def _read_plain(self, data: bytes) -> None:
        """Five times as quick as `_read`, for flat JSON with no fault. Else ValueError."""
        given = None if len(data) > _MAX_PLAIN_BYTES or b"[" in data else json.loads(data)
        if not isinstance(given, dict):
            raise ValueError
        for key, raw in given.items():
            self.values[key] = options.parse(key, raw)
            typed = json.dumps(raw).encode()
            start = data.index(typed, data.index(f'"{key}":'.encode()) + len(key) + 3)
            self._spans[key] = start, start + len(typed)
        # MicroPython's json passes over stray words and keys given twice, but the length tells.
        if len(json.dumps(given, separators=(",", ":"))) != sum(map(len, data.split())):
            raise ValueError

    def _read(self, tokens: Tokens) -> None:
        self._top = tokens.next.end if tokens.next.kind == b"{" else 0
        while tokens.next.kind and tokens.count < _MAX_TOKENS:
            self._read_member(tokens)
        if self.is_cut_short or tokens.next.kind:
            self.is_cut_short = True
            self.faults.append(f"is too long: the rest is ignored from line {tokens.next.line}")
        self._is_odd |= tokens.is_unclosed or tokens.count > _MAX_TOKENS // 2

    def _read_member(self, tokens: Tokens) -> None:
        """A key may lack its colon, or have spaces and no quotes."""
        token = tokens.take()
        if token.kind in (b"{", b"}", b",", b";"):
            return
        name = plain_text(token.text)
        while token.kind in (WORD, QUOTED) and tokens.follows(token, (KEY, WORD)):
            if tokens.next.kind == WORD and options.plain(name) in options.OPTIONS:
                break
            token = tokens.take()
            name = name[:40] + " " + plain_text(token.text)
        key = options.plain(name)
        self._is_odd |= token.kind != KEY
        has_value = key in options.OPTIONS and tokens.follows(token, _VALUE_STARTS)
        if token.kind != KEY and not has_value:
            self._complain(token, "expected a setting and its value; ignored")
            return
        text, start, end = self._read_value(tokens, token)
        fault = "is given twice; the last one counts" if key in self.values else None
        try:
            self.values[key] = options.parse(key, plain_text(text) if end < MAX_BYTES else "?")
        except ValueError as error:
            fault = f"{error}; ignored"
        if fault:
            self._complain(token, f"{json.dumps(name[:40])} {fault}")
        if key in options.OPTIONS:
            self._spans[key] = start, end

    def _read_value(self, tokens: Tokens, key: Token) -> tuple[bytes, int, int]:
        """Its text, start and end."""
        if tokens.next.kind not in _VALUE_STARTS:
            return b"", key.end, key.end
        first = last = tokens.take()
        text, depth, has_keys = bytearray(first.text), _DEPTHS.get(first.kind, 0), False
        # A key among a list's items shows that the list was never closed.
        while depth and tokens.next.kind and tokens.count < _MAX_TOKENS:
            has_keys |= last.kind == b"{"
            if tokens.next.kind == KEY and not has_keys:
                break
            last = tokens.take()
            depth += _DEPTHS.get(last.kind, 0)
            text.extend(b" " + last.text.strip(QUOTES))
        has_no_end = first.kind != WORD and tokens.follows(last, (KEY, WORD, QUOTED))
        self._is_odd |= depth > 0 or has_no_end
        # Bare words run on, as in `top left`. So do numbers after a comma: 12,5 is not 12.
        while first.kind == WORD and tokens.follows(first, (WORD, b",")):
            token = tokens.take()
            if token.kind == WORD:
                last = token
                text.extend(b" " + last.text)
            elif tokens.next.text[:1] not in b"+-.0123456789":
                break
        return bytes(text), first.end - len(first.text), last.end

    def _complain(self, token: Token, fault: str) -> None:
        fault = f"line {token.line}: {fault}"
        if len(self.faults) < _MAX_FAULTS and fault not in self.faults:
            self.faults.append(fault)
