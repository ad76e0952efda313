"""The console on one port: reads lines, echoes what a person types, and has them answered."""

import asyncio
from time import ticks_diff, ticks_ms

from micropython import const

from firmware.console import commands
from firmware.console.lines import LineReader
from firmware.console.rpc import INTERNAL_ERROR, PARSE_ERROR, Rpc
from firmware.game.errors import GameError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from firmware.console.calls import Calls
    from firmware.hardware.serial import Port
    from firmware.system.supervisor import Faults

_BURST = const(32)  # bytes between two turns of the loop
# Noise holds many line ends. Until the port has been quiet for this long, it is one event.
_QUIET_MS = const(100)
# Noise need not end its line, and must not take the next command with it.
_FORGET_MS = const(1000)
_TIME_BYTES = const(12)  # at most, up to the point of a log line's time


class Session:
    def __init__(self, calls: "Calls", port: "Port", faults: "Faults") -> None:
        self._calls = calls
        self._port = port
        self._faults = faults
        self._lines = LineReader()
        self._rpc = Rpc(calls, port, faults)
        self._echoed = 0
        self._is_noisy = self._owes_answer = False

    async def run(self) -> None:
        port, lines, last_ms = self._port, self._lines, ticks_ms()
        if self._owes_answer:  # this task was cut short, for want of heap or by Ctrl-C
            self._refuse("that was cut short; try again", INTERNAL_ERROR)
            self._end_line()
        while True:
            byte = await port.read()
            gap_ms = abs(ticks_diff(ticks_ms(), last_ms))
            if gap_ms >= _QUIET_MS:
                self._is_noisy = False
            if gap_ms >= _FORGET_MS:
                lines.is_skipping = False
            count = 0
            while byte >= 0:
                count += 1
                self._owes_answer = True
                if lines.feed(byte):
                    await self._answer(lines.typed())
                    self._end_line()
                    await self._rest()
                self._owes_answer = False
                if count % _BURST == 0:
                    await asyncio.sleep_ms(0)
                byte = port.read_now()
            # Only now, when nothing more is waiting: a flood is not worth an echo.
            if not lines.is_request and not self._is_noisy and count <= _BURST:
                typed = lines.typed()
                if not _is_own(typed + b"."):
                    self._echo(typed)
            last_ms = ticks_ms()

    async def _answer(self, line: bytes) -> None:
        lines = self._lines
        if _is_own(line):
            self._is_noisy = True  # so is what comes with it
        elif lines.fault:
            if not self._is_noisy:
                self._refuse(lines.fault, PARSE_ERROR)
            self._is_noisy = True
        else:
            await self._calls.begin()
            if lines.is_request:
                await self._rpc.answer(line, self._is_noisy)
            else:
                await self._obey(line)

    async def _obey(self, line: bytes) -> None:
        word, rest = commands.split(line.decode())
        if self._is_noisy and not commands.exists(word):
            return
        self._echo(line)
        self._port.echo(b"\r\n")
        try:
            answer, is_long = commands.start(self._calls, word, rest)
            if is_long:
                return self._calls.jobs.start(answer, answer, self._say)
        except Exception as error:
            answer = error
        await self._say(answer)

    async def _say(self, answer: "Iterable[str] | Exception") -> None:
        if isinstance(answer, Exception):
            return self._tell_of(answer)
        try:
            await self._port.post_all(answer)
        except Exception as error:
            self._tell_of(error)

    def _tell_of(self, error: Exception) -> None:
        if isinstance(error, (GameError, ValueError)):
            return self._port.post(f"refused: {error}")
        self._faults.record(error, "a command")
        self._port.post("refused: an internal error; the log has the traceback")

    def _refuse(self, why: str, code: int) -> None:
        if self._lines.is_request:
            self._rpc.refuse(self._lines.typed(), code, why)
        else:
            self._port.post("refused: " + why)

    def _end_line(self) -> None:
        self._lines.clear()
        self._echoed, self._owes_answer = 0, False

    async def _rest(self) -> None:
        """The answer goes out first. Then comes the work that it did not have to wait for."""
        await self._port.drain()
        self._calls.ui.tidy()
        await self._calls.settle()

    def _echo(self, typed: bytes) -> None:
        """Bring the screen up to date with the line so far."""
        port = self._port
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


def _is_own(line: bytes) -> bool:
    """Whether a host that echoes has sent back a line of the log, an echo or a refusal."""
    seconds, point, _ = line[:_TIME_BYTES].partition(b".")
    return bool(point and seconds.isdigit()) or line[:1] == b">" or line.startswith(b"refused: ")
