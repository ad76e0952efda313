"""`make flash`: install or upgrade the game over USB, keeping the owner's files."""

import argparse
import sys

from connect4.install import fat, manifest, ports, program, remote, rotary, shadows
from connect4.install.boards import OLDEST_MICROPYTHON, dotted, newer_than_tested
from connect4.install.errors import InstallError, exit_code
from connect4.install.owners import UNFINISHED, is_ours
from connect4.install.remote import Remote

_THUMB = range(4, 9)  # the architectures in sys.implementation._mpy that run armv6m code
_GET_ANOTHER = f"Run `make backup` first, as a new one can cost files. {ports.GET_MICROPYTHON}"


def check_micropython(board: Remote, editable: bool) -> None:
    if board.version < OLDEST_MICROPYTHON:
        raise InstallError(
            f"The board has MicroPython {dotted(board.version)}, and the game needs "
            f"{dotted(OLDEST_MICROPYTHON)} or later. {_GET_ANOTHER}"
        )
    if board.mpy >> 10 & 15 not in _THUMB:
        raise InstallError(
            f"The game needs MicroPython's ARM build, not the RISC-V one. {_GET_ANOTHER}"
        )
    if not editable and program.mpy_version() != (board.mpy & 255, board.mpy >> 8 & 3):
        raise InstallError(
            f"MicroPython {dotted(board.version)} cannot load what this mpy-cross compiles. "
            "Install the source instead: EDITABLE=1 with make, else --editable."
        )


def _make_way(board: Remote, path: str, ours: bytes | None) -> None:
    """Take a file or folder out of use. Unless it is our own start script, keep it."""
    entry = board.files.get(path)
    if ours is not None and entry and is_ours(entry, ours):
        board.remove(path)
    elif entry or path in board.folders:
        kept = manifest.kept_name(path, {*board.files, *board.folders})
        board.rename(path, kept)
        print(f"The board had another {path[1:]}, which is kept there as {kept[1:]}")


def tell_of_missing(books: list[str]) -> None:
    for book in books:
        print(
            f"There is no room for {book}, an opening book. Without it the computer and the hints "
            "only take longer. The game packs older saved games tighter when it starts: once it "
            "shows the menu, run `make flash` or `connect4 flash` again to add the book."
        )


def install(board: Remote, files: dict[str, bytes]) -> None:
    """Make the board's program files equal `files`. If cut short, it can be run again."""
    scripts = {path: files[path] for path in manifest.START_SCRIPTS}
    changed = board.differing(files)
    replaced = [
        p for p in board.files if manifest.is_program(p) and (p in changed or p not in files)
    ]
    no_room = board.books_that_must_go(changed, replaced)
    changed = {path: data for path, data in changed.items() if path not in no_room}
    stale = [p for p in board.files if p in no_room or manifest.is_program(p) and p not in files]
    hiding = shadows.among(board.files, board.folders)
    if not (changed or stale or hiding):
        print("The board already has this version.")
        tell_of_missing(no_room)
        return
    modules = {path: data for path, data in changed.items() if path not in scripts}
    outgoing = stale + [path for path in modules if path in board.files]
    board.require_room(modules | scripts, outgoing)

    for path in [*reversed(scripts), *hiding]:
        _make_way(board, path, scripts.get(path))
    for path in outgoing:
        board.remove(path)
    board.write("/main.py", UNFINISHED)
    for number, (path, data) in enumerate(modules.items(), 1):
        print(f"[{number}/{len(modules)}] {path}", flush=True)
        board.write(path, data)
    board.remove_empty_folders(lambda folder: folder.startswith("/firmware/"))
    for path, data in scripts.items():
        board.write(path, data)
    print(f"Installed. Files changed: {len(changed)}. Stale files removed: {len(stale)}.")
    tell_of_missing(no_room)


def flash(options: argparse.Namespace) -> None:
    port = options.port or ports.find()
    files = program.build(options.rotary, options.editable)
    with remote.connect(port) as board:
        check_micropython(board, options.editable)
        print(f"MicroPython {dotted(board.version)} on {port}", flush=True)
        if warning := newer_than_tested(board.version):
            print(warning, flush=True)
        board.scan()
        kept = fat.offer_littlefs(board) if board.is_fat else None
        if not kept:
            install(board, files)
    if kept:
        with fat.reformatted(kept, options.port) as board:
            check_micropython(board, options.editable)
            install(board, files)
    print("The board is restarting into the game.")


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="connect4 flash", description="Install the game on a Pico, keeping its saved data."
    )
    ports.add_option(parser)
    rotary.add_option(parser)
    parser.add_argument("--editable", action="store_true", help="install .py files, not .mpy")
    options = parser.parse_args(argv)
    return exit_code(lambda: flash(options))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
