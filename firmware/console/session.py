"""The console on one port: reads lines, echoes what a person types, and answers."""

import asyncio
from time import ticks_diff, ticks_ms

from micropython import const

from firmware import heap
from firmware.console.lines import LineReader, Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.app import App
    from firmware.hardware.serial import Port

_BURST = const(32)  # bytes between two turns of the loop
# Noise holds many line ends. Until the port has been quiet for this long, it is one event.
_QUIET_MS = const(100)
# Noise need not end its line, and must not take the next command with it.
_FORGET_MS = const(1000)


class Session:
    def __init__(self, app: "App", port: "Port") -> None:
        self.app = app
        self.port = port
        self._lines = LineReader()
        self._echoed = 0
        self._noisy = False

    async def run(self) -> None:
        port, last_ms = self.port, ticks_ms()
        while True:
            byte = await port.read()
            gap_ms = abs(ticks_diff(ticks_ms(), last_ms))
            if gap_ms >= _QUIET_MS:
                self._noisy = False
            if gap_ms >= _FORGET_MS:
                self._lines.skipping = False
            count = 0
            while byte >= 0:
                count += 1
                if self._take(byte) or count % _BURST == 0:
                    await asyncio.sleep_ms(0)
                    await port.room()
                byte = port.read_now()
            # Only now, when nothing more is waiting: a flood is not worth an echo.
            if not self._lines.is_request and not self._noisy and count <= _BURST:
                self._echo(self._lines.typed())
            last_ms = ticks_ms()

    def _take(self, byte: int) -> bool:
        """Says whether the byte ended a line."""
        try:
            line = self._lines.feed(byte)
        except Refusal as refusal:
            self._refuse(str(refusal))
            return False
        if line is None:
            return False
        heap.tidy()
        # Each is imported when first used, so a board without a host spends no heap on it.
        if self._lines.is_request:
            heap.make_room("console.rpc")
            from firmware.console import rpc

            reply = rpc.answer(self, line, self._noisy)
            if reply:
                self.port.post(*reply)
            return True
        heap.make_room("console.commands")
        from firmware.console import commands

        if not self._noisy or commands.is_known(line):
            self._echo(line.encode())
            self._echoed = 0
            self.port.echo(b"\r\n")
            for text in commands.answer(self.app, line):
                self.port.post(text)
        return True

    def _refuse(self, why: str) -> None:
        self._echoed = 0
        if self._noisy:
            return
        self._noisy = True
        if self._lines.is_request:
            heap.make_room("console.rpc")
            from firmware.console import rpc

            self.port.post(*rpc.error_reply(None, rpc.PARSE_ERROR, why))
        else:
            self.port.post("refused: " + why)

    def _echo(self, typed: bytes) -> None:
        """Bring the screen up to date with the line so far."""
        port = self.port
        try:
            text = typed.decode()
        except UnicodeError:
            return  # half a character
        count = len(text)
        if not port.mid_line:  # nothing is echoed yet, or a log line came in between
            self._echoed = 0
            if not count:
                return
            port.echo(b"> ")
        if count > self._echoed:
            port.echo(text[self._echoed :].encode())
        elif count < self._echoed:
            port.echo(b"\b \b" * (self._echoed - count))
        self._echoed = count
