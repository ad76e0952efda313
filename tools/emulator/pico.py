"""An emulated Pico. Time stands still between calls, and counts on across resets and cuts."""

import base64
import json
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Self

from rp2040py.device.bootrom import BOOTROM_B1

from tools.emulator import engine
from tools.install.boards import RP2040
from tools.install.errors import InstallError
from tools.install.image import Image

_FLASH_BYTES = 2 << 20


class EmulatorError(InstallError):
    """The emulated board did not do what was expected of it."""


class Frame(NamedTuple):
    ms: float  # when the LEDs changed
    data: bytes  # as sent down the strip


class Contact(NamedTuple):
    ms: float
    pin: int
    closed: bool  # to ground


class Pico:
    def __init__(self, image: Image, led_pin: int = 6, buzzer_pin: int | None = None) -> None:
        if image.model.family != RP2040:
            raise InstallError(f"The emulator is an RP2040; it cannot boot a {image.model.banner}.")
        self.now_ms = 0.0
        self.frames: list[Frame] = []
        self.usb = bytearray()
        self.uart = bytearray()
        self.tones: list[tuple[float, int]] = []  # (ms, Hz); 0 Hz is silence
        self.erases: list[tuple[float, float]] = []  # (from ms, to ms)
        self.programs: list[tuple[float, float]] = []
        self.resets: list[tuple[float, str]] = []  # (ms, "watchdog" or "requested")
        self._image = image
        self._node = engine.start()
        self._ask(
            "start",
            bootrom=BOOTROM_B1,
            flash=base64.b64encode(image.flash).decode(),
            flash_bytes=_FLASH_BYTES,
            led_pin=led_pin,
            buzzer_pin=buzzer_pin,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._node.kill()
        self._node.communicate()

    def run(self, ms: float, stop_at: Iterable[str] = ()) -> None:
        """Let time pass, or stop early at a "frame", "usb", "uart", "erase" or "program"."""
        self._ask("run", until_us=(self.now_ms + ms) * 1000, stop_at=list(stop_at))

    def run_until(self, done: Callable[[], object], what: str, within_ms: float = 10_000) -> None:
        """Run until `done()`, which is asked after each frame and each burst on USB."""
        deadline = self.now_ms + within_ms
        while not done():
            if self.now_ms >= deadline:
                said = self.usb[-600:].decode(errors="replace")
                raise EmulatorError(f"No {what} within {within_ms} ms. USB ended with:\n{said}")
            self.run(max(deadline - self.now_ms, 0.001), ("frame", "usb"))

    def expect(self, pattern: bytes, since: int, within_ms: float = 10_000) -> re.Match[bytes]:
        """Run until USB has said something that matches, from byte `since` on."""

        def search() -> Any:
            return re.search(pattern, bytes(self.usb[since:]))

        self.run_until(search, repr(pattern), within_ms)
        return search()

    def schedule(self, changes: Iterable[Contact]) -> None:
        """Have contacts open and close at the given times, as later calls let time pass."""
        self._ask("contacts", changes=[(ms * 1000, pin, closed) for ms, pin, closed in changes])

    def type(self, data: bytes, line: str = "usb") -> None:
        """Send bytes to the board on "usb" or "uart"."""
        self._ask("type", line=line, data=data.hex())

    def host_reads(self, reads: bool) -> None:
        """With False, the host keeps the USB port open and takes nothing from it."""
        self._ask("host_reads", reads=reads)

    def cut(self) -> None:
        """Pull the plug, also in the middle of an erase or a write, and power on again."""
        self._ask("cut")

    def image(self) -> Image:
        """The flash as it is now."""
        return self._image._replace(flash=base64.b64decode(self._ask("flash")))

    def _ask(self, action: str, **arguments: object) -> Any:
        assert self._node.stdin and self._node.stdout
        print(json.dumps({"do": action, **arguments}), file=self._node.stdin, flush=True)
        answer = json.loads(self._node.stdout.readline() or '{"error": "Node.js has ended"}')
        if "error" in answer:
            raise EmulatorError(f"The emulator stopped: {answer['error']}")
        self.now_ms = answer["now_us"] / 1000
        for kind, us, value in answer["events"]:
            self._record(kind, us / 1000, value)
        return answer.get("result")

    def _record(self, kind: str, ms: float, value: Any) -> None:
        match kind:
            case "frame":
                self.frames.append(Frame(ms, bytes.fromhex(value)))
            case "usb":
                self.usb += bytes.fromhex(value)
            case "uart":
                self.uart += bytes.fromhex(value)
            case "tone":
                self.tones.append((ms, value))
            case "erase":
                self.erases.append((ms, ms + value / 1000))
            case "program":
                self.programs.append((ms, ms + value / 1000))
            case "reset":
                self.resets.append((ms, value))
