"""The serial log: one line for each event, led by the seconds since the firmware started."""

import json
from time import ticks_diff, ticks_ms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.hardware.serial import Port

LEVELS = ("debug", "info", "warning", "error", "off")


def to_json(value: object) -> str:
    """JSON that holds nothing which a terminal or a program could take for a line's end."""
    text = json.dumps(value, separators=(",", ":"))
    for char in "\x7f\x85\x9b\u2028\u2029":
        if char in text:
            text = text.replace(char, "\\u{:04x}".format(ord(char)))
    return text


class Log:
    def __init__(self, ports: "list[Port]") -> None:
        self.level = LEVELS.index("info")
        self.seconds = 0
        self._ms = 0
        self._ports = ports
        self._last_ms = ticks_ms()

    def keep_time(self) -> None:
        """Call this at least once in six days, which is as far as ticks can be compared."""
        now = ticks_ms()
        self._ms += max(0, ticks_diff(now, self._last_ms))
        self._last_ms = now
        self.seconds += self._ms // 1000
        self._ms %= 1000

    def debug(self, text: str) -> None:
        self._write(0, text)

    def info(self, text: str) -> None:
        self._write(1, text)

    def warning(self, text: str) -> None:
        self._write(2, "warning: " + text)

    def error(self, text: str) -> None:
        self._write(3, "error: " + text)

    def _write(self, level: int, text: str) -> None:
        if level < self.level:
            return
        self.keep_time()
        for part in text.rstrip().split("\n"):
            line = "{}.{:03d} {}".format(self.seconds, self._ms, part.replace("\r", " "))
            for port in self._ports:
                port.post(line)
