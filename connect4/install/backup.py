"""`make backup` and `make restore`: the owner's files, to and from a zip file."""

import argparse

from connect4.install import archive, owners, remote
from connect4.install.errors import command


@command
def backup(options: argparse.Namespace) -> None:
    file = options.file.expanduser() if options.file else owners.new_name("connect4-backup")
    with remote.connect(options.port) as board:
        board.scan()
        files = owners.read(board)
    archive.write(file, files)
    print(f"Saved {len(files)} files in {file}")


@command
def restore(options: argparse.Namespace) -> None:
    files = archive.read(options.file.expanduser())
    with remote.connect(options.port) as board:
        board.scan()
        owners.restore(board, files)
    print(f"Restored {len(files)} files from {options.file}")
