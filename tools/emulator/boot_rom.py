"""What a boot ROM does with its drive, after the sources of both chips' ROMs."""

import struct

from connect4.install.boards import RP2040, RP2350_ARM
from connect4.install.image import FLASH_AT

INFO = {
    RP2040: "UF2 Bootloader v3.0\nModel: Raspberry Pi RP2\nBoard-ID: RPI-RP2\n",
    RP2350_ARM: "UF2 Bootloader v1.0\nModel: Raspberry Pi RP2350\nBoard-ID: RP2350\n",
}
_PAGE, _SECTOR = 256, 4096
_BLOCK = struct.Struct("<8I256s220xI")
_MAGIC = (0x0A324655, 0x9E5D5157, 0x0AB16F30)
_ABSOLUTE = 0xE48BFF57  # a family that an RP2350 writes too, apart from the image's count


def take(uf2: bytes, flash: bytearray, chip: int) -> bool:
    """Write as many whole blocks as have come. True once all have, when the chip restarts."""
    erased, written, total = set(), set(), None
    for block in _BLOCK.iter_unpack(uf2[: len(uf2) - len(uf2) % _BLOCK.size]):
        *magic, _, address, size, number, count, family, page, end = block
        is_taken = family == chip or (chip, family) == (RP2350_ARM, _ABSOLUTE)
        if (*magic, end) != _MAGIC or size != _PAGE or not is_taken:
            continue
        if count != total:
            erased, written, total = set(), set(), count
        at = (address - FLASH_AT) % len(flash)
        start = at - at % _SECTOR
        # The RP2040 tells sectors apart by their blocks' numbers: erratum RP2040-E14.
        sector = number * _PAGE // _SECTOR if chip == RP2040 else start
        if sector not in erased:
            flash[start : start + _SECTOR] = b"\xff" * _SECTOR
        programmed = int.from_bytes(flash[at : at + _PAGE]) & int.from_bytes(page)
        flash[at : at + _PAGE] = programmed.to_bytes(_PAGE)
        erased.add(sector)
        written.add(number)
    return len(written) == total


def finds_image(flash: bytes | bytearray) -> bool:
    """Without the first page, which a chip checks, it shows its drive at power-up."""
    return flash[:_PAGE] != b"\xff" * _PAGE
