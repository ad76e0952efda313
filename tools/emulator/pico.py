"""An emulated Pico. Time stands still between calls, and counts on across resets and cuts."""

import base64
import json
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from connect4.install.boards import RP2040
from connect4.install.errors import InstallError
from connect4.install.image import FLASH_AT, Image
from tools.emulator import engine


class EmulatorError(InstallError):
    """The emulated board did not do what was expected of it."""


class Contact(NamedTuple):
    ms: float
    pin: int
    closed: bool  # to ground


class LedWrite(NamedTuple):
    ms: float
    timing: tuple[int, ...]  # in ns, as `neopixel` lists them: the worst of this write
    data: bytes


class Pico:
    def __init__(
        self,
        image: Image,
        led_pin: int,
        buzzer_pin: int | None,
        flash_cache: bool = True,
        driven: Iterable[int] = (),
    ) -> None:
        """Without `flash_cache`, no read of the flash ever waits. A module drives each pin of
        `driven` high while it is not grounded."""
        self.now_ms = 0.0
        self.usb = bytearray()
        self.uart = bytearray()
        self.uart_lost = 0  # bytes that found the chip's queue full
        self.led_write: LedWrite | None = None  # the latest
        self.tones: list[tuple[float, int]] = []  # (ms, Hz); 0 Hz is silence
        self.erases: list[tuple[float, float]] = []  # (from ms, to ms)
        self.resets: list[tuple[float, str]] = []  # (ms, "watchdog", "requested" or "boot ROM")
        self._image = image
        self._node = engine.start("rp2040" if image.model.family == RP2040 else "rp2350")
        self._ask(
            "start",
            flash=base64.b64encode(image.flash).decode(),
            flash_bytes=image.model.files_at - FLASH_AT + image.model.files_kib * 1024,
            flash_cache=flash_cache,
            led_pin=led_pin,
            buzzer_pin=buzzer_pin,
            driven=list(driven),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._node.kill()
        self._node.communicate()

    def wait(self, ms: float, stop_at: Iterable[str] = ()) -> None:
        """Let time pass, or stop early at a "frame", "usb", "uart", "erase" or "program"."""
        self._ask("run", until_us=(self.now_ms + ms) * 1000, stop_at=list(stop_at))

    def schedule(self, changes: Iterable[Contact]) -> None:
        """Have contacts open and close at the given times, as later calls let time pass."""
        self._ask("contacts", changes=[(ms * 1000, pin, closed) for ms, pin, closed in changes])

    def type(self, data: bytes, line: str = "usb") -> None:
        """Send bytes to the board on "usb" or "uart"."""
        self._ask("type", line=line, data=data.hex())

    def host_reads(self, reads: bool) -> None:
        """With False, the host keeps the USB port open and takes nothing from it."""
        self._ask("host_reads", reads=reads)

    def cut(self, image: Image | None = None) -> None:
        """Pull the plug, also in the middle of an erase or a write, and power on again.

        Given an image, that is dragged onto the board first.
        """
        self._ask("cut", flash=image and base64.b64encode(image.flash).decode())

    def receive_bits(self, ms: float, timing: tuple[int, ...], data: bytes) -> None:
        """Called with each write to the strip, and its times in ns as `neopixel` lists them."""

    def erasing_ms(self, from_ms: float, to_ms: float) -> float:
        """How much of that time the flash spent erasing."""
        return sum(max(0, min(b, to_ms) - max(a, from_ms)) for a, b in self.erases)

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
                self.led_write = LedWrite(ms, tuple(value[0]), bytes.fromhex(value[1]))
                self.receive_bits(*self.led_write)
            case "usb":
                self.usb += bytes.fromhex(value)
            case "uart":
                self.uart += bytes.fromhex(value)
            case "uart_lost":
                self.uart_lost += value
            case "tone":
                self.tones.append((ms, value))
            case "erase":
                self.erases.append((ms, ms + value / 1000))
            case "reset":
                self.resets.append((ms, value))
