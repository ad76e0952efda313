"""MicroPython's UF2 images: reading one, and writing it again with a filesystem inside."""

import re
import struct
from pathlib import Path
from typing import NamedTuple

from connect4.install import boards, filesystem
from connect4.install.boards import MODELS, OLDEST_MICROPYTHON, Model, dotted
from connect4.install.errors import InstallError

FLASH_AT = 0x10000000
_PAGE, _SECTOR = 256, 4096

# Two magic numbers, flags, address, payload size, number, total, family, payload, magic number.
_BLOCK = struct.Struct("<8I476sI")
_MAGIC = (0x0A324655, 0x9E5D5157, 0x0AB16F30)
_HAS_FAMILY = 0x2000
_ABSOLUTE = 0xE48BFF57  # the family of the lone first block that mends erratum RP2350-E10


class Image(NamedTuple):
    model: Model
    version: tuple[int, ...]
    flash: bytes  # from the start of flash, with gaps erased
    preamble: bytes  # the RP2350's lone block, passed on untouched

    def loads(self, mpy: tuple[int, int]) -> bool:
        """Whether it reads `.mpy` files of this version and sub-version."""
        if self.version[:2] <= boards.NEWEST_KNOWN:
            return mpy == boards.KNOWN_MPY
        # The image holds `sys.implementation._mpy` as a tagged integer. 4 to 8 are the Thumbs.
        words = ((arch << 10 | mpy[1] << 8 | mpy[0]) << 1 | 1 for arch in range(4, 9))
        return any(struct.pack("<I", word) in self.flash for word in words)

    def with_files(self, files: dict[str, bytes]) -> "Image":
        """The same MicroPython, with a new filesystem that holds `files`."""
        offset = self.model.files_at - FLASH_AT
        volume = filesystem.pack(files, self.model.files_kib * 1024)
        return self._replace(flash=self.flash[:offset].ljust(offset, b"\xff") + volume)

    def files(self) -> dict[str, bytes]:
        return filesystem.unpack(self.flash[self.model.files_at - FLASH_AT :])

    def to_uf2(self) -> bytes:
        # Only whole sectors, for erratum RP2040-E14. The filesystem's empty ones go too, or
        # littlefs could take what an earlier filesystem left there for newer than its own.
        offset = self.model.files_at - FLASH_AT
        code_end = len(self.flash[:offset].rstrip(b"\xff"))
        sectors = [*range(0, code_end, _SECTOR), *range(offset, len(self.flash), _SECTOR)]
        pages = [sector + at for sector in sectors for at in range(0, _SECTOR, _PAGE)]
        blocks = [self.preamble]
        for number, at in enumerate(pages):
            head = (_HAS_FAMILY, FLASH_AT + at, _PAGE, number, len(pages), self.model.family)
            payload = self.flash[at : at + _PAGE].ljust(_PAGE, b"\xff")
            blocks.append(_BLOCK.pack(*_MAGIC[:2], *head, payload, _MAGIC[2]))
        return b"".join(blocks)


def _flatten(data: bytes) -> tuple[int, bytes]:
    """The family and the flash contents of a run of UF2 blocks."""
    if not data or len(data) % _BLOCK.size:
        raise InstallError("it is not a UF2 file, or it is cut short")
    blocks = list(_BLOCK.iter_unpack(data))
    flash = bytearray()
    for index, block in enumerate(blocks):
        first, second, flags, address, size, number, total, family, payload, last = block
        if (first, second, last) != _MAGIC:
            raise InstallError(f"it is not a UF2 file, or its block {index} is damaged")
        if (number, total) != (index, len(blocks)):
            raise InstallError(
                f"it is incomplete: {len(blocks)} blocks, and block {index} disagrees"
            )
        at = address - FLASH_AT
        if not flags & _HAS_FAMILY or family != blocks[0][7] or size != _PAGE:
            raise InstallError("it is not an image for one Pico")
        if not 0 <= at < 1 << 24:
            raise InstallError(f"its block {index} lies outside a Pico's flash")
        flash.extend(b"\xff" * (at + size - len(flash)))
        flash[at : at + size] = payload[:size]
    return blocks[0][7], bytes(flash)


def parse(data: bytes) -> Image:
    """Check that this is a whole MicroPython that can run the game, and learn which."""
    lone = data[28:32] == struct.pack("<I", _ABSOLUTE)
    preamble = data[: _BLOCK.size] if lone else b""
    family, flash = _flatten(data[len(preamble) :])
    model = next((m for m in MODELS.values() if f"{m.banner} with RP2".encode() in flash), None)
    release = re.search(rb"MicroPython v(\d+)\.(\d+)\.(\d+)", flash)
    if not model or not release:
        raise InstallError("it is not MicroPython for a Pico, Pico W, Pico 2 or Pico 2 W")
    if family != model.family:
        raise InstallError(f"its family is {family:#x}, not that of {model.build}'s ARM build")
    version = tuple(map(int, release.groups()))
    if version < OLDEST_MICROPYTHON:
        needed = dotted(OLDEST_MICROPYTHON)
        raise InstallError(f"it is MicroPython {dotted(version)}; the game needs {needed} or later")
    # The image declares its filesystem for picotool as these two words.
    if struct.pack("<2I", model.files_at, model.files_kib * 1024) not in flash:
        raise InstallError(f"its filesystem is not where the official {model.build} build has it")
    return Image(model, version, flash, preamble)


def read(path: Path) -> Image:
    try:
        return parse(path.expanduser().read_bytes())
    except OSError as error:
        raise InstallError(f"Cannot read {path}: {error.strerror}.") from None
    except InstallError as error:
        raise InstallError(f"Cannot use {path}: {error}.") from None
