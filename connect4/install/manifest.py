"""Which files go on a board, and which of a board's files are the program's."""

import re
from pathlib import Path

from host_sim import paths

BOOK = "/firmware/ai/book.bin"  # the game plays without it, only more slowly
START_SCRIPTS = ("/boot.py", "/main.py")
INCOMING = "/.incoming"  # a file on its way; it gets its real name once it is whole
TRIAL = "/.trial"  # a folder: a bot waits there while it is tried

# These only make sense as a set: a board's own history beside a backup's totals would not add up.
RECORDS = re.compile(r"/(saved/|games/|history/|totals\.)")

_PROGRAM = re.compile(
    r"/firmware/.*\.(m?py|bin)|/firmware/sums\.txt|/lib/rotary(_irq_(rp2|esp|pyb))?\.m?py"
)


def shipped() -> dict[str, Path]:
    """This project's sources, by their path on the board."""
    files = {path: paths.start_script(path[1:]) for path in START_SCRIPTS}
    for source in [*paths.FIRMWARE.rglob("*.py"), *paths.FIRMWARE.rglob("*.bin")]:
        if source.parent.name != "cpython":
            files["/firmware/" + source.relative_to(paths.FIRMWARE).as_posix()] = source
    return dict(sorted(files.items()))


def is_program(path: str) -> bool:
    """Whether an install may replace or remove this file. All others are the owner's."""
    if path in (*START_SCRIPTS, INCOMING) or path.startswith(TRIAL + "/"):
        return True
    return bool(_PROGRAM.fullmatch(path))
