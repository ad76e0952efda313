"""The typed commands on the board itself."""

from firmware.console.typed import Group, number, split

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


class Commands(Group):
    def setup(self, rest: str, screen: str = "setup") -> "Iterator[str]":
        board = self._service.board
        yield ""
        board.call_up(screen)
        yield "ok: a long press leaves"

    def selftest(self, rest: str) -> "Iterator[str]":
        return self.setup(rest, "selftest")

    def log(self, rest: str) -> "Iterator[str]":
        yield "log level: " + self._service.board.log(rest.lower())

    def memory(self, rest: str) -> "Iterator[str]":
        yield "memory: %d bytes free, %d in use" % self._service.board.memory()

    def timing(self, rest: str) -> "Iterator[str]":
        yield (
            "timing: up %d s, %d frames, %d LED writes; since last asked, longest frame %d ms, "
            "longest search slice %d us" % self._service.board.timing()
        )

    def seed(self, rest: str) -> "Iterator[str]":
        self._service.board.seed(number(rest, "the seed", 0, 999_999_999))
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
