"""A board that keeps its files on FAT, and its way to littlefs.

Only a build of MicroPython that shows as a USB drive has FAT. It formats anything else as FAT again
at its next start, as the standard build does with littlefs. So the way is to change the build.
"""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from connect4.install import archive, boards, owners, remote
from connect4.install.errors import InstallError
from connect4.install.remote import Remote

RISK = (
    "The board keeps its files on FAT, as a MicroPython that shows as a USB drive does.\n"
    "There a power cut while a game is saved can destroy any file, the program too."
)
_OFFER = """The cure is the standard MicroPython, which erases the board and formats it as littlefs.
The board then no longer shows as a drive. Your files are backed up first, and put back after.
Type yes to do that now, or press Enter to stay on FAT: """


class Kept(NamedTuple):
    """All that is the owner's, of the board with this id."""

    board_id: str
    file: Path
    folders: set[str]  # a backup does not hold the empty ones

    @property
    def by_hand(self) -> str:
        return (
            f"Your files are safe in {self.file}. Once the board has its new MicroPython, "
            f"`make flash` and `make restore FILE={self.file}` finish the job."
        )


def _ask(question: str) -> str | None:
    """None if nobody is there."""
    try:
        return input(question).strip().lower()
    except EOFError:
        print()
        return None


def offer_littlefs(board: Remote) -> Kept | None:
    """If the owner agrees, a backup that was read back. The board is then left stopped."""
    print(RISK)
    if _ask(_OFFER) != "yes":
        print("Staying on FAT. Back up often, and unplug the board only at the menu.")
        return None
    files, file = owners.read(board), owners.new_name("connect4-before-littlefs")
    archive.write(file, files)
    try:
        if archive.read(file) != files:
            raise InstallError(f"{file} does not read back as it was written.")
    except InstallError as error:
        raise InstallError(f"{error}\nSo the board stays as it is.") from None
    board.needs_restart = False  # or its program could save what the backup lacks
    return Kept(board.unique_id(), file, board.folders)


@contextlib.contextmanager
def reformatted(kept: Kept, port: str | None) -> Iterator[Remote]:
    """The same board on littlefs and with its files, once the owner has changed its MicroPython."""
    print(kept.by_hand)
    print("Now unplug the board, hold BOOTSEL while you plug it in, and drag one of these onto it:")
    print(boards.links())
    try:
        _ask("Press Enter once the drive has been gone for five seconds: ")
        with remote.connect(port) as board:
            board.scan()
            if board.unique_id() != kept.board_id:
                raise InstallError("This is another board than before, so it was left alone.")
            if board.is_fat:
                raise InstallError("The board still has FAT, and nothing on it was changed.")
            owners.put_back(board, archive.read(kept.file))
            board.make_folders(kept.folders)
            print("The board now has littlefs, and your files are back.", flush=True)
            yield board
    except KeyboardInterrupt:
        raise InstallError(f"\nInterrupted. {kept.by_hand}") from None
    except InstallError as error:
        raise InstallError(f"{error}\n{kept.by_hand}") from None
