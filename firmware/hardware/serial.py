"""The two serial ports, USB and UART0. Neither ever waits for the other end."""

import asyncio
import select
import sys

from machine import UART, Pin
from micropython import const

from firmware.hardware.chip import usb_packet_waits
from firmware.system.json_out import visible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

_MAX_BACKLOG = const(4096)
_USB_PACKET = const(64)
_USB_WRITES = const(8)  # between two turns of the loop
_UART_BURST = const(128)
_RETRY_MS = const(4)
_STALLED_MS = const(1000)


class Port:
    """Output waits in a bounded outbox. Input is read a byte at a time."""

    def __init__(self, name: str, source: "Any", write: "Callable[[bytes, int], int]") -> None:
        """`write` sends what it can of some bytes from an offset, and returns the new offset."""
        self.name = name
        self.backlog = 0
        self.mid_line = False  # an echo has left the cursor in a line
        self._write = write
        self._source = source
        self._reader = asyncio.StreamReader(source)
        self._readable = select.poll()
        self._readable.register(source, select.POLLIN)
        self._byte = bytearray(1)
        self._outbox: list[bytes | None] = []  # None is where a stream goes on
        self._sent = 0  # of the outbox's first entry
        self._lost = 0
        self._reading = False
        self._blocked_ms = 0
        self._posted = asyncio.Event()
        self._turn = asyncio.Lock()  # for an answer in several parts, so that no two mix

    def post(self, line: str) -> None:
        """Queue one line, or count it as lost when the host has fallen too far behind."""
        self.post_encoded(visible(line + "\r\n"))

    def post_encoded(self, line: bytes) -> None:
        """As `post`, for a line that has been through `visible`, and has its line end."""
        if self.backlog > _MAX_BACKLOG:
            self._lost += 1
        else:
            self._queue(b"\r\n" + line if self.mid_line else line)
            self.mid_line = False

    async def post_all(self, lines: "Iterable[str]") -> None:
        """Send any number of lines. One is taken only when the one before is on its way."""
        turn = self._turn
        await turn.acquire()
        try:
            for line in lines:
                self.post(line)
                await self.drain()
        finally:
            turn.release()  # `async with` would need heap to let go

    async def stream(self, pieces: "Iterable[str]") -> None:
        """Send one line of any length, likewise. What is posted meanwhile waits behind it."""
        outbox, turn = self._outbox, self._turn
        await turn.acquire()
        try:
            if self.backlog > _MAX_BACKLOG:
                self._lost += 1
                return
            if self.mid_line:
                self.echo(b"\r\n")
            outbox.append(None)
            for piece in pieces:
                data = visible(piece)
                outbox.insert(outbox.index(None), data)
                self.backlog += len(data)
                self._posted.set()
                await self.drain()
                if self._is_stalled() and self.backlog > _MAX_BACKLOG:
                    self._lost += 1
                    break
        finally:
            self._end_stream()
            turn.release()

    def interrupt(self) -> None:
        """End the answer that is under way. Ctrl-C runs no `finally`, so it calls for this."""
        self._end_stream()
        self._turn = asyncio.Lock()

    def _end_stream(self) -> None:
        if None in self._outbox:
            self._outbox[self._outbox.index(None)] = b"\r\n"
            self.backlog += 2
            self._posted.set()

    def echo(self, data: bytes) -> None:
        if self.backlog <= _MAX_BACKLOG:
            self._queue(data)
            self.mid_line = not data.endswith(b"\n")

    def is_busy(self) -> bool:
        """Whether bytes are on their way in or out, with nothing holding them up."""
        return not self._blocked_ms and (self._reading or self.backlog > 0)

    async def drain(self) -> None:
        """Wait until all has gone out that can, unless the host has stopped reading."""
        await asyncio.sleep_ms(0)
        while self._has_output() and not self._is_stalled():
            await asyncio.sleep_ms(1)

    async def run(self) -> None:
        self._posted = asyncio.Event()
        while True:
            if not self._has_output():
                self._posted.clear()
                await self._posted.wait()
            elif self.send_some():
                self._blocked_ms = 0
                await asyncio.sleep_ms(0)
            else:
                wait_ms = 100 if self._is_stalled() else _RETRY_MS
                self._blocked_ms = min(self._blocked_ms + wait_ms, _STALLED_MS)
                await asyncio.sleep_ms(wait_ms)

    def send_some(self) -> bool:
        """Says whether anything went out."""
        data, before = self._outbox[0] if self._outbox else None, self._sent
        if data is None:
            return False
        self._sent = self._write(data, before)
        if self._sent < len(data):
            return self._sent > before
        self._sent = 0
        self.backlog -= len(data)
        self._outbox.pop(0)
        if not self._outbox:
            self.backlog = 0  # a Ctrl-C may have spoilt the count
            lost, self._lost = self._lost, 0
            if lost:
                self.post(f"({lost} lines were lost while nothing read this port)")
        return True

    async def read(self) -> int:
        """Wait for a byte."""
        self._reading = False
        try:
            while not await self._reader.readinto(self._byte):
                pass
        except MemoryError:  # asyncio may have noted a wait that never began, and refuse the next
            asyncio.core._io_queue.map.pop(id(self._source), None)  # pyright: ignore[reportAttributeAccessIssue]
            raise
        self._reading = True
        return self._byte[0]

    def read_now(self) -> int:
        """A byte that has already arrived, or -1."""
        for _ in self._readable.ipoll(0):
            if self._source.readinto(self._byte):
                return self._byte[0]
        return -1

    def _has_output(self) -> bool:
        return bool(self._outbox) and self._outbox[0] is not None

    def _is_stalled(self) -> bool:
        return self._blocked_ms >= _STALLED_MS

    def _queue(self, data: bytes) -> None:
        last = self._outbox[-1] if self._outbox else None
        if last and len(last) + len(data) <= _UART_BURST:
            self._outbox[-1] = last + data
        else:
            self._outbox.append(data)
        self.backlog += len(data)
        self._posted.set()


def usb() -> Port:
    out = sys.stdout.buffer
    writable = select.poll()
    writable.register(out, select.POLLOUT)

    def write(data: bytes, at: int) -> int:
        # A write without room blocks for 500 ms, and POLLOUT promises room for one byte only.
        # But a host that has taken the last packet has made room for another.
        for _ in range(_USB_WRITES):
            if at == len(data) or not any(writable.ipoll(0)):
                break
            piece = data[at : at + (1 if usb_packet_waits() else _USB_PACKET)]
            out.write(piece)
            at += len(piece)
        return at

    return Port("usb", sys.stdin.buffer, write)


def uart() -> Port:
    # Left floating, an unwired RX pin would read noise. The UART keeps the pull that it finds.
    rx = Pin(1, Pin.IN, Pin.PULL_UP)
    line = UART(0, 115200, tx=Pin(0), rx=rx, txbuf=2 * _UART_BURST, rxbuf=1600)

    def write(data: bytes, at: int) -> int:
        # A write that fills the driver's buffer goes on at the speed of the line.
        return at + (line.write(data[at : at + _UART_BURST]) or 0) if line.txdone() else at

    return Port("uart", line, write)
