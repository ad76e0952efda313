"""The console on one port: reads lines, echoes what a person types, and has them answered."""

import asyncio
from time import ticks_diff, ticks_ms

from micropython import const

from firmware.console import MAX_REQUEST
from firmware.console.rpc import INTERNAL_ERROR, PARSE_ERROR, Rpc
from firmware.game.errors import NO_ROOM, GameError, is_text
from firmware.system import loader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable, Iterable
    from typing import Any

    from firmware.hardware.serial import Port
    from firmware.service.service import Service
    from firmware.system.supervisor import Faults

_BURST = const(32)  # bytes between two turns of the loop
# Noise holds many line ends. Until the port has been quiet for this long, it is one event.
_QUIET_MS = const(100)
# Noise need not end its line, and must not take the next command with it.
_FORGET_MS = const(1000)
_MAX_COMMAND = const(200)
_TIME_BYTES = const(12)  # at most, up to the point of a log line's time
_CALLS_GARBAGE_BYTES = const(9000)  # enough to collect on a small heap
_LARGE_COMMANDS = b"set games history"  # which need this much more heap than other calls
_LARGE_COMMAND_BYTES = const(2500)

_BACKSPACE = const(8)
_TAB = const(9)
_NEWLINE = const(10)
_RETURN = const(13)
_SPACE = const(32)
_OPEN_LIST = const(91)
_OPEN_OBJECT = const(123)
_DELETE = const(127)


class _LineReader:
    """Turns typed bytes into lines, in bounded memory."""

    def __init__(self) -> None:
        self._usual = bytearray(_MAX_COMMAND)
        self._buffer: Any = self._usual
        self.length = 0
        self.skipping = False  # the rest of a line that was refused
        self.is_request = False  # this line started with { or [
        self.fault: str | None = None  # why it cannot be used

    def typed(self) -> bytes:
        return bytes(memoryview(self._buffer)[: self.length])

    def take(self) -> bytes:
        """The whole line. Its copy takes the place of a borrowed buffer until `clear`."""
        try:
            self._buffer = self.typed()
            if not self.fault and not is_text(self._buffer):
                self.fault = "that is not UTF-8"
        except MemoryError:
            self._buffer, self.length, self.fault = bytes(self._usual), _MAX_COMMAND, NO_ROOM
        return self._buffer

    def clear(self) -> None:
        self._buffer, self.length, self.fault = self._usual, 0, None

    def feed(self, byte: int) -> bool:
        """Says whether the line is now whole, or has a `fault`. Then `clear` it."""
        length = self.length
        if _SPACE <= byte != _DELETE and 0 < length < len(self._buffer) and not self.skipping:
            self._buffer[length] = byte
            self.length = length + 1
            return False
        return self._feed_rare(byte)

    def _feed_rare(self, byte: int) -> bool:
        if byte == _RETURN or byte == _NEWLINE:
            self.skipping = False
            return self.length > 0
        if self.skipping:
            return False
        if byte == _BACKSPACE or byte == _DELETE:
            while self.length:  # a whole character goes, however many bytes it has
                self.length -= 1
                if self._buffer[self.length] & 0xC0 != 0x80:
                    break
            return False
        byte, length = _SPACE if byte == _TAB else byte, self.length
        if not length:
            if byte == _SPACE:
                return False
            self.is_request = byte == _OPEN_OBJECT or byte == _OPEN_LIST
        if byte < _SPACE or length == len(self._buffer):
            self.skipping = True
            if byte < _SPACE or length == MAX_REQUEST or not self.is_request:
                self.fault = "that is not text" if byte < _SPACE else f"a line takes {length} bytes"
                return True
            try:
                longer = bytearray(MAX_REQUEST)  # borrowed until the line's end
            except MemoryError:
                self.fault = NO_ROOM
                return True
            longer[:length] = self._usual
            self._buffer, self.skipping = longer, False
        self._buffer[length] = byte
        self.length = length + 1
        return False


class Session:
    def __init__(self, service: "Service", port: "Port", faults: "Faults") -> None:
        self._service = service
        self._port = port
        self._faults = faults
        self._lines = _LineReader()
        self._rpc = Rpc(service, port, faults)
        self._echoed = 0
        self._noisy = self._owes_answer = False

    async def run(self) -> None:
        service, port, lines, last_ms = self._service, self._port, self._lines, ticks_ms()
        if self._owes_answer:  # this task was cut short, for want of heap or by Ctrl-C
            self._refuse("that was cut short; try again", INTERNAL_ERROR)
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
                    if line := self._take_line():
                        await service.begin_call()
                        await service.calls.carry_out(self._answerer(), line)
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

    def _take_line(self) -> bytes | None:
        """None if it is not one to answer."""
        lines = self._lines
        line = lines.take()
        if _is_own(line):
            self._noisy = True  # so is what comes with it
        elif lines.fault is NO_ROOM:  # no sign of noise, so the next line too gets its answer
            self._rpc.put_off(lines.typed())
        elif lines.fault:
            if not self._noisy:
                self._refuse(lines.fault, PARSE_ERROR)
            self._noisy = True
        else:
            return line

    def _answerer(self) -> "Callable[[bytes], Awaitable[None]]":
        self._rpc.is_noisy = self._noisy
        return self._rpc.answer if self._lines.is_request else self._answer_command

    async def _answer_command(self, line: bytes) -> None:
        if line.rstrip().lower() == b"memory":  # here, so that it counts no code of its own
            self._echo_whole(line)
            self._port.post("memory: %d bytes free, %d in use, largest gap %d" % loader.measure())
            return
        is_large = line.partition(b" ")[0].lower() in _LARGE_COMMANDS.split()
        try:
            self._service.calls.claim(_LARGE_COMMAND_BYTES if is_large else 0)
        except GameError as error:
            return self._tell(error)
        from firmware.console import commands

        if not self._noisy or commands.is_known(line.decode()):
            self._echo_whole(line)
            await self._post_all(commands.answer(self._service, line.decode()))

    async def _post_all(self, answer: "Iterable[str | tuple[str, dict]]") -> None:
        port = self._port
        try:
            for line in answer:
                if not isinstance(line, str):
                    self._start_job(*line)
                elif line:
                    port.post(line)
                await asyncio.sleep_ms(0)
                await port.room(0)
        except MemoryError:
            raise
        except Exception as error:
            self._tell(error)

    def _start_job(self, name: str, params: dict) -> None:
        async def answer(result: "Any") -> None:
            if isinstance(result, Exception):
                return self._tell(result)
            self._service.calls.make_way()
            from firmware.console.game_commands import in_words

            await self._post_all(in_words(name, result))

        self._service.calls.start(answer, name, params, answer)

    def _tell(self, error: Exception) -> None:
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
        await self._port.room(0)
        loader.tidy(_CALLS_GARBAGE_BYTES)
        await self._service.settle()

    def _echo_whole(self, line: bytes) -> None:
        self._echo(line)
        self._port.echo(b"\r\n")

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
    seconds, point, _ = line[:_TIME_BYTES].partition(b".")  # a long line is not copied
    return bool(point and seconds.isdigit()) or line[:1] == b">" or line.startswith(b"refused: ")
