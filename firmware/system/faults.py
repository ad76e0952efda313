"""Logs what went wrong, and keeps the last crash on the flash."""

import io
import sys

from firmware.system import loader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.system.log import Log
    from firmware.system.uptime import Uptime

CRASH_PATH = "/crash.txt"


class Faults:
    def __init__(self, log: "Log", uptime: "Uptime") -> None:
        self._log = log
        self._uptime = uptime
        self._saved = 0  # the hash of the text on the flash
        self._error: BaseException | str | None = None  # waits to be reported
        self._where = self._which = ""

    def record(self, error: BaseException | str, where: str, which: str = "") -> None:
        """Needs no free heap: if there is none, the fault waits for a later `report`."""
        self._error, self._where, self._which = error, where, which
        if isinstance(error, MemoryError):
            loader.recover()  # what this frees is for the answer to the caller
        else:
            self.report()

    def report(self) -> None:
        error = self._error
        if error is None:
            return
        try:
            if not isinstance(error, str):
                trace = io.StringIO()
                sys.print_exception(error, trace)  # pyright: ignore[reportArgumentType]
                error = trace.getvalue().rstrip()  # pyright: ignore[reportAttributeAccessIssue]
            text = f"{self._where}{self._which} failed: {error}"
            self._log.error(text)
            self._error = None
            self._save(text)
        except MemoryError:
            loader.recover()

    def _save(self, text: str) -> None:
        if hash(text) == self._saved:  # a fault that repeats must not wear the flash
            return
        data = f"connect4 crash 1\nafter {self._uptime.seconds} s, {text}\n".encode()
        try:
            with open(CRASH_PATH, "wb") as file:
                file.write(data)
            self._saved = hash(text)
        except OSError as problem:
            self._log.warning(f"{CRASH_PATH} is not being saved ({problem})")
