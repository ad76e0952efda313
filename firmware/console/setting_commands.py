"""The typed commands on the settings."""

from firmware.console.typed import Group, split
from firmware.storage import options
from firmware.system.json_out import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


class Commands(Group):
    def settings(self, rest: str) -> "Iterator[str]":
        settings = self._service.settings.get_settings()
        for key in sorted(settings["values"]):
            yield options.describe(key, settings["values"][key])
        yield from settings["problems"]

    def get(self, rest: str) -> "Iterator[str]":
        yield self._describe(rest)

    def set(self, rest: str) -> "Iterator[str]":
        key, value = split(rest.replace("=", " "))
        self._describe(key)
        yield ""
        saved = self._service.settings.set_settings({key: value.strip('"')})
        notes = "" if saved else ", but is not saved"
        if options.plain(key) in options.NEED_RESTART:
            notes += ", from the next power-up"
        yield "ok: " + self._describe(key) + notes

    def _describe(self, key: str) -> str:
        key, values = options.plain(key), self._service.settings.get_settings()["values"]
        if key not in values:
            raise ValueError(f"{to_json(key[:40])} is not a setting; type settings")
        return options.describe(key, values[key])
