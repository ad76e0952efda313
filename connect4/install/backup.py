"""`make backup` and `make restore`: the owner's files, to and from a zip file."""

import argparse
from pathlib import Path

from connect4.install import archive, owners, remote
from connect4.install.errors import exit_code
from connect4.install.flash import tell_of_missing


def backup(port: str | None, file: Path | None) -> None:
    file = file.expanduser() if file else owners.new_name("connect4-backup")
    with remote.connect(port) as board:
        board.scan()
        files = owners.read(board)
    archive.write(file, files)
    print(f"Saved {len(files)} files in {file}")


def restore(port: str | None, file: Path) -> None:
    files = archive.read(file.expanduser())
    with remote.connect(port) as board:
        board.scan()
        no_room = owners.restore(board, files)
    print(f"Restored {len(files)} files from {file}")
    tell_of_missing(no_room)


def backup_main(options: argparse.Namespace) -> int:
    return exit_code(lambda: backup(options.port, options.file))


def restore_main(options: argparse.Namespace) -> int:
    return exit_code(lambda: restore(options.port, options.file))
