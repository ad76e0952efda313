"""The time since the firmware started, which does not wrap as the chip's ticks do."""

from time import ticks_diff, ticks_ms


class Uptime:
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
