"""A real board on a serial port, which is opened again whenever it has gone."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import serial

from connect4.install import ports
from connect4.install.errors import InstallError
from connect4.web import FIND

_RETRY_S = 0.3
# Windows has no buffer for a write, so it lasts until the board has read it. A board may be
# busy for seconds, as when it erases its flash.
_WRITE_S = 5.0
_NOT_READING = "the board has stopped reading its port"


class SerialWire:
    simulated = False

    def __init__(self, port: str) -> None:
        self.name = "the Pico on USB" if port == FIND else f"the board on {port}"
        self._wanted = port
        self._outbox: SimpleQueue[bytes] | None = None  # while the port is open
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None

    def open(self, receive: Callable[[bytes], None], lost: Callable[[str], None]) -> None:
        self._thread = threading.Thread(target=self._live, args=(receive, lost), daemon=True)
        self._thread.start()

    def send(self, data: bytes) -> None:
        """Returns at once. It is sent whole, or else the board is reported lost."""
        if outbox := self._outbox:
            outbox.put(data)

    def close(self) -> None:
        self._closing.set()
        if self._thread:
            self._thread.join()

    def clock_ms(self) -> float:
        return time.monotonic() * 1000

    def leds(self) -> None:
        """Nobody here sees the real panel."""

    def _live(self, receive: Callable[[bytes], None], lost: Callable[[str], None]) -> None:
        while not self._closing.is_set():
            name, was_open = self._wanted, False
            try:
                if name == FIND:
                    name = ports.find("--serial {0}")
                with serial.Serial(
                    name, 115200, timeout=0.1, write_timeout=_WRITE_S, exclusive=True
                ) as port:
                    was_open = True
                    self._talk(port, receive)
            except serial.SerialTimeoutException:
                lost(_NOT_READING)
            except InstallError as error:
                lost(str(error))
            except Exception as error:  # an unplug can surface as termios.error, among others
                lost("the board was unplugged" if was_open else str(ports.refusal(name, error)))
            self._closing.wait(_RETRY_S)

    def _talk(self, port: serial.Serial, receive: Callable[[bytes], None]) -> None:
        """Until the wire is closed, or a read or a write fails."""
        self._outbox = outbox = SimpleQueue[bytes]()

        def write() -> None:
            while (data := outbox.get()) and self._outbox:
                if port.write(data) != len(data):
                    raise serial.SerialTimeoutException

        with ThreadPoolExecutor(1) as writer:
            writing = writer.submit(write)
            try:
                while not self._closing.is_set():
                    if data := port.read(port.in_waiting or 1):
                        receive(data)
                    if writing.done():
                        writing.result()
            finally:
                self._outbox = None
                outbox.put(b"")
                port.cancel_write()
