"""`make backup` and `make restore`: the owner's files, to and from a zip file."""

import argparse
import io
import re
import sys
import time
import zipfile
import zlib
from itertools import count
from pathlib import Path

from connect4.install import manifest, ports, remote
from connect4.install.errors import InstallError, exit_code
from connect4.install.flash import UNFINISHED
from connect4.install.remote import Entry, Remote

_LABEL = b"connect4 backup 1"  # the zip file's comment
# These only make sense as a set: a board's own history beside a backup's totals would not add up.
_RECORDS = re.compile(r"/(saved/|games/|history/|totals\.)")


def _new_name(stem: str) -> Path:
    stem += time.strftime("-%Y%m%d-%H%M%S")
    names = (Path(f"{stem}{f'-{number}' if number else ''}.zip") for number in count())
    return next(name for name in names if not name.exists())


def owners_files(board: Remote) -> dict[str, bytes]:
    """All that is not this program, including another program's start scripts."""
    files = {path: board.read(path) for path in board.files if not manifest.is_program(path)}
    for script in manifest.START_SCRIPTS:
        ours = (Entry.of(manifest.shipped()[script].read_bytes()), Entry.of(UNFINISHED), None)
        if board.files.get(script) not in ours:
            files[manifest.kept_name(script, files)] = board.read(script)
    return files


def write_archive(file: Path, files: dict[str, bytes]) -> None:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _LABEL
        for path, data in files.items():
            archive.writestr(path[1:], data)
    try:
        with file.open("xb") as out:
            out.write(packed.getvalue())
    except OSError as error:
        raise InstallError(f"Cannot write {file}: {error.strerror}. Name another file.") from None


def read_archive(file: Path) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(file) as archive:
            if archive.comment != _LABEL:
                raise InstallError(f"{file} was not made by this version's backup command.")
            files = {
                "/" + i.filename: archive.read(i) for i in archive.infolist() if not i.is_dir()
            }
    except OSError as error:
        raise InstallError(f"Cannot read {file}: {error.strerror}.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InstallError(f"{file} is damaged or is not a backup: {error}") from None
    for path in files:
        if manifest.is_program(path) or {"", ".", ".."} & set(path[1:].split("/")):
            raise InstallError(f"{file} holds {path[1:]}, which does not belong in a backup.")
    return files


def backup(port: str | None, file: Path | None) -> None:
    file = file.expanduser() if file else _new_name("connect4-backup")
    with remote.connect(port) as board:
        board.scan()
        files = owners_files(board)
    write_archive(file, files)
    print(f"Saved {len(files)} files in {file}")


def restore(port: str | None, file: Path) -> None:
    files = read_archive(file.expanduser())
    with remote.connect(port) as board:
        board.scan()
        changed = board.differing(files)
        extra = [path for path in board.files if _RECORDS.match(path) and path not in files]
        outgoing = extra + [path for path in changed if path in board.files]
        board.require_room(changed, outgoing)
        if outgoing:
            before = _new_name("connect4-before-restore")
            write_archive(before, owners_files(board))
            print(f"What the board held until now is in {before}", flush=True)
        for path in outgoing:
            board.remove(path)
        for path, data in changed.items():
            board.write(path, data)
    print(f"Restored {len(files)} files from {file}")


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
