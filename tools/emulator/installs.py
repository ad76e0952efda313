"""Each kind of install by the real commands. Power is cut at each step, and they are run again."""

import argparse
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path

from connect4.install import archive, program, rotary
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
_SAVED = ROOT / "tests/data/flash_v2_3ca5376.zip"  # by an earlier release, with a game to resume
_EDITABLE_MS = 2000


def _after(words: str, erases: int = 0) -> Moment:
    return lambda desk: desk.has_said(words, erases)


# Cuts come in the order of the steps, since each run takes up where the last one was cut.
_BEFORE_THE_COPY = [_after("backed up in"), _after("Copying the image")]
_IN_THE_COPY: Moment = attrgetter("copied_bytes")
_FROM_THE_COPY = [_IN_THE_COPY, _after("Found MicroPython")]


class Session:
    """A board on the desk, and the MicroPython that it is to get."""

    def __init__(self, desk: Desk, target: Image, rotary_folder: Path | None) -> None:
        self.desk, self.board, self.target = desk, desk.board, target
        (desk.home / "stock.uf2").write_bytes(target.to_uf2())
        for name, data in rotary.sources(rotary_folder).items():
            (desk.home / name).write_bytes(data)

    def flash(self, *options: str, cuts: Iterable[Moment] = ()) -> str:
        desk = self.desk
        given = ["--image", desk.home / "stock.uf2", "--rotary", desk.home, "--drive", desk.drive]
        return "".join(desk.run("flash", *given, *options, cut_when=cut) for cut in [*cuts, None])

    def files(self) -> dict[str, bytes]:
        return self.target._replace(flash=self.board.image().flash).files()

    def expect(self, wanted: dict[str, bytes]) -> None:
        found, wanted = self.files(), program.data_files() | wanted
        if wrong := [path for path in found | wanted if found.get(path) != wanted.get(path)]:
            raise EmulatorError(f"These files are not as they should be: {', '.join(wrong)}")

    def power_up(self, files: dict[str, bytes] | None = None) -> Owner:
        """Until the menu shows; with those files in place of its own."""
        self.board.cut(self.board.image().with_files(files) if files else None)
        del self.board.usb[:]
        owner = Owner(self.board, self.board.usb)
        owner.await_menu()
        return owner

    def play(self) -> None:
        """A move in the game that the menu offers."""
        owner = self.power_up()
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


def _edit(session: Session, saved: dict[str, bytes]) -> None:
    source = program.editable_files()
    session.flash("--editable", cuts=[_after("Copying /firmware/app.py", 1)])
    session.expect(saved | source)
    largest = max((path for path in source if path.endswith(".py")), key=lambda p: len(source[p]))
    edit = source[largest] + b"print('an edit runs')\n"
    began_ms = session.board.now_ms
    owner = session.power_up(session.files() | {largest: edit})
    ms = session.board.now_ms - began_ms
    print(f"with {largest} edited, the menu comes after {ms:.0f} ms")
    if b"an edit runs" not in session.board.usb or ms > _EDITABLE_MS:
        owner.fail(f"The edit did not run, or the menu took over {_EDITABLE_MS} ms.")
    copied = re.search(r"\(1\) are copied to (.*)", session.flash())
    if not copied or Path(copied[1] + largest).read_bytes() != edit:
        raise EmulatorError(f"The edit was not kept:\n{session.desk.said()}")
    session.expect(saved)


def blank(stock: Image, options: argparse.Namespace) -> None:
    """a blank board; --editable, and an edit; backup, restore and doctor"""
    with _session(stock, stock, options) as session:
        desk = session.desk
        desk.power_up(b"\xff" * len(session.board.image().flash))
        session.flash(cuts=[*_FROM_THE_COPY, _after("book.bin", 2)])
        session.expect({})
        session.play()
        saved = session.files()
        _edit(session, saved)
        desk.run("backup", desk.home / "mine.zip")
        session.power_up(program.data_files())
        desk.run("restore", desk.home / "mine.zip")
        session.expect(saved)
        desk.run("doctor")


def upgrade(stock: Image, options: argparse.Namespace) -> None:
    """over the files of an earlier release"""
    saved = archive.read(_SAVED)
    files = _EARLIER_PROGRAM | program.data_files() | saved
    # The Pico 2's emulator is too slow to go through this five times.
    cuts = _BEFORE_THE_COPY + _FROM_THE_COPY if stock.model.family == RP2040 else [_IN_THE_COPY]
    with _session(stock.with_files(files), stock, options) as session:
        session.flash(cuts=cuts)
        session.expect(saved)
        session.play()


def update_uf2(stock: Image, options: argparse.Namespace) -> None:
    """the update UF2 leaves every byte of the filesystem"""
    used = stock.with_files(archive.read(_SAVED)).flash.replace(b"\xff" * 4096, bytes(4096))
    flash, files_at = bytearray(used), stock.model.files_at - FLASH_AT
    uf2 = program.linked(stock, options.rotary).to_uf2()
    if not boot_rom.take(uf2, flash, stock.model.family) or flash[files_at:] != used[files_at:]:
        raise EmulatorError("The update UF2 is not whole, or has changed the filesystem.")


def from_fat(stock: Image, options: argparse.Namespace) -> None:
    """over another project, with a watchdog, on FAT"""
    script = Path(__file__).with_name("fat_boot.py").read_text("utf-8")
    on_fat = _THEIRS | {"/main.py": _WATCHDOG}
    script = script.replace("0, 0, {}  #", f"{_FAT_BYTES}, {_FAT_BYTES}, {on_fat}  #")
    with _session(stock.with_files({"/boot.py": script.encode()}), stock, options) as session:
        session.board.wait(3000)
        if "Putting the board's files back" not in session.flash(cuts=_FROM_THE_COPY):
            raise EmulatorError(f"The board was not on FAT:\n{session.desk.said()}")
        session.expect(_THEIRS | {"/main.kept1.py": _WATCHDOG})


def move(old: Image, new: Image, options: argparse.Namespace) -> None:
    """from another board's MicroPython, over the remains of an older filesystem"""
    files = _THEIRS | archive.read(_SAVED)
    flash = bytearray(old.with_files(_EARLIER_PROGRAM | files).flash)
    at, remains = new.model.files_at - FLASH_AT, new.with_files({"/remains": b"of long ago"}).flash
    if flash[at : at + 8192] != b"\xff" * 8192:
        raise EmulatorError("littlefs has taken the blocks that the remains need.")
    flash[at : at + 8192] = remains[at : at + 8192]
    with _session(old._replace(flash=bytes(flash)), new, options) as session:
        putting_back = [_after("Putting", 1), _after("Putting", 3)]
        session.flash(cuts=_BEFORE_THE_COPY + _FROM_THE_COPY + putting_back)
        session.expect(files)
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
