"""The drive that a Pico's boot ROM shows, and copying an image onto it."""

import contextlib
import os
import time
from collections.abc import Container
from glob import glob
from pathlib import Path
from typing import NamedTuple

from connect4.install.boards import RP2040, RP2350_ARM
from connect4.install.errors import InstallError

_FAMILIES = {"RPI-RP2": RP2040, "RP2350": RP2350_ARM}  # by the drive's label and its Board-ID
_INFO = "INFO_UF2.TXT"
_MOUNTS = ("/Volumes/RP*/", "/media/RP*/", "/media/*/RP*/", "/run/media/*/RP*/", "/mnt/", "/mnt/*/")
_BY_LABEL = Path("/dev/disk/by-label")
_UF2_BLOCK_BYTES, _BLOCKS_A_SECTOR = 512, 16
_HINT_S, _GIVE_UP_S = 8, 600
_MOUNT_IT = """Waiting for the board's drive, RPI-RP2 or RP2350. Open it in the file manager.
On Linux without a desktop, mount it from another terminal (for a Pico 2, as RP2350):
  sudo mount -o uid=$(id -u) /dev/disk/by-label/RPI-RP2 {}
On macOS, allow the terminal to use removable volumes.
If there is no such drive, hold BOOTSEL while you plug the board in again."""


class Drive(NamedTuple):
    folder: Path
    family: int

    def copy(self, uf2: bytes) -> None:
        """Only the board can tell whether it arrived, since it restarts at the last block."""
        try:
            file = (self.folder / "connect4.uf2").open("wb")
        except OSError as error:
            raise InstallError(
                f"Cannot write to {self.folder}: {error.strerror}. "
                "Make the drive writable for you, and run the same command to finish."
            ) from None
        with contextlib.suppress(OSError), file:
            file.write(_start_last(uf2))
            file.flush()
            os.fsync(file.fileno())


def _start_last(uf2: bytes) -> bytes:
    """Orders the blocks so that a board with half an image comes back as a drive by itself.

    One block has the first sector erased. What the boot ROM looks for there follows at the end.
    """
    blocks = [uf2[at : at + _UF2_BLOCK_BYTES] for at in range(0, len(uf2), _UF2_BLOCK_BYTES)]
    eraser = _BLOCKS_A_SECTOR - 1
    return b"".join([*blocks[eraser:], *reversed(blocks[:eraser])])


def mounted(folder: Path | None = None) -> list[Drive]:
    """In that folder, or else wherever systems mount them."""
    places = [f"{letter}:/" for letter in "DEFGHIJKLMNOPQRSTUVWXYZ"] if os.name == "nt" else _MOUNTS
    infos = [Path(info) for place in places for info in glob(place + _INFO)]
    drives = []
    for info in [folder.expanduser() / _INFO] if folder else infos:
        with contextlib.suppress(OSError):
            text = info.read_text("ascii", "replace")
            drives += [Drive(info.parent, f) for name, f in _FAMILIES.items() if name in text]
    return drives


def is_plugged_in() -> bool:
    """Linux lists a drive also while it is not mounted."""
    return bool(mounted()) or any((_BY_LABEL / label).exists() for label in _FAMILIES)


def wait(folder: Path | None, others: Container[Drive] = ()) -> Drive:
    """The one drive that is not among `others`."""
    began, has_hinted = time.monotonic(), False
    while not (drives := [drive for drive in mounted(folder) if drive not in others]):
        waited_s = time.monotonic() - began
        if waited_s > _HINT_S and not has_hinted:
            print(_MOUNT_IT.format(folder or "/mnt"), flush=True)
            has_hinted = True
        if waited_s > _GIVE_UP_S:
            raise InstallError("The drive did not appear. Run the same command to finish.")
        time.sleep(0.1)
    if len(drives) > 1:
        raise InstallError(
            f"Found {len(drives)} boards: {', '.join(str(drive.folder) for drive in drives)}. "
            "Unplug the others, or name one: DRIVE=DIR with make, else --drive DIR"
        )
    return drives[0]
