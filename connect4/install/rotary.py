"""micropython-rotary, the one library that the firmware needs beyond MicroPython's own."""

import hashlib
from functools import partial
from pathlib import Path

from connect4.install import downloads
from connect4.install.errors import InstallError

_REPOSITORY = "miketeachman/micropython-rotary"
_COMMIT = "b4c8ce53ee2413bdad41d24a2fcf91fac6ab2d32"
SOURCE = f"https://raw.githubusercontent.com/{_REPOSITORY}/{_COMMIT}"
SHA256 = {
    "rotary.py": "feb7a23aa2aa1799f588f7a8541d952d2b177e5bdc81c7b75ac418cde9ab8a4b",
    "rotary_irq_rp2.py": "5bbead0c626430ef2d3f00843d3c039e8d93cf8722eb25f272077af8d06a4d26",
}


def _is_pinned(name: str, data: bytes) -> bool:
    # Git for Windows checks files out with CRLF.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest() == SHA256[name]


def _check(name: str, data: bytes) -> None:
    if not _is_pinned(name, data):
        raise InstallError("its SHA-256 is not that of the pinned commit's file")


def _download(name: str) -> bytes:
    instead = (
        f"Or copy github.com/{_REPOSITORY} to this computer and name its folder: "
        "ROTARY=DIR with make, else --rotary DIR."
    )
    return downloads.fetch(f"{SOURCE}/{name}", name, partial(_check, name), instead)


def _read(path: Path) -> bytes:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InstallError(
            f"Cannot read {path}: {error.strerror}. Name the folder that holds micropython-rotary."
        ) from None
    if not _is_pinned(path.name, data):
        print(f"Note: {path} differs from commit {_COMMIT[:7]}, the one that was tested.")
    return data


def sources(folder: Path | None) -> dict[str, bytes]:
    """The library's files by name, from `folder` or else from GitHub."""
    return {
        name: _read(folder.expanduser() / name) if folder else _download(name) for name in SHA256
    }
