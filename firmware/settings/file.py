"""settings.json. Plain JSON is read and changed here; all else by `text`."""

import json
import os

from micropython import const

from firmware.settings import options, text
from firmware.storage import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_MAX_PLAIN_BYTES = const(768)
_LAST_ASCII = const(126)
_EMPTY = b"{\n}\n"


def load(path: str, values: "dict[str, Any]", complain: "Callable[[str], None]") -> None:
    """Put what can be used into `values`, and complain of the rest."""
    try:
        given = _plain_json(files.start_of(path, _MAX_PLAIN_BYTES))
        values.update({key: options.parse(key, given[key]) for key in given})
    except ValueError:
        with open(path, "rb") as file:
            values.update(text.read(file, complain))
    while shared := options.shared_pin(values):
        complain(f"{shared[0]} and {shared[1]} are both GP{values[shared[0]]}; using the defaults")
        for key in shared:
            values[key] = options.OPTIONS[key][0]
    while fault := options.shape_fault(values):
        complain(f"{fault[0]}; {' and '.join(fault[1])} ignored")
        for key in fault[1]:
            values[key] = options.OPTIONS[key][0]


def update(path: str, changes: "dict[str, Any]") -> str | None:
    """Write the changes, whole or not at all.

    A file that cannot take them is replaced, and kept: returns under which name.
    """
    draft = path + ".new"
    try:
        plain = files.start_of(path, _MAX_PLAIN_BYTES) if files.exists(path) else _EMPTY
        plain = _changed(plain, changes)
    except ValueError:
        plain = None
    kept = None
    if plain:
        with open(draft, "wb") as out:
            out.write(plain)
    else:
        kept = _draft_as_typed(path, draft, changes)
    os.rename(draft, path)
    return kept


def _draft_as_typed(path: str, draft: str, changes: "dict[str, Any]") -> str | None:
    """If that would not read as it should, the draft is plain: returns where `path` is kept."""
    with open(draft, "wb") as out, open(path, "rb") as file:
        if text.write(file, out, changes):
            return None
    with open(path, "rb") as file, open(draft, "rb") as out:
        values = text.rescue(file, out, changes)
    if values is None:
        return None
    with open(path, "rb") as file, open(draft, "wb") as out:
        text.copy(file, out, 0, file.seek(0, 2))
    kept = files.free_name("/settings.broken-", ".json")
    os.rename(draft, kept)
    with open(draft, "wb") as out:
        out.write(_changed(_EMPTY, values))
    return kept


def _plain_json(data: bytes) -> "dict[str, Any]":
    """ValueError unless it is one flat object, whose keys are settings spelt as in `OPTIONS`."""
    if not 0 < len(data) < _MAX_PLAIN_BYTES or max(data) > _LAST_ASCII or data.count(b"{") != 1:
        raise ValueError
    given = None if b"[" in data or b"\\" in data else json.loads(data)
    if not isinstance(given, dict) or not all(key in options.OPTIONS for key in given):
        raise ValueError
    # MicroPython's json passes over stray words and keys given twice, but the length shows them.
    if len(json.dumps(given, separators=(",", ":"))) != sum(map(len, data.split())):
        raise ValueError
    return given


def _changed(data: bytes, changes: "dict[str, Any]") -> bytes:
    given = _plain_json(data)
    for key in sorted(changes):
        name, value = json.dumps(key).encode(), json.dumps(changes[key]).encode()
        if key in given:
            old = json.dumps(given[key]).encode()
            start = data.index(old, data.index(b":", data.index(name)))
            data = data[:start] + value + data[start + len(old) :]
        else:
            end = len(data[: data.rindex(b"}")].rstrip())
            lead = (b"," if given else b"") + (b"\r\n  " if b"\r" in data else b"\n  ")
            data = data[:end] + lead + name + b": " + value + data[end:]
        given[key] = changes[key]
    if json.loads(data) != given:
        raise ValueError
    return data
