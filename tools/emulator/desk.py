"""An emulated board on a computer's USB: a port while MicroPython runs, and else a drive."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from tools.emulator import boot_rom, terminal
from tools.emulator.board import EmulatedBoard
from tools.emulator.pico import EmulatorError

Moment = Callable[["Desk"], object]


class Desk:
    def __init__(self, board: EmulatedBoard, home: Path) -> None:
        """`home` stands in for the user's home folder."""
        self.board, self.home = board, home
        self.port, self.drive = home / "port", home / "RPI-RP2"
        self.copied_bytes = 0  # of the UF2 that is on its way
        self._erases_at: dict[str, int] = {}
        self._output = home / "output"
        self._in_boot_rom = False

    def said(self) -> str:
        return self._output.read_text("utf-8")

    def has_said(self, words: str, erases: int = 0) -> bool:
        """Whether the command has said that, and the flash has since begun so many erases."""
        count = len(self.board.erases)
        return words in self.said() and count - self._erases_at.setdefault(words, count) >= erases

    def run(self, *words: str | Path, cut_when: Moment | None = None) -> str:
        """A `connect4` command, and what it says. At `cut_when` it and the board lose power."""
        home = {"HOME": str(self.home), "XDG_DATA_HOME": str(self.home)}
        command = [sys.executable, "-um", "connect4", *words, "--port", self.port]
        self.copied_bytes, self._erases_at = 0, {}
        with self._output.open("w") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            program = subprocess.Popen(command, env=os.environ | home, **streams)  # pyright: ignore

        def is_over() -> bool:
            if cut_when and cut_when(self):
                program.kill()  # at once, or it would find its port or drive gone, and fail
                program.wait()
            return program.poll() is not None

        try:
            while not is_over():
                (self._be_drive if self._in_boot_rom else self._be_port)(is_over)
        finally:
            program.kill()
        if (status := program.wait()) != (-signal.SIGKILL if cut_when else 0):
            raise EmulatorError(f"{words[0]} ended with status {status}:\n{self.said()}")
        if cut_when:
            self.power_up(self.board.image().flash if self._in_boot_rom else None)
        return self.said()

    def power_up(self, flash: bytes | None) -> None:
        """With that in its flash, or else with what it has."""
        self.board.cut(self.board.image()._replace(flash=flash) if flash else None)
        self._in_boot_rom = bool(flash) and not boot_rom.finds_image(flash)

    def _be_port(self, is_over: Callable[[], object]) -> None:
        before = len(self.board.resets)

        def has_left() -> bool:
            return any(cause == "boot ROM" for _, cause in self.board.resets[before:])

        with terminal.pseudo_terminal() as (near, name):
            self.port.symlink_to(name)
            terminal.relay(self.board, near, lambda: has_left() or is_over())
            self.port.unlink()
        self._in_boot_rom = has_left()

    def _be_drive(self, is_over: Callable[[], object]) -> None:
        image = self.board.image()
        self.drive.mkdir()
        (self.drive / "INFO_UF2.TXT").write_text(boot_rom.INFO[image.model.family])

        flash, uf2, is_whole = bytearray(image.flash), b"", False
        while not (is_whole or is_over()):
            time.sleep(0.02)
            with contextlib.suppress(StopIteration):
                uf2 = next(self.drive.glob("*.uf2")).read_bytes()[: len(uf2) + (256 << 10)]
                self.copied_bytes, flash = len(uf2), bytearray(image.flash)
                is_whole = boot_rom.take(uf2, flash, image.model.family)
        shutil.rmtree(self.drive)
        self.board.cut(image._replace(flash=bytes(flash)))
        self._in_boot_rom = not is_whole
