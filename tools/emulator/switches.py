"""Changes of a used board's MicroPython, by the real commands: away from FAT, and on a Pico W."""

import argparse
import contextlib
import re
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from connect4.install import archive, manifest, program
from connect4.install.image import FLASH_AT, Image
from connect4.install.remote import BLOCK_BYTES
from tools.emulator.board import EmulatedBoard, stock_image
from tools.emulator.owner import Owner
from tools.emulator.pico import EmulatorError
from tools.emulator.terminal import PORT, Reply, run_with_port
from tools.emulator.upgrade import expect_files, owners_files, restarted, resume

_FAT_BYTES = 448 * 1024  # too few for the book, which would take most of the run to copy
_START_MS = 1500
_THEIRS = {"/logs/may.csv": b"1,2\n" * 300, "/main.kept1.py": b"pass\n"}


def _connect4(board: EmulatedBoard, *words: str, replies: Sequence[Reply] = ()) -> str:
    """What the command says."""
    module = "connect4.doctor" if words[0] == "doctor" else "connect4.install." + words[0]
    command = [sys.executable, "-m", module, *words[1:], "--port", PORT]
    return run_with_port(board, command, replies=replies).stdout


def _flash(options: argparse.Namespace) -> list[str]:
    return ["flash", *(["--rotary", str(options.rotary.resolve())] if options.rotary else [])]


def _expect(pattern: str, said: str) -> re.Match[str]:
    if found := re.search(pattern, said, re.DOTALL):
        return found
    raise EmulatorError(f"Expected {pattern!r} in:\n{said}")


def _begin_a_game(owner: Owner) -> None:
    owner.board.wait(_START_MS)
    owner.ask("set level easy")
    owner.board.press()
    owner.await_turn()
    owner.drop(3)
    owner.await_reply()
    owner.board.wait(_START_MS)


def _with_fat(stock: Image) -> tuple[Image, int]:
    """The image, and where in its flash the FAT volume is."""
    source = Path(__file__).with_name("fat_boot.py").read_text("utf-8")
    for start in (_FAT_BYTES, 2 * _FAT_BYTES):  # littlefs may put the script's block in one
        script = source.replace("0, 0  #", f"{start}, {_FAT_BYTES}  #")
        image = stock.with_files({"/boot.py": script.encode()})
        at = stock.model.files_at - FLASH_AT + start
        if set(image.flash[at : at + _FAT_BYTES]) == {0xFF} and len(image.flash) > at + _FAT_BYTES:
            return image, at
    raise EmulatorError("This board has no room for a FAT volume. Use the Pico's image.")


def from_fat(options: argparse.Namespace) -> None:
    stock, flash = stock_image(options.image), _flash(options)
    game = program.build(options.rotary)
    image, fat_at = _with_fat(stock)

    def drag_the_standard_build() -> str:
        """It finds FAT where it looks for littlefs."""
        code = image.flash[: stock.model.files_at - FLASH_AT]
        volume = board.image().flash[fat_at : fat_at + _FAT_BYTES]
        board.cut(stock._replace(flash=(code + volume).ljust(len(image.flash), b"\xff")))
        board.wait(_START_MS)
        return ""

    with EmulatedBoard(image) as board, tempfile.TemporaryDirectory() as folder:
        board.wait(3 * _START_MS)
        board.type(b"import os; os.mkdir('/logs')\r")
        for path, data in _THEIRS.items():
            board.type(f"f = open({path!r}, 'wb'); f.write({data!r}); f.close()\r".encode())
        board.wait(2 * _START_MS)
        said = _connect4(board, *flash, replies=[("Type yes", lambda: "")])
        _expect("can destroy any file.*Staying on FAT.*Installed", said)
        del board.usb[:]
        board.wait(2 * _START_MS)
        _expect("warning: the files are on FAT", board.usb.decode())
        del board.usb[:]
        _begin_a_game(Owner(board, board.usb))
        print("flash without a yes: the game runs on FAT, and its log warns", flush=True)

        _expect("FAULT room +The board keeps its files on FAT", _connect4(board, "doctor"))
        print("doctor: names FAT and its risk", flush=True)

        with contextlib.chdir(folder):
            replies = [("Type yes", lambda: "yes"), ("Press Enter once", drag_the_standard_build)]
            _expect("now has littlefs.*Installed", _connect4(board, *flash, replies=replies))
        kept = archive.read(next(Path(folder).glob("*.zip")))
        if not (_THEIRS.items() <= kept.items() and any(map(manifest.RECORDS.match, kept))):
            raise EmulatorError(f"The backup holds only {', '.join(kept)}.")
        owner = restarted(board)
        expect_files(board, kept | game)
        resume(owner)
        print(f"flash with a yes: littlefs, all {len(kept)} files are back, and the game goes on")


def _room(report: str) -> tuple[int, int]:
    """The KiB of heap and of flash in a doctor's report of a sound board."""
    _expect("compiled, and the same.*No fault found", report)
    heap, flash = _expect(r"(\d+) KiB of heap", report), _expect(r"(\d+) KiB free", report)
    return int(heap[1]), int(flash[1])


def from_pico_w(options: argparse.Namespace) -> None:
    game, plain = program.build(options.rotary), stock_image(options.image)
    with tempfile.TemporaryDirectory() as folder:
        file = str(Path(folder, "backup.zip"))
        with EmulatedBoard(stock_image(options.image_w, "pico-w").with_files(game)) as board:
            _begin_a_game(restarted(board))
            saved, report = owners_files(board), _connect4(board, "doctor")
            _expect("the plain Pico's MicroPython", report)
            _expect("Saved", _connect4(board, "backup", "save", file))
            before, old_flash = _room(report), board.image().flash
        print("doctor suggests the plain Pico's MicroPython", flush=True)

        # A UF2 changes only the blocks that it holds.
        code = plain.flash + b"\xff" * (-len(plain.flash) % BLOCK_BYTES)
        with EmulatedBoard(plain._replace(flash=code + old_flash[len(code) :])) as board:
            board.wait(_START_MS)
            expect_files(board, {})
            _expect("Installed", _connect4(board, *_flash(options)))
            restarted(board)
            _expect("Restored", _connect4(board, "backup", "restore", file))
            owner = restarted(board)
            expect_files(board, saved | game)
            resume(owner)
            after = _room(_connect4(board, "doctor"))
    print(
        "backup, the switch, flash, restore: no file carried over, all are back, the game goes on"
    )
    print(f"heap: {before[0]} KiB, then {after[0]}; flash: {before[1]} KiB, then {after[1]}")
