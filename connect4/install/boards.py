"""The four Picos, and the MicroPython releases for them."""

from typing import NamedTuple

OLDEST_MICROPYTHON = (1, 25)
PINNED_MICROPYTHON = (1, 28, 0)
PINNED_DATE = "20260406"

RP2040, RP2350_ARM = 0xE48BFF56, 0xE48BFF59  # UF2 family IDs


class Model(NamedTuple):
    name: str  # as typed
    build: str  # as micropython.org has it
    banner: str  # as the REPL has it
    family: int
    files_at: int
    files_kib: int

    @property
    def image_name(self) -> str:
        return f"{self.build}-{PINNED_DATE}-v{dotted(PINNED_MICROPYTHON)}.uf2"


# Of the pinned release's UF2 files, as other public projects record them; none has the 2 W's.
# The first two were also held against a copy of the file.
SHA256 = {
    "pico": "00aedb8431ebea83b470ef909509f16432c5b1b43e8f6eaf015f6f9560bc8152",
    "pico-w": "a0210c9c8a085391cb66f530c298a5a4fb804a9d072289254c24df5fdf210f7a",
    "pico2": "e65ad62ae886a4f56da8ef2c07904fe504b92de69e5ae6489acf881bcf30b6ae",
}

MODELS = {
    model.name: model
    for model in (
        Model("pico", "RPI_PICO", "Raspberry Pi Pico", RP2040, 0x100A0000, 1408),
        Model("pico-w", "RPI_PICO_W", "Raspberry Pi Pico W", RP2040, 0x1012C000, 848),
        Model("pico2", "RPI_PICO2", "Raspberry Pi Pico2", RP2350_ARM, 0x10100000, 3072),
        Model("pico2-w", "RPI_PICO2_W", "Raspberry Pi Pico 2 W", RP2350_ARM, 0x10180000, 2560),
    )
}


def dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def newer_than_tested(version: tuple[int, ...]) -> str | None:
    """A warning, if this release came after the one that was booted."""
    if version <= PINNED_MICROPYTHON:
        return None
    return (
        f"MicroPython {dotted(version)} is newer than {dotted(PINNED_MICROPYTHON)}, the release "
        "that the game was tested on. If it misbehaves, run `make flash` without an image."
    )
