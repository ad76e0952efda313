import contextlib
import json
import os
import subprocess
from pathlib import Path

import pytest

from connect4.install import downloads, filesystem

PICO = {"name": "micropython", "version": [1, 25, 0], "_mpy": 4870, "platform": "rp2"}
PICO |= {"_machine": "Raspberry Pi Pico with RP2040", "says": '{"id": "doctor", "result": 1}'}
PICO |= {"id": "E6614104", "usb_drive": False}


class SerialPico:
    """Real MicroPython and littlefs behind a pseudo-terminal."""

    def __init__(self, micropython, folder):
        self._micropython = micropython
        self._flash = folder / "flash.bin"
        self.fill({})

    def fill(self, files, kib=1408):
        self._flash.write_bytes(filesystem.pack(files, kib * 1024))

    def files(self):
        return filesystem.unpack(self._flash.read_bytes())

    def contents(self):
        """Every byte of the flash."""
        return self._flash.read_bytes()

    def restarts(self):
        return Path(f"{self._flash}.restarts").stat().st_size

    def watchdog_stopped(self):
        """The address of each register whose bit 30 was cleared."""
        return set(Path(f"{self._flash}.stopped").read_text().split())

    @contextlib.contextmanager
    def plugged_in(self, cut_at=0, **identity):
        import tty

        near, far = os.openpty()
        tty.setraw(far)
        script = Path(__file__).with_name("raw_repl.py")
        arguments = [script, self._flash, str(cut_at), json.dumps(PICO | identity)]
        board = subprocess.Popen(
            [self._micropython, *arguments], stdin=near, stdout=near, stderr=subprocess.DEVNULL
        )
        os.close(near)
        try:
            yield os.ttyname(far)
        finally:
            os.close(far)  # its next read fails, so it ends once it has done what it was sent
            board.wait(30)

    def run(self, main, *arguments, **board):
        with self.plugged_in(**board) as port:
            return main([*map(str, arguments), "--port", port])


@pytest.fixture
def pico(micropython, tmp_path):
    if os.name == "nt":
        pytest.skip("needs a pseudo-terminal")
    pytest.importorskip("littlefs")
    return SerialPico(micropython, tmp_path)


@pytest.fixture(autouse=True)
def _offline_and_quick(monkeypatch, tmp_path):
    monkeypatch.setattr(downloads, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
