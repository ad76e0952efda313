"""The owner's files on a board: which they are, reading them, and putting them back."""

import re
import time
from itertools import count
from pathlib import Path

from connect4.install import archive, manifest, program, rotary
from connect4.install.manifest import BOOK, RECORDS
from connect4.install.remote import Remote

SPARE_BLOCKS = 8  # the game's first start needs them to move an older version's games
_NO_BOOK = """There is no room for the opening book, so the computer and the hints take longer.
The game packs older saved games tighter when it starts. Once it shows the menu,
run `make flash` or `connect4 flash` again to add the book."""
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
    taken, kept = {*board.files, *board.folders}, {}
    for path in manifest.START_SCRIPTS:
        if path in board.files and board.files[path].sha256 not in _RELEASED:
            names = (path.replace(".py", f".kept{number}.py") for number in count(1))
            kept[path] = next(name for name in names if name not in taken)
    return kept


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
    board.remove(*[p for p in board.files if p.startswith(_STAGE + "/") and p not in staged])
    board.require_room(board.differing(staged), [BOOK])
    put(board, staged)
    board.remove_empty_folders(RECORDS.match)
    tops = {"/" + path.split("/")[1] for path in missing if RECORDS.match(path)}
    board.rename({_STAGE + top: top for top in sorted(tops)})
    board.remove_empty_folders(lambda folder: folder.startswith(_STAGE + "/"))


def restore(board: Remote, files: dict[str, bytes]) -> None:
    """In place of the board's own."""
    changed = board.differing(files)
    extra = [path for path in board.files if RECORDS.match(path) and path not in files]
    outgoing = extra + [path for path in changed if path in board.files]
    board.require_room(changed, [*outgoing, BOOK])
    if outgoing:
        before = new_name("connect4-before-restore")
        archive.write(before, read(board))
        print(f"What the board held until now is in {before}", flush=True)
    board.remove(*outgoing)
    board.remove_empty_folders(RECORDS.match)
    put(board, files)


def put(board: Remote, files: dict[str, bytes]) -> None:
    """Write those that differ. The book makes way if the game would lack the room to start."""
    changed = board.differing(files)
    if changed and board.blocks_left(changed) < SPARE_BLOCKS:
        changed.pop(BOOK, None)
        board.remove(BOOK)
        print(_NO_BOOK)
    for path, data in changed.items():
        print(f"Copying {path.removeprefix(_STAGE)}", flush=True)
        board.write(path, data)
