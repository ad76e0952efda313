"""The owner's files on a board: which they are, reading them, and putting them back."""

import re
import time
from itertools import count
from pathlib import Path

from connect4.install import archive, manifest, program, rotary
from connect4.install.manifest import RECORDS
from connect4.install.remote import Remote

_STAGE = "/.restoring"  # saved games gather here, so that the game never starts on half of them

# The SHA-256 of each boot.py and main.py that a release has put on a board as a file.
_RELEASED = (
    "8eda7a874721237620a029e6b947085782791b4a9c1fbe56572cb1535539ca99",
    "f93419d58aa2d7ae2d12b7b5f5564451ca10d6411cc8d25679280c1b89dd9440",
    "3ce3e0b66c79782853734eccb2faf726a7542217e215b1d7856c58626f7d4c9e",
    "e321ba377f0d76ea85de48aa008c8212ec150c1b5fd51e980d30cb46cc969b63",
    "2adc81b0720e7160d137fca7b1acafe96a17b95e998dd05d8dda1520fc0ff7ae",
    "9afb1306a76e382c6c1b91124f905bf859ee13ad0496aeafeb182076693aa192",
)
# What an install has put under /firmware, or source, for which `program.edited` answers.
_ACCOUNTED_FOR = re.compile(r"/firmware/(.*\.m?py|(modules|stamp|ai/\w+)\.bin|sums\.txt)")


def new_name(stem: str) -> Path:
    stem += time.strftime("-%Y%m%d-%H%M%S")
    names = (Path(f"{stem}{f'-{number}' if number else ''}.zip") for number in count())
    return next(name for name in names if not name.exists())


def paths(board: Remote) -> list[str]:
    return [p for p in board.files if not (manifest.is_program(p) or p.startswith(_STAGE + "/"))]


def folders(found: list[str]) -> list[str]:
    """Those that neither the game nor an install makes."""
    made = (_STAGE + "/", "/firmware/")
    return [f for f in found if not (RECORDS.match(f + "/") or (f + "/").startswith(made))]


def start_scripts(board: Remote) -> dict[str, str]:
    """Those of another project, or edited ones, each with the name to keep it under."""
    scripts = [path for path in manifest.START_SCRIPTS if path in board.files]
    taken = {*board.files, *board.folders}
    theirs = [path for path in scripts if board.files[path].sha256 not in _RELEASED]
    return {path: manifest.kept_name(path, taken) for path in theirs}


def edits(board: Remote) -> list[str]:
    """Files that an install replaces or removes, and that may be the owner's work."""
    sums = board.read(program.SUMS) if program.SUMS in board.files else None
    found = program.edited({path: entry.sha256 for path, entry in board.files.items()}, sums)
    is_compiled = "/firmware/__init__.mpy" in board.files
    for path, entry in board.files.items():
        if path.startswith(("/firmware/", "/lib/")) and manifest.is_program(path):
            is_library = entry.sha256 in rotary.SHA256.values()
            is_library |= is_compiled and path.endswith(".mpy")
            if not (is_library or _ACCOUNTED_FOR.fullmatch(path)):
                found.append(path)
    return sorted(found)


def read(board: Remote) -> dict[str, bytes]:
    """All that belongs in a backup."""
    names = {path: path for path in paths(board)} | start_scripts(board)
    return {name: board.read(path) for path, name in names.items()}


def fill_in(board: Remote, files: dict[str, bytes]) -> None:
    """Put back those that the board lacks. If it has saved games, none of these join them."""
    has_games = any(map(RECORDS.match, board.files))
    missing = {
        path: data
        for path, data in files.items()
        if path not in board.files and not (has_games and RECORDS.match(path))
    }
    staged = {_STAGE + p if RECORDS.match(p) else p: data for p, data in missing.items()}
    for path in [p for p in board.files if p.startswith(_STAGE + "/") and p not in staged]:
        board.remove(path)
    board.require_room(board.differing(staged), [])
    for path, data in board.differing(staged).items():
        board.write(path, data)
    tops = sorted({"/" + path.split("/")[1] for path in missing if RECORDS.match(path)})
    if tops:
        board.remove_empty_folders(RECORDS.match)
        board.rename({_STAGE + top: top for top in tops})
    board.remove_empty_folders(lambda folder: folder.startswith(_STAGE + "/"))


def restore(board: Remote, files: dict[str, bytes]) -> list[str]:
    """In place of the board's own. Returns the opening books that had to make way."""
    changed = board.differing(files)
    extra = [path for path in board.files if RECORDS.match(path) and path not in files]
    outgoing = extra + [path for path in changed if path in board.files]
    no_room = board.books_that_must_go(changed, outgoing)
    board.require_room(changed, outgoing + no_room)
    if outgoing:
        before = new_name("connect4-before-restore")
        archive.write(before, read(board))
        print(f"What the board held until now is in {before}", flush=True)
    for path in outgoing + no_room:
        board.remove(path)
    board.remove_empty_folders(RECORDS.match)
    for path, data in changed.items():
        board.write(path, data)
    return no_room
