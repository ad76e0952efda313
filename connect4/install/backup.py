"""`make backup` and `make restore`: the owner's files, to and from a zip file."""

import argparse
import sys
import time
from itertools import count
from pathlib import Path

from connect4.install import archive, manifest, ports, remote, shadows
from connect4.install.errors import exit_code
from connect4.install.flash import is_ours, tell_of_missing
from connect4.install.remote import Remote


def _new_name(stem: str) -> Path:
    stem += time.strftime("-%Y%m%d-%H%M%S")
    names = (Path(f"{stem}{f'-{number}' if number else ''}.zip") for number in count())
    return next(name for name in names if not name.exists())


def owners_files(board: Remote) -> dict[str, bytes]:
    """All that is not this program, including another program's start scripts."""
    files = {path: board.read(path) for path in board.files if not manifest.is_program(path)}
    for script in manifest.START_SCRIPTS:
        entry = board.files.get(script)
        if entry and not is_ours(entry, manifest.shipped()[script].read_bytes()):
            files[manifest.kept_name(script, files)] = board.read(script)
    return files


def _out_of_the_way(files: dict[str, bytes], board: Remote) -> dict[str, bytes]:
    """A backup from before the game was installed may hold files that keep it from starting."""
    folders = {folder for path in files for folder in remote.parents(path)}
    for old in shadows.among(files, folders):
        if old in board.files or old in board.folders:  # as mip's copy of micropython-rotary is
            continue
        new = manifest.kept_name(old, {*files, *folders})
        files = {remote.moved(path, old, new): data for path, data in files.items()}
        print(f"{old[1:]} would hide a module that the game needs, so it becomes {new[1:]}")
    return files


def backup(port: str | None, file: Path | None) -> None:
    file = file.expanduser() if file else _new_name("connect4-backup")
    with remote.connect(port) as board:
        board.scan()
        files = owners_files(board)
    archive.write(file, files)
    print(f"Saved {len(files)} files in {file}")


def restore(port: str | None, file: Path) -> None:
    files = archive.read(file.expanduser())
    with remote.connect(port) as board:
        board.scan()
        files = _out_of_the_way(files, board)
        changed = board.differing(files)
        extra = [path for path in board.files if manifest.RECORDS.match(path) and path not in files]
        outgoing = extra + [path for path in changed if path in board.files]
        no_room = board.books_that_must_go(changed, outgoing)
        board.require_room(changed, outgoing + no_room)
        if outgoing:
            before = _new_name("connect4-before-restore")
            archive.write(before, owners_files(board))
            print(f"What the board held until now is in {before}", flush=True)
        for path in outgoing + no_room:
            board.remove(path)
        board.remove_empty_folders(manifest.RECORDS.match)
        for path, data in changed.items():
            board.write(path, data)
    print(f"Restored {len(files)} files from {file}")
    tell_of_missing(no_room)


def backup_main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="connect4 backup", description="Copy a Pico's games and settings to a zip file."
    )
    parser.add_argument("file", nargs="?", type=Path, help="a new file (else named by the time)")
    ports.add_option(parser)
    options = parser.parse_args(argv)
    return exit_code(lambda: backup(options.port, options.file))


def restore_main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="connect4 restore", description="Put a backup on a Pico.")
    parser.add_argument("file", type=Path, metavar="FILE", help="a zip file that backup made")
    ports.add_option(parser)
    options = parser.parse_args(argv)
    return exit_code(lambda: restore(options.port, options.file))


def main(argv: list[str]) -> int:
    match argv:
        case ["save", *rest]:
            return backup_main(rest)
        case ["restore", *rest]:
            return restore_main(rest)
    print("usage: python -m connect4.install.backup save [FILE] | restore FILE", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
