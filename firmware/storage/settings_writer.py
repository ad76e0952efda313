"""Changes values in settings.json, and leaves all else as it was typed."""

import json

from firmware.storage import options
from firmware.storage.settings_reader import Reader
from firmware.storage.settings_tokens import MAX_LENGTH, MAX_TOKENS, Tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def write(file: "Any", out: "Any", changes: "dict[str, Any]") -> bool:
    """Copy `file` with the changes. Says whether the result is sure to read as it should."""
    reader, spans = Reader(file), {}
    for key, value, _, start, end in reader.members():
        if key and (key := options.plain(key)) in changes:
            spans[key] = start, end, json.dumps(changes[key]), value[:1] in (b"[", b"(", b"{")
    edits = sorted(spans.values())
    tokens, unit = reader.tokens, reader.tokens.unit
    if added := [key for key in changes if key not in spans]:
        lines = ",".join([f'\n  "{key}": {json.dumps(changes[key])}' for key in sorted(added)])
        at = reader.close_at or tokens.end
        file.seek(0)
        newline = "\r\n" if b"\r" in file.read(127) else "\n"
        if reader.comma_at:
            edits.append((reader.comma_at, reader.comma_at, ",", False))
        if not at:
            at, lines = tokens.length, "{" + lines + "\n}\n"
        edits.append((at, at, lines.replace("\n", newline), False))
    width, at = len(unit), 0
    for start, end, text, bracketed in edits:
        copy(file, out, at * width, start * width)
        if width == 1:
            out.write(text.encode())
        else:
            for byte in text.encode():
                out.write(unit.replace(b"?", bytes((byte,))))
        if bracketed:
            _copy_comments(file, out, start, end)
        at = end
    copy(file, out, at * width, file.seek(0, 2))
    grown = sum(len(edit[2]) for edit in edits)
    fits = tokens.length + grown <= MAX_LENGTH and tokens.count + grown < MAX_TOKENS
    return fits and not (reader.odd or tokens.unclosed)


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
    for at in range(start, end, 127):
        out.write(file.read(min(127, end - at)))
