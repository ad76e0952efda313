"""Text on its way out: JSON in pieces, and nothing in it that a terminal would act on."""

# Viper has casts of its own.
# ruff: noqa: F821
# pyright: reportArgumentType=false

import json

import micropython

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# The first and last of each run of control and format characters.
_HIDDEN = (
    0x7F, 0x9F, 0xAD, 0xAD, 0x61C, 0x61C, 0x180E, 0x180E, 0x200B, 0x200F, 0x2028, 0x202E,
    0x2060, 0x206F, 0xFEFF, 0xFEFF, 0xFFF9, 0xFFFB, 0xE0000, 0xE007F,
)  # fmt: skip


def to_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def is_generator(value: object) -> bool:
    return hasattr(value, "send")


def has_generator(value: "Any") -> bool:
    return type(value) is dict and any(map(is_generator, value.values()))


def pieces(fields: "dict[str, Any]") -> "Iterator[str]":
    """A dict as JSON. A generator among its values goes out as a list, item by item."""
    text = "{"
    for key, value in fields.items():
        text += f'"{key}":'
        if is_generator(value):
            text += "["
            for item in value:
                yield text + to_json(item)
                text = ","
            text = text.rstrip(",") + "],"
        else:
            text += to_json(value) + ","
    yield text.rstrip(",") + "}"


def visible(text: str) -> bytes:
    """As UTF-8, with JSON's escapes for characters that control, end or reorder a line."""
    data, at = text.encode(), 0
    while (at := _find_lead(data, at)) >= 0:
        lead = data[at]
        size = 1 if lead < 0xC0 else 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
        code = ord(data[at : at + size].decode())
        if _is_hidden(code):
            data = data[:at] + _escape(code).encode() + data[at + size :]
        at += 1
    return data


@micropython.viper
def _find_lead(text: object, start: int) -> int:
    """The place of the next byte with which UTF-8 starts a hidden character, or -1."""
    data = ptr8(text)
    for at in range(start, int(len(text))):
        if data[at] >= 0x7F:
            lead = data[at]
            if lead == 0x7F or lead == 0xC2 or lead == 0xD8 or lead == 0xEF or lead == 0xF3:
                return at
            if lead == 0xE1 or lead == 0xE2:
                return at
    return -1


def _is_hidden(code: int) -> bool:
    for run in range(0, len(_HIDDEN), 2):
        if _HIDDEN[run] <= code <= _HIDDEN[run + 1]:
            return True
    return False


def _escape(code: int) -> str:
    if code < 0x10000:
        return "\\u%04x" % code
    return _escape(0xD7C0 + (code >> 10)) + _escape(0xDC00 | code & 0x3FF)
