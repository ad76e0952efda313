"""What an install keeps on this computer, so that it loses nothing wherever it is cut short."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

from connect4 import home
from connect4.install import archive, owners
from connect4.install.errors import InstallError
from connect4.install.remote import Remote


@dataclass
class Job:
    """An install that has begun. It is stored under the board's unique id until it has ended."""

    board_id: str
    model: str
    blocks: int  # of the new filesystem
    moves: bool  # the new MicroPython does not find the board's files
    folders: list[str]  # a backup does not hold the empty ones
    backups: list[str]  # to be put back, the newest first
    has_remains: bool = False  # what is left of an older filesystem lies where the new one goes
    in_boot_rom: bool = False

    def save(self) -> None:
        _write(_job_file(self.board_id), json.dumps(asdict(self)).encode())

    def end(self) -> None:
        _job_file(self.board_id).unlink(missing_ok=True)

    def read_backups(self) -> dict[str, dict[str, bytes]]:
        try:
            return {backup: archive.read(Path(backup)) for backup in self.backups}
        except InstallError as error:
            raise InstallError(
                f"{error} It has this board's files from an install that was cut short. "
                f"Put it back, or delete {_job_file(self.board_id)} to go on without them."
            ) from None


def _folder() -> Path:
    return home.data_folder() / "boards"


def _job_file(board_id: str) -> Path:
    return _folder() / board_id / "unfinished.json"


def _write(file: Path, data: bytes) -> None:
    """Whole or not at all."""
    partial = file.with_name(file.name + ".partial")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as out:
            out.write(data)
            out.flush()
            os.fsync(out.fileno())
        partial.replace(file)
    except OSError as error:
        raise InstallError(f"Cannot write {file}: {error.strerror}.") from None


def _load(file: Path) -> Job:
    try:
        return Job(**json.loads(file.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise InstallError(
            f"Cannot read {file}: {error}. Delete it, and restore the newest backup beside it."
        ) from None


def unfinished(board_id: str) -> Job | None:
    return _load(_job_file(board_id)) if _job_file(board_id).exists() else None


def models_in_boot_rom() -> set[str]:
    jobs = map(_load, _folder().glob("*/unfinished.json"))
    return {job.model for job in jobs if job.in_boot_rom}


def back_up(board_id: str, files: dict[str, bytes], name: str = "backup") -> list[str]:
    """Returns the name of the zip file. No files make none."""
    if not files:
        return []
    file = owners.new_name(str(_folder() / board_id / name))
    archive.write(file, files)
    print(f"The board's files are backed up in {file}", flush=True)
    return [str(file)]


def copy_edits(board: Remote) -> None:
    """Into a folder named for their contents, so that a second run makes no second copy."""
    edits = {path: board.files[path] for path in owners.edits(board)}
    if not edits:
        return
    folder = _folder() / board.id / f"edits-{hashlib.sha256(repr(edits).encode()).hexdigest()[:8]}"
    for path in edits:
        copy = folder / path[1:]
        if not copy.resolve().is_relative_to(folder.resolve()):  # a backslash, on Windows
            raise InstallError(f"Cannot keep a copy of {path}. Rename it, and run this again.")
        _write(copy, board.read(path))
    print(
        f"Source files that may hold your edits ({len(edits)}) are copied to {folder}", flush=True
    )
