"""`make uf2`: MicroPython and the game in files to drag onto a Pico."""

import argparse
import hashlib
from functools import partial
from pathlib import Path

from connect4.install import boards, downloads, image, program
from connect4.install.boards import MODELS, PINNED_MICROPYTHON, SHA256, Model, dotted
from connect4.install.errors import InstallError, exit_code
from connect4.install.image import Image

SOURCE = boards.DOWNLOADS


def _check(model: Model, data: bytes) -> None:
    found = image.parse(data)
    if (found.model, found.version) != (model, PINNED_MICROPYTHON):
        raise InstallError(f"it is MicroPython {dotted(found.version)} for {found.model.build}")
    if model.name in SHA256 and hashlib.sha256(data).hexdigest() != SHA256[model.name]:
        raise InstallError(f"its SHA-256 is not {SHA256[model.name]}")


def official(model: Model) -> Image:
    """The pinned release of MicroPython for a board."""
    name = model.image_name
    instead = "Or get it another way and name it: IMAGE=FILE with make, else --image FILE."
    data = downloads.fetch(f"{SOURCE}/{name}", name, partial(_check, model), instead)
    checksum = "and has the pinned SHA-256" if model.name in SHA256 else "but has no pinned SHA-256"
    print(f"{name} is whole and is that release for that board, {checksum}")
    return image.parse(data)


def _bases(path: Path | None, board: str | None) -> list[Image]:
    if not path:
        return [official(model) for model in MODELS.values() if board in (None, model.name)]
    base = image.read(path)
    if board not in (None, base.model.name):
        raise InstallError(f"{path} is for the {base.model.name}, not the {board}.")
    return [base]


def _write(target: Path, contents: Image, purpose: str) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(contents.to_uf2())
    except OSError as error:
        raise InstallError(f"Cannot write {target}: {error.strerror}.") from None
    print(f"  {target}: {purpose}")


def build(options: argparse.Namespace) -> None:
    for base in _bases(options.image, options.board):
        if warning := boards.newer_than_tested(base.version):
            print(warning)
        update = program.linked(base, options.rotary)
        new = update.with_files(program.data_files())
        folder, stem = options.out.expanduser(), f"connect4-{base.model.name}"
        print(f"For the {base.model.banner}, with MicroPython {dotted(base.version)}:")
        _write(folder / f"{stem}-update.uf2", update, "the program alone; it keeps every file")
        _write(folder / f"{stem}-new.uf2", new, "with the book; it ERASES every file")
    print("An update keeps the files only on a board that runs the same board's MicroPython.")


def main(options: argparse.Namespace) -> int:
    return exit_code(lambda: build(options))
