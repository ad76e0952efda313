"""Which files go on a board, and which of a board's files are the program's."""

import posixpath
import re
from collections.abc import Container
from itertools import count
from pathlib import Path

from host_sim import paths

ROTARY_REPOSITORY = "miketeachman/micropython-rotary"
ROTARY_COMMIT = "b4c8ce53ee2413bdad41d24a2fcf91fac6ab2d32"

START_SCRIPTS = ("/boot.py", "/main.py")
INCOMING = "/.incoming"  # a file on its way; it gets its real name once it is whole

# These only make sense as a set: a board's own history beside a backup's totals would not add up.
RECORDS = re.compile(r"/(saved/|games/|history/|totals\.)")

_PROGRAM = re.compile(
    r"/firmware/.*\.(m?py|bin)|/firmware/sums\.txt|/lib/rotary(_irq_(rp2|esp|pyb))?\.m?py"
)


def shipped() -> dict[str, Path]:
    """This project's sources, by their path on the board."""
    files = {path: paths.start_script(path[1:]) for path in START_SCRIPTS}
    for source in [*paths.FIRMWARE.rglob("*.py"), *paths.FIRMWARE.rglob("*.bin")]:
        files["/firmware/" + source.relative_to(paths.FIRMWARE).as_posix()] = source
    return dict(sorted(files.items()))


def is_program(path: str) -> bool:
    """Whether an install may replace or remove this file. All others are the owner's."""
    return path in (*START_SCRIPTS, INCOMING) or bool(_PROGRAM.fullmatch(path))


def is_book(path: str) -> bool:
    """The game plays without its books, only more slowly."""
    return path.startswith("/firmware/ai/") and path.endswith(".bin") and "puzzles" not in path


def kept_name(path: str, taken: Container[str]) -> str:
    """Where a file or folder in the program's way is kept: `/main.kept1.py` for `/main.py`."""
    stem, suffix = posixpath.splitext(path)
    names = (f"{stem}.kept{number}{suffix}" for number in count(1))
    return next(name for name in names if name not in taken)
