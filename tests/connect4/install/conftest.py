import contextlib
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from serial.tools.list_ports_common import ListPortInfo

from connect4 import cli, home
from connect4.install import drive, filesystem, ports, program, target
from connect4.install.boards import MODELS, RP2040
from connect4.install.image import FLASH_AT, Image
from tools.emulator import boot_rom

IDENTITY_AT = 4096
BOOK = {"/firmware/ai/book.bin": b"book" * 300}
SOURCES = BOOK | {"/firmware/__init__.py": b"", "/firmware/app.py": b"x = 1\n"}


def micropython_for(model, **identity):
    """A made-up image that says what it is. The Pico W's reaches into the Pico's files."""
    chip = "RP2040" if model.family == RP2040 else "RP2350"
    identity = {
        "name": "micropython",
        "version": [1, 28, 0],
        "platform": "rp2",
        "_machine": f"{model.banner} with {chip}",
        "files": [model.files_at - FLASH_AT, model.files_kib * 1024],
        "usb_drive": False,
    } | identity
    code = bytes(IDENTITY_AT) + json.dumps(identity).encode() + b"\n"
    return Image(model, (1, 28, 0), code.ljust(660 << 10 if model.name == "pico-w" else 40_000))


def linked(stock, _=None):
    return micropython_for(stock.model, build=program.build_id())


class Pico:
    """Real MicroPython and littlefs behind a pseudo-terminal, or else a boot ROM's drive."""

    def __init__(self, micropython, folder):
        self._micropython, self._plug = micropython, contextlib.ExitStack()
        self._flash, self._events = folder / "flash.bin", folder / "events"
        self.drive, self._port = folder / "mounts/RPI-RP2", None
        self.id, self.says = "E6614104", '{"id":"install","result":{"screen":"menu"}}'
        self.spoils = None  # "upload", "download" or "image": what arrives with a wrong byte
        self.copies = 0
        self._cut_at = self._cut_in_copy = None
        self.fill({})

    def fill(self, files, model="pico", kib=None, has_game=False, **identity):
        model = MODELS[model]._replace(files_kib=kib or MODELS[model].files_kib)
        identity |= {"build": program.build_id()} if has_game else {}
        self.family = model.family
        self._flash.write_bytes(micropython_for(model, **identity).with_files(files).flash)
        self._events.write_text("")

    def erase(self):
        self._flash.write_bytes(b"\xff" * len(self.contents()))

    def put(self, at, data):
        with self._flash.open("r+b") as flash:
            flash.seek(at)
            flash.write(data)

    def identity(self):
        return json.loads(self.contents()[IDENTITY_AT:].partition(b"\n")[0])

    def files(self):
        at, size = self.identity()["files"]
        return filesystem.unpack(self.contents()[at : at + size])

    def save(self, files):
        """As the game does, between two commands."""
        at, size = self.identity()["files"]
        self.put(at, filesystem.pack(self.files() | files, size))

    def contents(self):
        """Every byte of the flash."""
        return self._flash.read_bytes()

    def events(self):
        """Restarts, and the address of each register whose bit 30 was cleared."""
        return self._events.read_text().split()

    @contextlib.contextmanager
    def plugged_in(self, cut_at=None):
        import tty

        near, far = os.openpty()
        tty.setraw(far)
        self._events.write_text("")
        board = {"id": self.id, "says": self.says, "spoils": self.spoils, "cut_at": cut_at}
        script = Path(__file__).with_name("raw_repl.py")
        command = [self._micropython, script, self._flash, self._events, json.dumps(board)]
        process = subprocess.Popen(command, stdin=near, stdout=near, stderr=subprocess.DEVNULL)
        os.close(near)
        try:
            yield os.ttyname(far)
        finally:
            os.close(far)  # its next read fails, so it ends once it has done what it was sent
            process.wait(30)

    def run(self, *arguments, bootsel=False, cut_at=None, cut_in_copy=None):
        """From power-up. It fails at that flash operation of the game, or share of an image."""
        self._cut_at, self._cut_in_copy = cut_at, cut_in_copy
        self._start(bootsel)
        try:
            return cli.main([*map(str, arguments)])
        finally:
            self._unplug()

    def _unplug(self):
        self._plug.close()
        self._port = None
        shutil.rmtree(self.drive, ignore_errors=True)

    def _start(self, bootsel=False):
        self._unplug()
        if bootsel or not boot_rom.finds_image(self.contents()):
            self.drive.mkdir(parents=True)
            (self.drive / "INFO_UF2.TXT").write_text(boot_rom.INFO[self.family])
        else:
            cut_at = self._cut_at if "build" in self.identity() else None
            self._port = self._plug.enter_context(self.plugged_in(cut_at))

    def look(self):
        """Catch up with what the computer has done. Returns the ports that it then sees."""
        if self._port and "bootloader" in self.events():
            self._start(bootsel=True)
        for file in [*self.drive.glob("*.uf2")]:
            data, flash = file.read_bytes(), bytearray(self.contents())
            if self._cut_in_copy is not None:
                data = data[: int(len(data) * self._cut_in_copy)]
            is_whole = boot_rom.take(data, flash, self.family)
            flash[30_000] ^= self.spoils == "image"
            self._flash.write_bytes(flash)
            self.copies += 1
            if self._cut_in_copy is not None:
                raise KeyboardInterrupt
            assert is_whole
            self._start()
        if not self._port:
            return []
        port = ListPortInfo(self._port, skip_link_detection=True)
        port.vid, port.pid = ports.MICROPYTHON
        return [port]


@pytest.fixture
def computer(monkeypatch, tmp_path):
    """With a home and a place for drives of its own, and nobody at the keyboard."""

    def nobody(_):
        raise EOFError

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(home, "data_folder", lambda: tmp_path / "home")
    monkeypatch.setattr(drive, "_MOUNTS", (f"{tmp_path}/mounts/*/",))
    monkeypatch.setattr(drive, "_BY_LABEL", tmp_path / "by-label")
    monkeypatch.setattr(ports.list_ports, "comports", list)
    monkeypatch.setattr(ports, "_SETTLE_S", 0)
    monkeypatch.setattr("builtins.input", nobody)


@pytest.fixture
def pico(micropython, computer, monkeypatch, tmp_path):
    if os.name == "nt":
        pytest.skip("needs a pseudo-terminal")
    pytest.importorskip("littlefs")
    monkeypatch.setattr(program, "sources", lambda: SOURCES)
    monkeypatch.setattr(program, "linked", linked)
    monkeypatch.setattr(target, "official", micropython_for)
    pico, mounted = Pico(micropython, tmp_path), drive.mounted

    def mounted_now(*folder):
        pico.look()
        return mounted(*folder)

    monkeypatch.setattr(ports.list_ports, "comports", pico.look)
    monkeypatch.setattr(drive, "mounted", mounted_now)
    return pico
