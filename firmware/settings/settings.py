"""The settings in force, and their file."""

import os
from binascii import crc32

from firmware.game.record import BOT, BOT_PATH
from firmware.settings import options
from firmware.settings.document import MAX_BYTES, Document
from firmware.settings.tokens import as_8_bit
from firmware.storage import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from firmware.system.log import Log

_PATH = "/settings.json"
_DRAFT = "/settings.json.new"
_EMPTY = b"{\n}\n"
_ENOENT = 2


class Settings:
    # Calls a function that writes, and makes room on the flash if need be. Given before any `save`.
    with_room: "Callable[[Callable[[], Any]], Any]"

    def __init__(self, log: "Log") -> None:
        self._log = log
        self.values: dict[str, Any] = options.defaults()
        self.problems: list[str] = []  # with the file
        self.trouble: str | None = None  # why changes are not reaching it
        self.listeners: list[Callable[[dict[str, Any]], None]] = []
        self._unsaved: dict[str, Any] = {}
        self._document: Document | None = None
        self._checksum = 0  # of the text that the document is about
        try:
            data = _read()
            self.values = self._adopt(Document(data), crc32(data))
        except OSError as error:
            self.problems = [f"settings.json: cannot be read ({error})"]
        for problem in self.problems:
            log.warning(problem)

    def checked(self, changes: "dict[str, Any]") -> "dict[str, Any]":
        """Changes from outside, as `put` takes them. Raises ValueError."""
        found = options.checked(changes, self.values)
        turns_to_bot = found.get("level") == BOT and self.values["level"] != BOT
        if turns_to_bot and not files.exists(BOT_PATH):
            raise ValueError("level cannot be bot: there is no /bot.py")
        return found

    def put(self, changes: "dict[str, Any]") -> None:
        """Put the changes in force. `save` keeps them."""
        self.values.update(changes)
        self._unsaved.update(changes)
        for listener in self.listeners:
            listener(changes)

    def save(self) -> bool:
        """Write the changes into the file; says whether all are there now."""
        if not self._unsaved:
            return True
        try:
            self.with_room(self._write)
        except OSError as error:
            if not self.trouble:
                self.trouble = f"settings.json is not being saved: the flash fails ({error})"
                self._log.warning(self.trouble)
            return False
        except MemoryError:
            return False  # the clock calls again
        self._unsaved.clear()
        self.trouble = None
        return True

    def _write(self) -> None:
        """Whole or not at all. A file that cannot take the changes is kept, and replaced."""
        data = _read()
        document, self._document = self._document, None  # a failure leaves it half changed
        if not document or crc32(data) != self._checksum:
            document = Document(data)
        try:
            pieces, document = document.changed(data, self._unsaved)
        except ValueError:
            kept = _keep_aside()
            self._log.warning(f"settings.json had an error: what you typed is kept as {kept}")
            pieces, document = Document(_EMPTY).changed(_EMPTY, document.values)
        checksum = 0
        with open(_DRAFT, "wb") as file:
            for piece in pieces:
                file.write(piece)
                checksum = crc32(piece, checksum)
        os.rename(_DRAFT, _PATH)
        self._adopt(document, checksum)

    def _adopt(self, document: Document, checksum: int) -> "dict[str, Any]":
        """Returns the settings that it stands for."""
        values, conflicts = options.resolved(document.values)
        self.problems = ["settings.json: " + fault for fault in document.faults + conflicts]
        self._document, self._checksum = document, checksum
        return values


def _read() -> bytes:
    try:
        data = files.start_of(_PATH, MAX_BYTES)
    except OSError as error:
        if error.errno != _ENOENT:
            raise
        return _EMPTY
    text = as_8_bit(data)
    if len(data) == MAX_BYTES:  # it is cut short, which a shorter text must not hide
        return text + b" " * (MAX_BYTES - len(text))
    return _EMPTY if not text or text.isspace() else text


def _keep_aside() -> str:
    """Returns the name of the copy."""
    with open(_PATH, "rb") as file, open(_DRAFT, "wb") as copy:
        while piece := file.read(1024):
            copy.write(piece)
    name = files.free_name("/settings.broken-", ".json")
    os.rename(_DRAFT, name)
    return name
