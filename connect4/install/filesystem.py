"""A board's littlefs, made and read on this computer."""

import posixpath
from typing import TYPE_CHECKING, Any

from connect4.install.errors import InstallError

if TYPE_CHECKING:
    from littlefs import LittleFS

_BLOCK_BYTES = 4096
# As MicroPython's rp2 port mounts it. A filesystem that it cannot mount, it formats.
GEOMETRY: dict[str, Any] = {
    "block_size": _BLOCK_BYTES,
    "read_size": 32,
    "prog_size": 256,
    "cache_size": 1024,
    "lookahead_size": 32,
}


def _littlefs(flash: bytearray) -> "LittleFS":
    try:
        from littlefs import LittleFS, UserContext
    except ImportError:
        raise InstallError("This needs one more package: pip install littlefs-python") from None
    return LittleFS(
        UserContext(buffer=flash),
        mount=False,
        block_count=len(flash) // _BLOCK_BYTES,
        disk_version=0x00020001,
        **GEOMETRY,
    )


def pack(files: dict[str, bytes], size: int) -> bytes:
    flash = bytearray(b"\xff" * size)
    volume = _littlefs(flash)
    volume.format()
    volume.mount()
    from littlefs import LittleFSError

    try:
        for path, data in files.items():
            volume.makedirs(posixpath.dirname(path), exist_ok=True)
            with volume.open(path, "wb") as file:
                file.write(data)
    except LittleFSError as error:
        raise InstallError(
            f"The files do not fit in {size // 1024} KiB of flash: {error}"
        ) from None
    volume.unmount()
    return bytes(flash)


def unpack(flash: bytes) -> dict[str, bytes]:
    volume = _littlefs(bytearray(flash))
    volume.mount()
    files = {}
    for folder, _, names in volume.walk("/"):
        for path in (posixpath.join(folder, name) for name in names):
            with volume.open(path, "rb") as file:
                files[path] = file.read()
    return files
