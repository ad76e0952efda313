"""The console on one port: reads lines, echoes what a person types, and has them answered."""

import asyncio
from time import ticks_diff, ticks_ms

from micropython import const

from firmware.console.lines import LineReader
from firmware.game import GameError
from firmware.game.checks import is_valid
from firmware.system import loader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from firmware.console.rpc import Rpc
    from firmware.hardware.serial import Port
    from firmware.service.service import Service
    from firmware.system.faults import Faults

_BURST = const(32)  # bytes between two turns of the loop
# Noise holds many line ends. Until the port has been quiet for this long, it is one event.
_QUIET_MS = const(100)
# Noise need not end its line, and must not take the next command with it.
_FORGET_MS = const(1000)
_PARSE_ERROR = const(-32700)
_INTERNAL_ERROR = const(-32603)


class Session:
    def __init__(self, service: "Service", port: "Port", faults: "Faults") -> None:
        self._service = service
        self._port = port
        self._faults = faults
        self._lines = LineReader()
        self._rpc: Rpc | None = None
        self._echoed = 0
        self._noisy = self._owes_answer = False

    async def run(self) -> None:
        port, lines, last_ms = self._port, self._lines, ticks_ms()
        if self._owes_answer:  # this task was cut short, for want of heap or by Ctrl-C
            self._refuse("that was cut short; try again", _INTERNAL_ERROR)
            self._end_line()
        while True:
            byte = await port.read()
            gap_ms = abs(ticks_diff(ticks_ms(), last_ms))
            if gap_ms >= _QUIET_MS:
                self._noisy = False
            if gap_ms >= _FORGET_MS:
                lines.skipping = False
            count = 0
            while byte >= 0:
                count += 1
                self._owes_answer = True
                if lines.feed(byte):
                    await self._answer()
                    self._end_line()
                    await self._rest()
                self._owes_answer = False
                if count % _BURST == 0:
                    await asyncio.sleep_ms(0)
                byte = port.read_now()
            # Only now, when nothing more is waiting: a flood is not worth an echo.
            if not lines.is_request and not self._noisy and count <= _BURST:
                typed = lines.typed()
                if not _is_own(typed + b"."):
                    self._echo(typed)
            last_ms = ticks_ms()

    async def _answer(self) -> None:
        lines, service = self._lines, self._service
        data = lines.take()
        if _is_own(data):
            self._noisy = True  # so is what comes with it
            return
        if lines.is_request and not self._rpc:
            self._rpc = loader.load("console.rpc", True).Rpc(service, self._port, self._faults)
            await asyncio.sleep_ms(0)
        if lines.fault or not _is_text(data):
            if not self._noisy:
                self._refuse(lines.fault or "that is not UTF-8", _PARSE_ERROR)
            self._noisy = True
            return
        await service.begin_call()
        if lines.is_request and self._rpc:
            return await self._rpc.answer(data, self._noisy)
        commands, text = loader.load("console.commands"), data.decode()
        if not self._noisy or commands.is_known(text):
            self._echo(data)
            self._port.echo(b"\r\n")
            await self._post_all(commands.answer(service, text))

    async def _post_all(self, answer: "Iterable[Any]") -> None:
        port = self._port
        try:
            for line in answer:
                if not isinstance(line, str):  # long work, whose result is more lines
                    self._service.coach.start(line, line, self._post_all, self._tell)
                elif line:
                    port.post(line)
                await asyncio.sleep_ms(0)
                await port.room()
                if line:
                    loader.tidy()
        except MemoryError:
            raise
        except Exception as error:
            self._tell(error)

    def _tell(self, error: Exception) -> None:
        if isinstance(error, (GameError, ValueError)):
            return self._port.post(f"refused: {error}")
        self._faults.record(error, "a command")
        self._port.post("refused: an internal error; the log has the traceback")

    def _refuse(self, why: str, code: int) -> None:
        if not self._lines.is_request:
            self._port.post("refused: " + why)
        elif self._rpc:
            self._rpc.refuse(self._lines.typed(), code, why)
        else:  # there was no heap to load it
            self._port.post(
                '{"jsonrpc":"2.0","id":null,"error":{"code":-32603,"message":"no heap"}}'
            )

    def _end_line(self) -> None:
        self._lines.clear()
        self._echoed, self._owes_answer = 0, False

    async def _rest(self) -> None:
        """The answer goes out first. Then comes the work that it did not have to wait for."""
        await self._port.room(0)
        await self._service.settle()
        await asyncio.sleep_ms(0)
        loader.lull()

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
    seconds, point, _ = line.partition(b".")
    return bool(point and seconds.isdigit()) or line[:1] == b">" or line.startswith(b"refused: ")


def _is_text(data: bytes) -> bool:
    try:
        return max(data) < 0x80 or is_valid(data.decode())
    except UnicodeError:
        return False
