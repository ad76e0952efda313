"""The USB port, UART0, and the `select` module that polls them."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from host_sim.shim.clock import Clock

POLLIN, POLLOUT = 1, 4
_USB_FIFO = 256
_USB_TIMEOUT_US = 500_000
_BYTE_US = 40  # what moving one byte costs the firmware
_COPY_US = 2  # and each further byte of the same write


class UsbLine:
    """Serves as `sys.stdin.buffer` and `sys.stdout.buffer`."""

    def __init__(self, clock: Clock, deliver: Callable[[bytes], None]) -> None:
        self.inbox = bytearray()
        self.awaited = False  # a task has dealt with all input so far, and waits for more
        self.interrupted = False
        self._clock = clock
        self._deliver = deliver
        self._unread: bytearray | None = None  # while the host does not read

    def type(self, data: bytes) -> None:
        """As on the Pico, Ctrl-C is not queued: it interrupts, and clears what was."""
        if b"\x03" in data:
            self.inbox.clear()
            self.interrupted = self._clock.needs_attention = True
        self.inbox += data.rpartition(b"\x03")[2]

    def set_host_reading(self, reading: bool) -> None:
        if reading and self._unread:
            self._deliver(bytes(self._unread))
        self._unread = None if reading else self._unread or bytearray()

    def has_unread(self) -> bool:
        return bool(self._unread)

    def ready(self) -> int:
        room = self._unread is None or len(self._unread) < _USB_FIFO
        return (POLLIN if self.inbox else 0) | (POLLOUT if room else 0)

    def write(self, data: bytes) -> int:
        self._clock.spend(_BYTE_US + len(data) * _COPY_US)
        if self._unread is None:
            self._deliver(bytes(data))
            return len(data)
        room = _USB_FIFO - len(self._unread)
        self._unread += data[:room]
        if len(data) > room:
            self._clock.spend(_USB_TIMEOUT_US)
        return min(room, len(data))

    def readinto(self, buffer: bytearray) -> int:
        """Blocks until the buffer is full."""
        self._clock.spend(_BYTE_US)
        while len(self.inbox) < len(buffer):
            self._clock.idle(self._clock.us + 1_000_000)
        buffer[:] = self.inbox[: len(buffer)]
        del self.inbox[: len(buffer)]
        return len(buffer)


class UartLine:
    """Serves as `machine.UART`."""

    def __init__(self, clock: Clock, deliver: Callable[[bytes], None]) -> None:
        self.inbox = bytearray()
        self.awaited = False  # a task has dealt with all input so far, and waits for more
        self.baudrate = 0
        self._clock = clock
        self._deliver = deliver
        self._txbuf = self._rxbuf = 0
        self._busy_until_us = 0

    def open(self, baudrate: int, txbuf: int, rxbuf: int, pulled_up: Callable[[], bool]) -> None:
        self.baudrate, self._txbuf, self._rxbuf = baudrate, txbuf, rxbuf
        if not pulled_up():
            self.type(b"\x00\xfe\x80")  # a floating line reads as noise

    def type(self, data: bytes) -> None:
        self.inbox += data[: max(0, self._rxbuf - len(self.inbox))]

    def ready(self) -> int:
        return POLLOUT | (POLLIN if self.inbox else 0)

    def txdone(self) -> bool:
        return self._clock.us >= self._busy_until_us

    def write(self, data: bytes) -> int:
        """What does not fit the driver's buffer is waited for."""
        clock, byte_us = self._clock, 10_000_000 // self.baudrate
        self._busy_until_us = max(self._busy_until_us, clock.us) + len(data) * byte_us
        clock.spend(max(_BYTE_US, self._busy_until_us - clock.us - self._txbuf * byte_us))
        self._deliver(bytes(data))
        return len(data)

    def readinto(self, buffer: bytearray) -> int | None:
        self._clock.spend(_BYTE_US)
        count = min(len(buffer), len(self.inbox))
        buffer[:count] = self.inbox[:count]
        del self.inbox[:count]
        return count or None


class _Poll:
    def __init__(self) -> None:
        self._streams: list[tuple[Any, int]] = []

    def register(self, stream: Any, events: int) -> None:
        self._streams.append((stream, events))

    def ipoll(self, timeout_ms: int) -> list[tuple[Any, int]]:
        if timeout_ms != 0:
            raise ValueError("a poll that waits would stall the loop")
        return [(s, s.ready() & events) for s, events in self._streams if s.ready() & events]


SELECT = SimpleNamespace(poll=_Poll, POLLIN=POLLIN, POLLOUT=POLLOUT)
