"""A whole set around an emulated Pico, worked like the simulator's `Board`."""

import argparse
import random
from pathlib import Path

from connect4.install import image, program, rotary, uf2
from connect4.install.boards import MODELS
from connect4.install.image import Image
from host_sim.parts import DARK, Encoder, Frame, LedPanel
from host_sim.wiring import Wiring
from tools.emulator.pico import Contact, Pico

_BOUNCE_MS = 1.5
_LET_GO_MS = 100
_LIFT_MS = 20


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--image", type=Path, help="MicroPython's UF2 (else the Pico's, downloaded)"
    )
    rotary.add_option(parser)


def stock_image(path: Path | None) -> Image:
    """MicroPython alone: from that file, or else the pinned release for a Pico."""
    return image.read(path) if path else uf2.official(MODELS["pico"])


def game_image(options: argparse.Namespace, saved: dict[str, bytes] | None = None) -> Image:
    """What `make uf2` builds, read back from the UF2's bytes."""
    base = stock_image(options.image)
    return image.parse(base.with_files(program.build(options.rotary) | (saved or {})).to_uf2())


class EmulatedBoard(Pico):
    def __init__(
        self, flash: Image, wiring: Wiring | None = None, flash_cache: bool = True
    ) -> None:
        """Wired as given, or as the manual says. Its contacts bounce, the same way in every run."""
        self._wiring = wiring = wiring or Wiring()
        self._panel = LedPanel(wiring)
        self._encoder = Encoder(wiring)
        self._random = random.Random(1)
        self.frames: list[tuple[float, Frame]] = []
        self.frame = DARK
        super().__init__(flash, wiring.pin_leds, wiring.pin_buzzer, flash_cache)

    def receive_bits(self, ms: float, timing: tuple[int, ...], data: bytes) -> None:
        if frame := self._panel.decode(self._wiring.pin_leds, timing, data):
            self.frame = frame
            self.frames.append((ms, frame))

    def cut(self, image: Image | None = None) -> None:
        super().cut(image)
        self.frame = DARK

    def turn(self, detents: int, detent_ms: float = 50, let_go: bool = True) -> list[float]:
        """Positive is clockwise. Returns when each detent's last contact began to move."""
        edges = [edge for _ in range(abs(detents)) for edge in self._encoder.detent(detents > 0)]
        changes = [Contact(self.now_ms + n * detent_ms / 4, *edge) for n, edge in enumerate(edges)]
        self._move(changes, abs(detents) * detent_ms + (_LET_GO_MS if let_go and detents else 0))
        return [change.ms for change in changes[3::4]]

    def press(self, ms: float = 80) -> None:
        now_ms, pin = self.now_ms, self._wiring.pin_button
        self._move([Contact(now_ms, pin, True), Contact(now_ms + ms, pin, False)], ms + _LIFT_MS)

    def _move(self, changes: list[Contact], ms: float) -> None:
        self.schedule(edge for change in changes for edge in self._bounced(change))
        self.wait(ms)

    def _bounced(self, change: Contact) -> list[Contact]:
        count = 2 * self._random.randint(1, 4)
        delays = [0, *sorted(self._random.uniform(0, _BOUNCE_MS) for _ in range(count))]
        return [
            Contact(change.ms + delay, change.pin, change.closed != bool(index % 2))
            for index, delay in enumerate(delays)
        ]
