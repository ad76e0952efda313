"""The pack: all compiled modules of the firmware in one file.

As a file of its own, each would take a 4 KiB block, and four littlefs look-ups to import.

A module's path counts from the package: `/game/rules.mpy`. Numbers are big-endian.

    index       for each module: the CRC-32 of its path (4 bytes), its place in the pack (3)
    modules     for each: a checksum (4 bytes), a number of chunks (1), the `.mpy` code
    padding     one chunk of zeros

The checksum is the CRC-32 of the path and then of so many chunks, from the start of the code. The
last chunk reaches into what follows, so that the board can read them all into one buffer.
"""

import posixpath
from binascii import crc32
from pathlib import Path

PATH = "/firmware/modules.bin"
MOUNT_POINT = "/.fw"  # short, since the board keeps each module's path in its heap
_ENTRY_BYTES = 7
_CHUNK_BYTES = 512


def build(modules: dict[str, bytes]) -> tuple[bytes, bytes]:
    """The pack of these modules, and the source that mounts it."""
    pack, from_end = bytes(_CHUNK_BYTES), {}
    for path, code in sorted(modules.items(), reverse=True):
        chunks = -(-len(code) // _CHUNK_BYTES)
        crc = crc32(path.encode() + (code + pack)[: chunks * _CHUNK_BYTES])
        pack = crc.to_bytes(4) + bytes([chunks]) + code + pack
        from_end[path] = len(pack)
    size = _ENTRY_BYTES * len(modules) + len(pack)
    index = b"".join(
        crc32(path.encode()).to_bytes(4) + (size - distance).to_bytes(3)
        for path, distance in from_end.items()
    )
    packages = tuple(sorted({"/", *map(posixpath.dirname, modules)}))
    source = Path(__file__).with_name("pack_mount.py").read_text("utf-8")
    source = source.replace("const(0)", f"const({len(index)})")
    source = source.replace("const(())", f"const({packages!r})")
    return index + pack, source.encode()


def is_whole(pack: bytes) -> bool:
    """Whether every module has its checksum, whichever version of the firmware it is from."""
    at, first_module = 0, len(pack)
    while at < first_module:
        crc, start = int.from_bytes(pack[at : at + 4]), int.from_bytes(pack[at + 4 : at + 7])
        code = pack[start + 5 :][: int.from_bytes(pack[start + 4 : start + 5]) * _CHUNK_BYTES]
        if not code or crc32(code, crc).to_bytes(4) != pack[start : start + 4]:
            return False
        at, first_module = at + _ENTRY_BYTES, min(first_module, start)
    return at > 0
