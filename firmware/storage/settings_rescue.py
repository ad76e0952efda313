"""Checks a change to a settings.json that is so odd that the change may not be read back."""

import os

from firmware.storage import files
from firmware.storage.settings_reader import Reader
from firmware.storage.settings_writer import copy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def check(path: str, draft: str, changes: "dict[str, Any]") -> "tuple[str | None, dict[str, Any]]":
    """Where `path` is now kept, if the draft will not do, and the settings that it should hold."""
    wanted = _read(path)[0]
    wanted.update(changes)
    if _read(draft) == (wanted, False):
        return None, wanted
    with open(path, "rb") as file, open(draft, "wb") as out:
        copy(file, out, 0, file.seek(0, 2))
    kept = files.free_name("/settings.broken-", ".json")
    os.rename(draft, kept)
    return kept, wanted


def _read(path: str) -> "tuple[dict[str, Any], bool]":
    with open(path, "rb") as file:
        reader = Reader(file)
        return reader.settings(lambda _: None), reader.tokens.cut_short
