"""`make uf2`: MicroPython and the game in files to drag onto a Pico."""

import argparse
from pathlib import Path

from connect4.install import program, target
from connect4.install.boards import MODELS, dotted
from connect4.install.errors import InstallError, command
from connect4.install.image import Image


def _write(file: Path, contents: Image, purpose: str) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(contents.to_uf2())
    except OSError as error:
        raise InstallError(f"Cannot write {file}: {error.strerror}.") from None
    print(f"  {file}: {purpose}")


@command
def main(options: argparse.Namespace) -> None:
    named = target.named(options)
    for base in [named] if named else [target.official(model) for model in MODELS.values()]:
        update = program.linked(base, options.rotary)
        new = update.with_files(program.data_files())
        folder, stem = options.out.expanduser(), f"connect4-{base.model.name}"
        print(f"For the {base.model.banner}, with MicroPython {dotted(base.version)}:")
        _write(folder / f"{stem}-update.uf2", update, "the program alone; it keeps every file")
        _write(folder / f"{stem}-new.uf2", new, "with the book; it ERASES every file")
    print("An update keeps the files only on a board that runs the same board's MicroPython.")
