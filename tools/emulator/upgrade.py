"""Upgrades of a running emulated board, by the real commands and the real mpremote."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from connect4.install import archive, manifest, program
from tools.emulator.board import EmulatedBoard
from tools.emulator.owner import Owner
from tools.emulator.pico import EmulatorError
from tools.emulator.terminal import PORT, run_with_port

_SOURCE_AND_BOOK_KIB = 1100
_CUT_AT_ERASE = 10
_OTHER_PROJECT = {
    "/main.py": b"from machine import WDT\ndog = WDT(timeout=2000)\nwhile True: dog.feed()\n",
    "/neopixel.py": b"class Neopixel: pass\n",
    "/hashlib.py": b"",
}


def _run(
    board: EmulatedBoard, *words: str, unplug_when: Callable[[], object] | None = None
) -> None:
    done = run_with_port(board, [sys.executable, "-m", *words], unplug_when or (lambda: False))
    if bool(done.returncode) != bool(unplug_when):
        raise EmulatorError(f"{words[0]} ended with status {done.returncode}:\n{done.stdout}")


def restarted(board: EmulatedBoard) -> Owner:
    """Someone who listens from now on, once the menu is back."""
    del board.usb[:]
    owner = Owner(board, board.usb)
    owner.await_menu()
    return owner


def resume(owner: Owner) -> None:
    """Play on in the saved game, which takes the kernel, the book and the flash."""
    owner.board.press()
    owner.hear("state: play")
    owner.await_turn()
    owner.drop(3)
    owner.await_reply()
    owner.check_log()


def owners_files(board: EmulatedBoard) -> dict[str, bytes]:
    return {p: data for p, data in board.image().files().items() if not manifest.is_program(p)}


def expect_files(board: EmulatedBoard, wanted: dict[str, bytes]) -> None:
    found = board.image().files()
    if wrong := [path for path in found | wanted if found.get(path) != wanted.get(path)]:
        raise EmulatorError(f"These files are not as they should be: {', '.join(wrong)}")


def prove(board: EmulatedBoard, rotary: Path | None) -> None:
    """`board` is in the menu, on its first entry."""
    flash = [
        "connect4.install.flash",
        "--port",
        PORT,
        *(["--rotary", str(rotary)] if rotary else []),
    ]
    owner = Owner(board, board.usb)
    has_room = board.image().model.files_kib >= _SOURCE_AND_BOOK_KIB
    if not has_room:
        owner.ask("set level hard")  # which needs no book
    board.press()
    owner.await_turn()
    owner.drop(3)
    owner.await_reply()

    saved = owners_files(board)
    _run(board, *flash, "--editable")
    owner = restarted(board)
    source = program.build(rotary, editable=True)
    if not has_room:
        source = {path: data for path, data in source.items() if not manifest.is_book(path)}
    expect_files(board, saved | source)
    resume(owner)
    print("flash --editable during a game: the game goes on, from source", flush=True)

    saved, erases = owners_files(board), len(board.erases)
    _run(board, *flash, unplug_when=lambda: len(board.erases) >= erases + _CUT_AT_ERASE)
    board.wait(1000)
    _run(board, *flash)
    owner = restarted(board)
    expect_files(board, saved | program.build(rotary))
    print("flash, cut in an erase and run again: the program is whole, the data kept", flush=True)

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "backup.zip")
        _run(board, "connect4.install.backup", "save", str(file), "--port", PORT)
        restarted(board)
        if archive.read(file) != saved:
            raise EmulatorError("The backup is not what the board holds.")
        board.cut(board.image().with_files(program.build(rotary)))
        restarted(board)
        _run(board, "connect4.install.backup", "restore", str(file), "--port", PORT)
    owner = restarted(board)
    expect_files(board, saved | program.build(rotary))
    resume(owner)
    print(f"backup, a fresh UF2, restore: all {len(saved)} files are back, and the game goes on")

    _run(board, "connect4.doctor", "--port", PORT)
    print("doctor: no fault", flush=True)
    _meet_another_project(board, flash)


def _meet_another_project(board: EmulatedBoard, flash: list[str]) -> None:
    board.cut(board.image().with_files(_OTHER_PROJECT))
    board.wait(500)
    _run(board, *flash)
    restarted(board).check_log()
    print("flash over another project, with a watchdog and a neopixel.py: one run installs")
