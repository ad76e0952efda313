"""Runs on the board, as the end of a compiled `firmware/__init__`: serves imports from the pack.

pack.py describes the format, and fills in the two constants that are empty here.
"""

import io
from binascii import crc32

import vfs  # pyright: ignore[reportMissingImports]
from micropython import const  # pyright: ignore[reportMissingImports]

_INDEX_BYTES = const(0)
_PACKAGES = const(())
_DAMAGED = const("install the game again: /firmware/modules.bin has no whole ")


class _Reader(io.IOBase):
    """The pack as `import` reads it: 255 bytes at a time, and never closed."""

    def ioctl(self, request: int, arg: int) -> int:
        return 255


class _Modules:
    """A filesystem that only `import` can use. To all others it is an empty folder."""

    def mount(self, *args: object) -> object:
        return iter(())

    umount = ilistdir = rmdir = mount

    def stat(self, path: str) -> tuple[int, ...]:
        # `import` takes any exception for "not there", so no other answer may allocate.
        if path.endswith(".mpy"):
            return (0x8000, 0, 0, 0, 0, 0, 0, 0, 0, 0)
        if path in _PACKAGES:
            return (0x4000, 0, 0, 0, 0, 0, 0, 0, 0, 0)
        raise OSError(2)

    statvfs = stat  # read as that, its answer is a filesystem of no blocks

    def open(self, path: str, mode: str) -> _Reader:
        crc = crc32(path)  # pyright: ignore[reportArgumentType]
        _file.seek(0)
        data = _file.read(_INDEX_BYTES)
        index = data.find(crc.to_bytes(4, "big"))
        start = int.from_bytes(data[index + 4 : index + 7], "big")
        # MicroPython trusts compiled code: a damaged module could hang or crash the chip.
        _file.seek(start)
        head, data = _file.read(5), bytearray(512)
        for _ in range(head[4] if index >= 0 and len(head) == 5 else 0):
            _file.readinto(data)
            crc = crc32(data, crc)
        if crc.to_bytes(4, "big") != head[:4] or index < 0:
            raise ImportError(_DAMAGED + path)
        _file.seek(start + 5)
        return _reader


try:
    _file = open("/firmware/modules.bin", "rb")
except OSError:
    raise ImportError(_DAMAGED + "module")  # noqa: B904
_reader = _Reader()
_reader.readinto = _file.readinto  # pyright: ignore[reportAttributeAccessIssue]
__path__ = "/.fw"  # pyright: ignore[reportAssignmentType]
try:
    vfs.umount(__path__)  # if the package itself is imported again
except OSError:
    pass
vfs.mount(_Modules(), __path__)
