"""Where the desktop product keeps its data between runs."""

from pathlib import Path

import filelock
import platformdirs


class CannotStart(Exception):
    pass


def data_folder() -> Path:
    return platformdirs.user_data_path("connect4", appauthor=False)


def claim(flash: Path) -> filelock.BaseFileLock:
    """Make the folder of a simulated flash, and lock it: two boards would spoil each other's."""
    try:
        flash.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(flash / ".lock", timeout=0)
        lock.acquire()
    except filelock.Timeout:
        raise CannotStart(f"another game is using {flash}: stop it, or give --flash") from None
    except OSError as error:
        raise CannotStart(f"--flash needs a folder that can be written: {error}") from None
    return lock
