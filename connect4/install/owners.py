"""The owner's files on a board: which they are, reading them, and putting them back."""

import time
from itertools import count
from pathlib import Path

from connect4.install import archive, manifest, remote, shadows
from connect4.install.remote import Entry, Remote

# main.py for as long as the program is part old and part new, so that the mixture never runs.
UNFINISHED = b'print("Connect Four is half installed. Run `make flash` again; no data is lost.")\n'

# The SHA-256 of each boot.py and main.py that was released, these ones too.
_RELEASED = (
    "8eda7a874721237620a029e6b947085782791b4a9c1fbe56572cb1535539ca99",
    "f93419d58aa2d7ae2d12b7b5f5564451ca10d6411cc8d25679280c1b89dd9440",
    "3ce3e0b66c79782853734eccb2faf726a7542217e215b1d7856c58626f7d4c9e",
    "e321ba377f0d76ea85de48aa008c8212ec150c1b5fd51e980d30cb46cc969b63",
    "2adc81b0720e7160d137fca7b1acafe96a17b95e998dd05d8dda1520fc0ff7ae",
)


def is_ours(entry: Entry, script: bytes) -> bool:
    """Whether a board's start script is this one, or another that an install has put there."""
    return entry in (Entry.of(script), Entry.of(UNFINISHED)) or entry.sha256 in _RELEASED


def new_name(stem: str) -> Path:
    stem += time.strftime("-%Y%m%d-%H%M%S")
    names = (Path(f"{stem}{f'-{number}' if number else ''}.zip") for number in count())
    return next(name for name in names if not name.exists())


def read(board: Remote) -> dict[str, bytes]:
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


def put_back(board: Remote, files: dict[str, bytes]) -> list[str]:
    """Returns the opening books that had to make way."""
    files = _out_of_the_way(files, board)
    changed = board.differing(files)
    extra = [path for path in board.files if manifest.RECORDS.match(path) and path not in files]
    outgoing = extra + [path for path in changed if path in board.files]
    no_room = board.books_that_must_go(changed, outgoing)
    board.require_room(changed, outgoing + no_room)
    if outgoing:
        before = new_name("connect4-before-restore")
        archive.write(before, read(board))
        print(f"What the board held until now is in {before}", flush=True)
    for path in outgoing + no_room:
        board.remove(path)
    board.remove_empty_folders(manifest.RECORDS.match)
    for path, data in changed.items():
        board.write(path, data)
    return no_room
