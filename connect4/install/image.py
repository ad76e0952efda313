"""MicroPython's UF2 images: reading one, and writing it again with a filesystem inside."""

import re
import struct
from pathlib import Path
from typing import NamedTuple

from connect4.install import boards, filesystem
from connect4.install.boards import MODELS, OLDEST_MICROPYTHON, Model, dotted
from connect4.install.errors import InstallError
from connect4.install.linker import layout
from connect4.install.linker.interpreter import Interpreter
from connect4.install.linker.rom import FLASH_AT, Rom

_PAGE, _SECTOR = 256, 4096

# Two magic numbers, flags, address, payload size, number, total, family, payload, magic number.
_BLOCK = struct.Struct("<8I476sI")
_MAGIC = (0x0A324655, 0x9E5D5157, 0x0AB16F30)
_HAS_FAMILY = 0x2000
# The family of a lone first block, for erratum RP2350-E10. It is left out: it erases the flash's
# last sector, which is the filesystem's, and only a board with a partition table needs it.
_ABSOLUTE = 0xE48BFF57
_MOST_FLASH = 1 << 24


class Image(NamedTuple):
    model: Model
    version: tuple[int, ...]
    flash: bytes  # from the start of flash, with gaps erased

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
        blocks = []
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
        if not 0 <= at < _MOST_FLASH:
            raise InstallError(f"its block {index} lies outside a Pico's flash")
        flash.extend(b"\xff" * (at + size - len(flash)))
        flash[at : at + size] = payload[:size]
    return blocks[0][7], bytes(flash)


def _model(banner: str, family: int, places: layout.Layout) -> Model:
    """One of the four Picos, or else another maker's board or another build."""
    files_at, size = places.files_at, places.files_bytes
    if files_at % _SECTOR or not FLASH_AT < files_at < files_at + size <= FLASH_AT + _MOST_FLASH:
        raise InstallError("its filesystem lies outside a Pico's flash")
    name = re.sub(r"[^a-z0-9]+", "-", banner.lower()).strip("-")
    found = Model(name, name, banner, family, files_at, size // 1024)
    picos = (m for m in MODELS.values() if m._replace(name=name, build=name) == found)
    return next(picos, found)


def parse(data: bytes) -> Image:
    """Check that this is a whole MicroPython that can run the game, and learn which."""
    has_lone_block = data[28:32] == struct.pack("<I", _ABSOLUTE)
    family, flash = _flatten(data[_BLOCK.size :] if has_lone_block else data)
    if family not in (boards.RP2040, boards.RP2350_ARM):
        raise InstallError(f"its family is {family:#x}, not an RP2040's or an RP2350's ARM build")
    if b"MicroPython" not in flash:
        raise InstallError("it is not MicroPython")
    needs = f"the game needs MicroPython {dotted(OLDEST_MICROPYTHON)} or later"
    places = layout.read(Rom(flash))
    try:
        interpreter = Interpreter(Rom(flash[: places.files_at - FLASH_AT]))
    except InstallError as error:
        raise InstallError(f"{error}; {needs}, built with the usual options") from None
    if interpreter.version < OLDEST_MICROPYTHON:
        raise InstallError(f"it is MicroPython {dotted(interpreter.version)}; {needs}")
    banner = interpreter.machine.rsplit(" with ", 1)[0]
    return Image(_model(banner, family, places), interpreter.version, flash)


def read(path: Path) -> Image:
    try:
        return parse(path.expanduser().read_bytes())
    except OSError as error:
        raise InstallError(f"Cannot read {path}: {error.strerror}.") from None
    except InstallError as error:
        raise InstallError(f"Cannot use {path}: {error}.") from None
