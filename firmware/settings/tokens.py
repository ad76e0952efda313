"""Splits settings.json into words and marks, as people, editors and Python write it."""

import json

# The kinds of token. A mark's kind is the mark itself, and the end's is empty.
KEY = b"key"  # a word or a quoted text, with the colon after it
WORD = b"word"
QUOTED = b"quoted"
_COMMENT = b"comment"

_MARKS = b",:;=()[]{}"
_WORD_ENDS = set(_MARKS + b"#/ \t\n")
_IN_A_ROW_OF_NUMBERS = b"0123456789,- \t\n"
# \1 and \2 stand in for curly quotes, and \3 for the rest of their bytes, so that no place shifts.
QUOTES = b"\"'\1\2\3"
_CLOSING = {b'"': b'"', b"'": b"'", b"\1": b'"\1', b"\2": b"'\2"}
_STAND_INS = (
    (b"\1\3\3", "“”„«»"),
    (b"\2\3\3", "‘’‚"),
    (b"   ", "\ufeff\u00a0\u2002\u2003\u2009\u200b\u202f\u3000"),
)
_WINDOWS_1252 = {0x84: 1, 0x93: 1, 0x94: 1, 0x91: 2, 0x92: 2, 0xA0: 0x20}


def as_8_bit(data: bytes) -> bytes:
    """Without a byte order mark, and UTF-16 as UTF-8. MicroPython has no codec for that."""
    if b"\0" not in data[:2] and data[:2] not in (b"\xff\xfe", b"\xfe\xff"):
        return data[3:] if data[:3] == b"\xef\xbb\xbf" else data
    order = "big" if data[:1] in b"\0\xfe" else "little"
    text, high = bytearray(), 0
    for at in range(0, len(data), 2):
        code = int.from_bytes(data[at : at + 2], order)
        if 0xD800 <= code < 0xDC00:
            high = code - 0xD800
        elif 0xDC00 <= code < 0xE000:
            text.extend(chr(0x10000 + (high << 10) + code - 0xDC00).encode())
        elif code not in (0, 0xFEFF):
            text.extend(chr(code).encode())
    return bytes(text)


def plain_text(token: bytes) -> str:
    """Without its quotes, and with ? for what is not ASCII, as no key or value is."""
    if b"\\" in token:
        try:
            token = json.loads(token).encode()
        except (ValueError, AttributeError):
            pass
    token = token.strip(QUOTES + b": \t").rstrip(b".").replace(b"\n", b" ")
    if token and (min(token) < 0x09 or max(token) > 0x7E):
        token = bytes(byte if 0x09 <= byte <= 0x7E else 0x3F for byte in token)
    return token.decode()


def _with_stand_ins(text: bytes) -> bytes:
    try:
        if len(text.decode()) != len(text):
            for stand_in, characters in _STAND_INS:
                for old in [character.encode() for character in characters]:
                    text = text.replace(old, stand_in[: len(old)])
    except UnicodeError:
        text = bytes(_WINDOWS_1252.get(byte, byte) for byte in text)
    return text.replace(b"\r\n", b"\n ").replace(b"\r", b"\n") if b"\r" in text else text


class Token:
    def __init__(self, kind: bytes, text: bytes, end: int, line: int) -> None:
        self.kind, self.text, self.end, self.line = kind, text, end, line


class Tokens:
    def __init__(self, text: bytes) -> None:
        self.count = 0
        self.is_unclosed = False  # a quote or a comment was
        self._text, self._end, self._line = _with_stand_ins(text), 0, 1
        self.next = self._after_next = self._read()
        self.take()

    def take(self) -> Token:
        taken, self.next, self._after_next = self.next, self._after_next, self._read()
        if self._after_next.kind in (b":", b"=") and self.next.kind in (WORD, QUOTED):
            self.next.kind, self.next.end = KEY, self._after_next.end
            self._after_next = self._read()
        return taken

    def follows(self, token: Token, kinds: tuple[bytes, ...]) -> bool:
        """Whether the next is of one of those kinds, and in that token's line."""
        return self.next.line == token.line and self.next.kind in kinds

    def _read(self) -> Token:
        text, before, at = self._text, self._end, self._end
        while True:
            window = text[at : at + 24]
            rest = window.lstrip()
            at += len(window) - len(rest)
            if rest or not window:
                kind, end = self._scan(at, rest[:1], before)
                if kind != _COMMENT:
                    break
                at = end
        line = self._line + text.count(b"\n", before, at)
        self._end, self._line = end, line + text.count(b"\n", at, end)
        self.count += 1
        return Token(kind, text[at:end], end, line)

    def _scan(self, at: int, first: bytes, before: int) -> tuple[bytes, int]:
        """The kind and the end of what starts there. `before` is the end of the last token."""
        text, two = self._text, self._text[at : at + 2]
        if first in _CLOSING and (end := self._end_of_quote(at + 1, tuple(_CLOSING[first]))):
            return QUOTED, end
        if two == b"/*":
            if (end := text.find(b"*/", at + 2)) > 0:
                return _COMMENT, end + 2
            self.is_unclosed = True
        starts_remark = first == b";" and (not before or b"\n" in text[before:at])
        if two in (b"//", b"/*") or first == b"#" or starts_remark:
            end = text.find(b"\n", at)
            return _COMMENT, len(text) if end < 0 else end
        end = text.find(b"]", at) if first == b"[" else -1
        if end > 0 and not text[at + 1 : end].strip(_IN_A_ROW_OF_NUMBERS):
            return QUOTED, end + 1  # at one go, since a led_map has hundreds
        if first in _MARKS:
            return first, at + len(first)
        end = at + 1
        while end < len(text) and text[end] not in _WORD_ENDS:
            end += 1
        return WORD, end

    def _end_of_quote(self, start: int, closing: tuple[int, ...]) -> int:
        """0 if it has none in its line."""
        text, is_escaped = self._text, False
        for at in range(start, len(text)):
            byte = text[at]
            if byte in closing and not is_escaped:
                return at + 1 + text.count(b"\3", at, at + 3)
            if byte == 0x0A:
                break
            is_escaped = byte == 0x5C and not is_escaped
        self.is_unclosed = True
        return 0
