"""Text on its way out: JSON in pieces, and nothing in it that a terminal would act on."""

import json

from firmware.system import loader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


def to_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def pieces(value: "Any") -> "Iterator[str]":
    """A value as JSON. A generator, alone or in a dict, goes out as a list, item by item."""
    if hasattr(value, "send"):
        before = "["
        for item in value:
            yield before + to_json(item)
            before = ","
        yield "[]" if before == "[" else "]"
    elif isinstance(value, dict) and any(hasattr(item, "send") for item in value.values()):
        before = "{"
        for key, item in value.items():
            yield f'{before}"{key}":'
            yield from pieces(item)
            before = ","
        yield "}"
    else:
        yield to_json(value)


def visible(text: str) -> bytes:
    """As UTF-8, with JSON's escapes for characters that control, end or reorder a line."""
    data = text.encode()
    if len(data) == len(text) and b"\x7f" not in data:
        return data
    return loader.load("system.escapes").escaped(data)
