"""`make backup` and `make restore`: the owner's files, to and from a zip file."""

import argparse
import sys
from pathlib import Path

from connect4.install import archive, owners, ports, remote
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
