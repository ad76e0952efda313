"""The settings in force."""

from firmware import heap
from firmware.storage import files, options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from firmware.console.log import Log

PATH = "/settings.json"


class Settings:
    def __init__(self, log: "Log") -> None:
        self._log = log
        self.values: dict[str, Any] = {key: option[0] for key, option in options.OPTIONS.items()}
        self.problems: list[str] = []  # with the file, as it was at boot
        self.listeners: list[Callable[[], None]] = []
        self._unsaved: dict[str, Any] = {}
        try:
            if files.exists(PATH):
                heap.make_room("storage.settings_file")
                from firmware.storage import settings_file

                settings_file.load(PATH, self.values, self._complain)
        except OSError as error:
            self._complain(f"cannot be read ({error})")

    def change(self, changes: "dict[str, Any]") -> None:
        """Put all of the changes in force, or raise ValueError and none. `save` keeps them."""
        checked = {}
        for key, raw in changes.items():
            key = options.plain(key)
            try:
                checked[key] = options.parse(key, raw)
            except ValueError as error:
                raise ValueError(f"{key[:40]} {error}")
        values = self.values.copy()
        values.update(checked)
        shared = options.shared_pin(values)
        if shared:
            raise ValueError(f"{shared[0]} and {shared[1]} cannot both be GP{values[shared[0]]}")
        self.values.update(checked)
        self._unsaved.update(checked)
        for listener in self.listeners:
            listener()

    def save(self) -> bool:
        """Write the changes into the file; says whether all are there now."""
        if not self._unsaved:
            return True
        heap.make_room("storage.settings_file")
        from firmware.storage import settings_file

        try:
            kept = settings_file.update(PATH, self._unsaved)
        except OSError as error:
            self._log.warning(f"settings.json is not being saved: the flash fails ({error})")
            return False
        if kept:
            self._log.warning(f"settings.json had an error: what you typed is kept as {kept}")
        self._unsaved = {}
        return True

    def _complain(self, problem: str) -> None:
        if len(self.problems) < 30:
            self.problems.append("settings.json: " + problem)
            self._log.warning(self.problems[-1])
