"""A whole set around an emulated Pico, worked like the simulator's `Board`."""

import argparse
import random
from pathlib import Path

from connect4.install import image, program, target
from connect4.install.boards import MODELS
from connect4.install.image import Image
from connect4.options import add_rotary
from host_sim.parts import Controls, Frame, LedPanel
from host_sim.wiring import Wiring
from tools.emulator.pico import Contact, Pico

_BOUNCE_MS = 1.5
_LET_GO_MS = 100
_LIFT_MS = 20


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--image", type=Path, help="MicroPython's UF2 (else the Pico's, downloaded)"
    )
    add_rotary(parser)


def stock_image(path: Path | None, model: str = "pico") -> Image:
    """MicroPython alone: from that file, or else the pinned release for that model."""
    return image.read(path) if path else target.official(MODELS[model])


def game_image(options: argparse.Namespace, saved: dict[str, bytes] | None = None) -> Image:
    """What `make uf2` builds, read back from the UF2's bytes."""
    game = program.linked(stock_image(options.image), options.rotary)
    return image.parse(game.with_files(program.data_files() | (saved or {})).to_uf2())


class EmulatedBoard(Pico):
    def __init__(
        self, flash: Image | Path | str, wiring: Wiring | None = None, flash_cache: bool = True
    ) -> None:
        """Wired as given, or as the manual says. Its contacts bounce, the same way in every run."""
        flash = flash if isinstance(flash, Image) else image.read(Path(flash))
        self.wiring = wiring = wiring or Wiring()
        self._panel = LedPanel(wiring)
        self._controls = controls = Controls(wiring)
        self._random = random.Random(1)
        self.frames: list[tuple[float, Frame]] = []
        self.frame = self._panel.dark
        super().__init__(flash, wiring.pin_leds, wiring.pin_buzzer, flash_cache, controls.driven)
        self.schedule(Contact(0, pin, True) for pin in controls.at_rest())

    def receive_bits(self, ms: float, timing: tuple[int, ...], data: bytes) -> None:
        if frame := self._panel.decode(self.wiring.pin_leds, timing, data):
            self.frame = frame
            self.frames.append((ms, frame))

    def cut(self, image: Image | None = None) -> None:
        super().cut(image)
        self._panel.switch_off()
        self.frame = self._panel.dark

    def turn(self, detents: int, detent_ms: float = 50, let_go: bool = True) -> list[float]:
        """Positive is clockwise. Returns when each detent's last contact began to move."""
        ends = self.begin_turn(detents, detent_ms)
        self.wait(abs(detents) * detent_ms + (_LET_GO_MS if let_go and detents else 0))
        return ends

    def press(self, ms: float = 80) -> None:
        self.begin_press(ms)
        self.wait(ms + _LIFT_MS)

    def begin_turn(self, detents: int, detent_ms: float) -> list[float]:
        """As `turn`, but it happens while later calls let time pass."""
        changes, ends = list[Contact](), list[float]()
        for number in range(abs(detents)):
            edges = self._controls.detent(detents > 0)
            for at, edge in enumerate(edges):
                changes.append(Contact(self.now_ms + (number + at / len(edges)) * detent_ms, *edge))
            ends.append(changes[-1].ms)
        self._move(changes)
        return ends

    def begin_press(self, ms: float) -> None:
        """As `press`, but it happens while later calls let time pass."""
        now_ms, pin, closed = self.now_ms, self.wiring.pin_button, self._controls.grounds(True)
        self._move([Contact(now_ms, pin, closed), Contact(now_ms + ms, pin, not closed)])

    def _move(self, changes: list[Contact]) -> None:
        self.schedule(edge for change in changes for edge in self._bounced(change))

    def _bounced(self, change: Contact) -> list[Contact]:
        count = 2 * self._random.randint(1, 4)
        delays = [0, *sorted(self._random.uniform(0, _BOUNCE_MS) for _ in range(count))]
        return [
            Contact(change.ms + delay, change.pin, change.closed != bool(index % 2))
            for index, delay in enumerate(delays)
        ]
