"""The serial log: one line for each event, led by the seconds since the firmware started."""

from time import ticks_diff, ticks_ms

from firmware.system.json_out import visible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Protocol

    class Outlet(Protocol):
        def post_encoded(self, line: bytes) -> None: ...


SEVERITIES = ("debug", "info", "warning", "error", "off")


class Uptime:
    """The time since the firmware started, which does not wrap as the chip's ticks do."""

    def __init__(self) -> None:
        self.seconds = 0
        self.ms = 0  # beyond `seconds`
        self._last_ms = ticks_ms()

    def update(self) -> None:
        """Call this at least once in six days, which is as far as ticks can be compared."""
        now = ticks_ms()
        ms = self.ms + max(0, ticks_diff(now, self._last_ms))
        self._last_ms = now
        self.seconds += ms // 1000
        self.ms = ms % 1000


class Log:
    def __init__(self, ports: "Sequence[Outlet]", uptime: Uptime) -> None:
        self.severity = 1  # the least that is written
        self._ports = ports
        self._uptime = uptime

    def debug(self, text: str) -> None:
        self._write(0, text)

    def info(self, text: str) -> None:
        self._write(1, text)

    def warning(self, text: str) -> None:
        self._write(2, "warning: " + text)

    def error(self, text: str) -> None:
        self._write(3, "error: " + text)

    def notice(self, method: str, params: str = "") -> None:
        """A JSON-RPC notification that nobody has asked for, even when the log is off.

        It goes out as a line of the log, since a program may take any line that starts with {
        for its answer.
        """
        self._write(4, 'notice: {"jsonrpc":"2.0","method":"%s","params":{%s}}' % (method, params))

    def _write(self, severity: int, text: str) -> None:
        if severity < self.severity:
            return
        uptime = self._uptime
        uptime.update()
        for part in text.rstrip().split("\n"):
            line = visible("%d.%03d %s\r\n" % (uptime.seconds, uptime.ms, part.replace("\r", " ")))
            for port in self._ports:
                port.post_encoded(line)
