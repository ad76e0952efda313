"""A real board on a serial port, which is opened again whenever it has gone."""

import contextlib
import errno
import threading
from collections.abc import Callable

import serial
from serial.tools import list_ports

FIND = "auto"
_MICROPYTHON = (0x2E8A, 0x0005)  # USB vendor and product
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

    def _live(self, receive: Callable[[bytes], None], lost: Callable[[str], None]) -> None:
        while not self._closing.is_set():
            try:
                name = _find() if self._wanted == FIND else self._wanted
                with serial.Serial(
                    name, 115200, timeout=0.1, write_timeout=0.2, exclusive=True
                ) as port:
                    self._port = port
                    while not self._closing.is_set():
                        if data := port.read(port.in_waiting or 1):
                            receive(data)
            except Exception as error:  # an unplug can surface as termios.error, among others
                lost("the board was unplugged" if self._port else _why(self._wanted, error))
            self._port = None
            self._closing.wait(_RETRY_S)


def _find() -> str:
    picos = [port.device for port in list_ports.comports() if (port.vid, port.pid) == _MICROPYTHON]
    if len(picos) > 1:
        raise LookupError(f"there are several boards, so name one: {', '.join(sorted(picos))}")
    if not picos:
        raise LookupError("no Pico with MicroPython is plugged in")
    return picos[0]


def _why(port: str, error: Exception) -> str:
    code = getattr(error, "errno", None)
    if isinstance(error, LookupError):
        return str(error)
    if code == errno.ENOENT:
        return f"nothing is plugged in at {port}"
    if code in (errno.EBUSY, errno.EAGAIN):
        return "another program has the board's port open"
    if code == errno.EACCES:
        return "no permission to open the board's port: join its group (dialout, or uucp)"
    return f"the board's port cannot be opened: {error}"
