"""The typed commands that concern the board itself and its settings."""

from firmware.console.arguments import number_in, split
from firmware.system.json_out import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from firmware.service.service import Service


class BoardCommands:
    """Each public method is the command of its name, and takes the rest of its line."""

    def __init__(self, service: "Service") -> None:
        self._service = service

    def settings(self, rest: str) -> "Iterator[str]":
        from firmware.settings import options

        settings = self._service.get_settings()
        for key in sorted(settings["values"]):
            yield options.describe(key, settings["values"][key])
        yield from settings["problems"]

    def get(self, rest: str) -> "Iterator[str]":
        yield self._setting(rest)

    def set(self, rest: str) -> "Iterator[str]":
        from firmware.settings import options

        key, value = split(rest.replace("=", " "))
        self._setting(key)
        yield ""
        saved = self._service.set_settings({key: value.strip('"')})
        notes = "" if saved else ", but is not saved yet"
        if options.plain(key) in options.NEED_RESTART:
            notes += ", from the next power-up"
        yield "ok: " + self._setting(key) + notes

    def setup(self, rest: str, screen: str = "setup") -> "Iterator[str]":
        board = self._service.board
        yield ""
        board.call_up(screen)
        yield "ok: a long press leaves"

    def selftest(self, rest: str) -> "Iterator[str]":
        return self.setup(rest, "selftest")

    def log(self, rest: str) -> "Iterator[str]":
        yield "log level: " + self._service.board.log(rest.lower())

    def timing(self, rest: str) -> "Iterator[str]":
        yield (
            "timing: up %d s, %d frames, %d LED writes; since last asked, longest frame %d ms, "
            "longest search slice %d us" % self._service.board.timing()
        )

    def seed(self, rest: str) -> "Iterator[str]":
        self._service.board.seed(number_in(rest, "the seed", 0, 999_999_999))
        yield "ok: seed " + rest

    def version(self, rest: str) -> "Iterator[str]":
        yield "Connect Four %s on %s" % self._service.board.version()

    def crash(self, rest: str) -> "Iterator[str]":
        lines = self._service.board.crash()
        for line in lines:
            yield "crash: " + line
        if not lines:
            yield "no crash is recorded"

    def drill(self, rest: str) -> "Iterator[str]":
        name, task = split(rest.lower())
        self._service.board.drill(name, task)
        yield "ok: drill " + name

    def _setting(self, key: str) -> str:
        from firmware.settings import options

        key, values = options.plain(key), self._service.get_settings()["values"]
        if key not in values:
            raise ValueError(f"{to_json(key[:40])} is not a setting; type settings")
        return options.describe(key, values[key])
