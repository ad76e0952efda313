"""Reads settings.json as people write it, and changes it without disturbing what they wrote."""

import json
import os

from firmware.game.text import utf8
from firmware.storage import files, options
from firmware.storage.strict_json import Reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_MAX_BYTES = 8192


def load(path: str, values: "dict[str, Any]", complain: "Callable[[str], None]") -> None:
    """Put what can be used into `values`, and complain of the rest."""
    _, members, fault = _read(path)
    seen = set()
    for key, raw, _, _ in members:
        name = json.dumps(key[:40])
        key = options.plain(key)
        try:
            values[key] = options.parse(key, raw)
        except ValueError as error:
            complain(f"{name} {error}; ignored")
        if key in seen:
            complain(f"{name} is given twice; the last one counts")
        seen.add(key)
    if fault:
        complain(f"{fault}; the rest is ignored")
    shared = options.shared_pin(values)
    while shared:
        complain(f"{shared[0]} and {shared[1]} are both GP{values[shared[0]]}; using the defaults")
        for key in shared:
            values[key] = options.OPTIONS[key][0]
        shared = options.shared_pin(values)


def update(path: str, changes: "dict[str, Any]") -> str | None:
    """Write the changes. A file with a syntax error is kept whole: returns under which name."""
    text, members, fault = _read(path) if files.exists(path) else (b"", [], "")
    if fault or not members:
        text = (text[: members[-1][3]] if members else b"{") + b"\n}\n"
    pending = changes.copy()
    end = members[-1][3] if members else 1
    head, tail = text[:end], text[end:]
    for key, _, start, stop in reversed(members):
        key = options.plain(key)
        if key in pending:
            head = head[:start] + json.dumps(pending.pop(key)).encode() + head[stop:]
    newline = "\r\n" if b"\r\n" in text else "\n"
    for key in sorted(pending):
        comma = "" if head == b"{" else ","
        head += f'{comma}{newline}  "{key}": {json.dumps(pending[key])}'.encode()
    kept = _keep_copy(path) if fault else None
    with open(path + ".new", "wb") as file:
        file.write(head + tail)
    os.rename(path + ".new", path)
    return kept


def _keep_copy(path: str) -> str:
    kept = files.free_name("/settings.broken-", ".json")
    with open(path, "rb") as source, open(kept, "wb") as target:
        while chunk := source.read(256):
            target.write(chunk)
    return kept


def _read(path: str) -> "tuple[bytes, list[tuple[str, Any, int, int]], str]":
    """The text as UTF-8, its members up to the first syntax error, and that error."""
    text, members = b"", []
    if os.stat(path)[6] > _MAX_BYTES:
        return text, members, f"is larger than {_MAX_BYTES} bytes"
    try:
        with open(path, "rb") as file:
            text = _as_utf8(file.read())
        if text.strip():
            for member in Reader(text).members():
                members.append(member)
    except ValueError as error:
        after = f" (after {json.dumps(members[-1][0][:40])})" if members else ""
        return text, members, f"{error}{after}"
    return text, members, ""


def _as_utf8(data: bytes) -> bytes:
    if data[:2] in (b"\xff\xfe", b"\xfe\xff") or b"\0" in data[:2]:
        data = _from_utf16(data, high=int(data[0] == 0xFF or data[0] not in (0, 0xFE)))
    return data[3:] if data.startswith(b"\xef\xbb\xbf") else data


def _from_utf16(data: bytes, high: int) -> bytes:
    if len(data) % 2:
        raise ValueError("is cut short UTF-16")
    text, first_half = bytearray(), 0
    for at in range(0, len(data), 2):
        code = data[at + high] << 8 | data[at + 1 - high]
        if bool(first_half) != (0xDC00 <= code < 0xE000):
            raise ValueError("is not valid UTF-16")
        if first_half:
            code, first_half = 0x10000 + (first_half - 0xD800 << 10) + code - 0xDC00, 0
        elif 0xD800 <= code < 0xDC00:
            first_half = code
            continue
        text.extend(utf8(code))
    return bytes(text)
