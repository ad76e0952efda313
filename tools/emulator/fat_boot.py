"""Runs on the board, as a boot.py on littlefs: makes the stock image act as a build with FAT.

The FAT volume lies in flash that littlefs does not use, and hides littlefs from then on.
"""

import os

import rp2  # pyright: ignore[reportMissingImports]
import vfs  # pyright: ignore[reportMissingImports]

START, SIZE, FILES = 0, 0, {}  # filled in


class Sectors:
    """The stock image's FAT has no room for a whole block of flash, so this gives it eighths."""

    def __init__(self) -> None:
        self.flash = rp2.Flash(start=START, len=SIZE)
        self.data, self.block = bytearray(4096), None  # changed, and not yet written

    def readblocks(self, sector: int, into: bytearray) -> None:
        self.sync()
        self.flash.readblocks(sector // 8, into, sector % 8 * 512)

    def writeblocks(self, sector: int, data: bytearray) -> None:
        for at in range(0, len(data), 512):
            block, offset = divmod(sector * 512 + at, 4096)
            if block != self.block:
                self.readblocks(block * 8, self.data)
                self.block = block
            self.data[offset : offset + 512] = data[at : at + 512]

    def sync(self) -> None:
        if self.block is not None:
            self.flash.writeblocks(self.block, self.data)
        self.block = None

    def ioctl(self, request: int, _: int) -> int:
        self.sync()
        return {4: SIZE // 512, 5: 512}.get(request, 0)


sectors = Sectors()
vfs.umount("/")
try:
    vfs.mount(vfs.VfsFat(sectors), "/")
except OSError:
    vfs.VfsFat.mkfs(sectors)
    vfs.mount(vfs.VfsFat(sectors), "/")
    os.mkdir("/logs")
    for path, data in FILES.items():
        with open(path, "wb") as file:
            file.write(data)
