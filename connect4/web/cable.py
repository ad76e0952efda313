"""A real board on a serial port, which is opened again whenever it has gone."""

import contextlib
import threading
import time
from collections.abc import Callable

import serial

from connect4.install import ports
from connect4.install.errors import InstallError

FIND = "auto"
_RETRY_S = 0.3


class SerialWire:
    simulated = False

    def __init__(self, port: str) -> None:
        self.name = "the Pico on USB" if port == FIND else f"the board on {port}"
        self._wanted = port
        self._port: serial.Serial | None = None
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None

    def open(self, receive: Callable[[bytes], None], lost: Callable[[str], None]) -> None:
        self._thread = threading.Thread(target=self._live, args=(receive, lost), daemon=True)
        self._thread.start()

    def send(self, data: bytes) -> None:
        # The reader notices an unplug, and the caller a missing answer.
        with contextlib.suppress(OSError, TypeError, ValueError):
            if port := self._port:
                port.write(data)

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
            name = self._wanted
            try:
                if name == FIND:
                    name = ports.find("--serial {0}")
                with serial.Serial(
                    name, 115200, timeout=0.1, write_timeout=0.2, exclusive=True
                ) as port:
                    self._port = port
                    while not self._closing.is_set():
                        if data := port.read(port.in_waiting or 1):
                            receive(data)
            except InstallError as error:
                lost(str(error))
            except Exception as error:  # an unplug can surface as termios.error, among others
                lost("the board was unplugged" if self._port else str(ports.refusal(name, error)))
            self._port = None
            self._closing.wait(_RETRY_S)
