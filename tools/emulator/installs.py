"""Each kind of install by the real commands. Power is cut at each step, and they are run again."""

import argparse
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from connect4.install import archive, manifest, program, rotary
from connect4.install.boards import RP2040
from connect4.install.image import FLASH_AT, Image
from host_sim.paths import ROOT
from tools.emulator import boot_rom
from tools.emulator.board import EmulatedBoard
from tools.emulator.desk import Desk, Moment
from tools.emulator.owner import Owner
from tools.emulator.pico import EmulatorError

_FAT_BYTES = 256 * 1024
_THEIRS = {"/logs/may.csv": b"1,2\n" * 300, "/neopixel.py": b"class Neopixel: pass\n"}
_WATCHDOG = b"from machine import WDT\ndog = WDT(timeout=2000)\nwhile True: dog.feed()\n"
_EARLIER_PROGRAM = {
    "/main.py": b"from firmware.app import App\n\napp = App()\napp.run()\n",
    "/firmware/__init__.mpy": b"M",
    "/firmware/modules.bin": bytes(9000),
    "/lib/rotary.mpy": b"M",
}


def _saved() -> dict[str, bytes]:
    """What an earlier release has stored, with a game to resume."""
    return archive.read(ROOT / "tests/data/flash_v2_3ca5376.zip")


def _after(words: str, erases: int = 0) -> Moment:
    """Once the command has said that, and the flash has begun so many more erases."""
    counts = []

    def has_come(desk: Desk) -> bool:
        if words in desk.said():
            counts.append(len(desk.board.erases))
        return bool(counts) and counts[-1] - counts[0] >= erases

    return has_come


def _cuts(has_backup: bool = True, moves: bool = False) -> list[Moment]:
    """In the order of the steps, since each run takes up where the last one was cut."""
    return [
        *([_after("backed up in"), _after("Copying the image")] if has_backup else []),
        lambda desk: desk.copied_bytes,
        _after("Found MicroPython"),
        *([_after("Putting", 1), _after("Putting", 3)] if moves else []),
    ]


class Session:
    """A board on the desk, and the MicroPython that it is to get."""

    def __init__(self, desk: Desk, target: Image, rotary_folder: Path | None) -> None:
        self.desk, self.board, self.target = desk, desk.board, target
        (desk.home / "stock.uf2").write_bytes(target.to_uf2())
        for name, data in rotary.sources(rotary_folder).items():
            (desk.home / name).write_bytes(data)

    def flash(self, *options: str, cuts: list[Moment] | None = None) -> str:
        desk = self.desk
        given = ["--image", desk.home / "stock.uf2", "--rotary", desk.home, "--drive", desk.drive]
        runs = [desk.run("flash", *given, *options, cut_when=cut) for cut in [*(cuts or []), None]]
        return "".join(runs)

    def files(self) -> dict[str, bytes]:
        return self.target._replace(flash=self.board.image().flash).files()

    def owners_files(self) -> dict[str, bytes]:
        return {path: data for path, data in self.files().items() if not manifest.is_program(path)}

    def expect(self, wanted: dict[str, bytes]) -> None:
        found, wanted = self.files(), program.data_files() | wanted
        if wrong := [path for path in found | wanted if found.get(path) != wanted.get(path)]:
            raise EmulatorError(f"These files are not as they should be: {', '.join(wrong)}")

    def play(self) -> None:
        """A move in the game that the menu offers, after a power-up."""
        self.board.cut()
        del self.board.usb[:]
        owner = Owner(self.board, self.board.usb)
        owner.await_menu()
        for pause_ms, words in ((500, "state: play"), (2500, "game: move")):
            self.board.wait(pause_ms)
            self.board.press()
            owner.hear(words)
        self.board.wait(2000)
        owner.check_log()


@contextmanager
def _session(flash: Image, target: Image, options: argparse.Namespace) -> Iterator[Session]:
    with EmulatedBoard(flash) as board, tempfile.TemporaryDirectory() as home:
        board.wait(500)
        yield Session(Desk(board, Path(home)), target, options.rotary)


def blank(stock: Image, options: argparse.Namespace) -> None:
    """a blank board; --editable, and an edit; backup, restore and doctor"""
    with _session(stock, stock, options) as session:
        desk, board = session.desk, session.board
        desk.power_up(b"\xff" * len(board.image().flash))
        session.flash(cuts=[*_cuts(has_backup=False), _after("book.bin", 2)])
        session.expect({})
        session.play()

        saved, source = session.owners_files(), program.editable_files()
        session.flash("--editable", cuts=[_after("Copying /firmware/app.py", 1)])
        session.expect(saved | source)
        edit = {"/firmware/app.py": source["/firmware/app.py"] + b"print('an edit runs')\n"}
        board.cut(board.image().with_files(session.files() | edit))
        del board.usb[:]
        Owner(board, board.usb).hear("an edit runs")
        copied = re.search(r"\(1\) are copied to (.*)", session.flash())
        if not copied or Path(copied[1], "firmware/app.py").read_bytes() not in edit.values():
            raise EmulatorError(f"The edit was not kept:\n{desk.said()}")
        session.expect(saved)

        desk.run("backup", desk.home / "mine.zip")
        board.cut(board.image().with_files(program.data_files()))
        desk.run("restore", desk.home / "mine.zip")
        session.expect(saved)
        desk.run("doctor")


def upgrade(stock: Image, options: argparse.Namespace) -> None:
    """over the files of an earlier release"""
    files = _EARLIER_PROGRAM | program.data_files() | _saved()
    with _session(stock.with_files(files), stock, options) as session:
        # The Pico 2's emulator is too slow to go through this five times.
        session.flash(cuts=_cuts() if stock.model.family == RP2040 else [_cuts()[2]])
        session.expect(_saved())
        session.play()


def update_uf2(stock: Image, options: argparse.Namespace) -> None:
    """the update UF2 leaves every byte of the filesystem"""
    used = stock.with_files(_saved()).flash.replace(b"\xff" * 4096, bytes(4096))
    flash, files_at = bytearray(used), stock.model.files_at - FLASH_AT
    is_whole = boot_rom.take(
        program.linked(stock, options.rotary).to_uf2(), flash, stock.model.family
    )
    if not is_whole or flash[files_at:] != used[files_at:]:
        raise EmulatorError("The update UF2 is not whole, or has changed the filesystem.")


def from_fat(stock: Image, options: argparse.Namespace) -> None:
    """over another project, with a watchdog, on FAT"""
    script = Path(__file__).with_name("fat_boot.py").read_text("utf-8")
    on_fat = _THEIRS | {"/main.py": _WATCHDOG}
    script = script.replace("0, 0, {}  #", f"{_FAT_BYTES}, {_FAT_BYTES}, {on_fat}  #")
    with _session(stock.with_files({"/boot.py": script.encode()}), stock, options) as session:
        session.board.wait(3000)
        if "Putting the board's files back" not in session.flash(cuts=_cuts()[2:]):
            raise EmulatorError(f"The board was not on FAT:\n{session.desk.said()}")
        session.expect(_THEIRS | {"/main.kept1.py": _WATCHDOG})


def move(old: Image, new: Image, options: argparse.Namespace) -> None:
    """from another board's MicroPython, over the remains of an older filesystem"""
    files = _EARLIER_PROGRAM | _THEIRS | _saved()
    flash = bytearray(old.with_files(files).flash)
    at, remains = new.model.files_at - FLASH_AT, new.with_files({"/remains": b"of long ago"}).flash
    if flash[at : at + 8192] != b"\xff" * 8192:
        raise EmulatorError("littlefs has taken the blocks that the remains need.")
    flash[at : at + 8192] = remains[at : at + 8192]
    with _session(old._replace(flash=bytes(flash)), new, options) as session:
        session.flash(cuts=_cuts(moves=True))
        session.expect(_THEIRS | _saved())
        session.play()


def prove(stocks: list[Image], options: argparse.Namespace) -> None:
    first, by_name = stocks[0], {stock.model.name: stock for stock in stocks}
    kinds = [(kind, stock) for stock in stocks for kind in (update_uf2, upgrade)]
    for kind, stock in [(blank, first), (from_fat, first), *kinds]:
        kind(stock, options)
        print(f"{stock.model.name}: {kind.__doc__}", flush=True)
    if {"pico", "pico-w"} <= by_name.keys():
        move(by_name["pico"], by_name["pico-w"], options)
        print(f"pico-w: {move.__doc__}")
