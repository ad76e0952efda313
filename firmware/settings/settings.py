"""The settings in force."""

from firmware.game.record import BOT, BOT_PATH
from firmware.settings import file, options
from firmware.storage import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from firmware.system.log import Log

_PATH = "/settings.json"


class Settings:
    # Calls a function that writes, and makes room on the flash if need be. Given before any `save`.
    with_room: "Callable[[Callable[[], Any]], Any]"

    def __init__(self, log: "Log") -> None:
        self._log = log
        self.values: dict[str, Any] = {key: option[0] for key, option in options.OPTIONS.items()}
        self.problems: list[str] = []  # with the file
        self.trouble: str | None = None  # why changes are not reaching it
        self.listeners: list[Callable[[dict[str, Any]], None]] = []
        self._unsaved: dict[str, Any] = {}
        self._read(self.values)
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
            kept = self.with_room(self._write)
        except OSError as error:
            if not self.trouble:
                self.trouble = f"settings.json is not being saved: the flash fails ({error})"
                self._log.warning(self.trouble)
            return False
        except MemoryError:
            return False  # the clock calls again
        self._unsaved.clear()
        self.trouble = None
        if self.problems:
            self._read(self.values.copy())
        if kept:
            self._log.warning(f"settings.json had an error: what you typed is kept as {kept}")
        return True

    def _read(self, values: "dict[str, Any]") -> None:
        self.problems.clear()
        try:
            if files.exists(_PATH):
                file.load(_PATH, values, self._complain)
        except OSError as error:
            self._complain(f"cannot be read ({error})")

    def _write(self) -> str | None:
        return file.update(_PATH, self._unsaved)

    def _complain(self, problem: str) -> None:
        if len(self.problems) < 12:
            self.problems.append("settings.json: " + problem)
