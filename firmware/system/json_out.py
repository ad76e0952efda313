"""Text on its way out: JSON in pieces, and nothing in it that a terminal would act on."""

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# The first and last of each run of control and format characters.
_HIDDEN = (
    0x7F, 0x9F, 0xAD, 0xAD, 0x61C, 0x61C, 0x180E, 0x180E, 0x200B, 0x200F, 0x2028, 0x202E,
    0x2060, 0x206F, 0xFEFF, 0xFEFF, 0xFFF9, 0xFFFB, 0xE0000, 0xE007F,
)  # fmt: skip
# The bytes with which UTF-8 starts any of them.
_HIDDEN_LEADS = b"\x7f\xc2\xd8\xe1\xe2\xef\xf3"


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
    data = text.encode()
    if len(data) == len(text) and b"\x7f" not in data:
        return data
    for lead in _HIDDEN_LEADS:
        size = 1 if lead < 0xC0 else 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
        mark, at = bytes((lead,)), 0
        while (at := data.find(mark, at)) >= 0:
            code = ord(data[at : at + size].decode())
            if _is_hidden(code):
                data = data[:at] + _escape(code).encode() + data[at + size :]
            at += 1
    return data


def _is_hidden(code: int) -> bool:
    for run in range(0, len(_HIDDEN), 2):
        if _HIDDEN[run] <= code <= _HIDDEN[run + 1]:
            return True
    return False


def _escape(code: int) -> str:
    if code < 0x10000:
        return "\\u%04x" % code
    return _escape(0xD7C0 + (code >> 10)) + _escape(0xDC00 | code & 0x3FF)
