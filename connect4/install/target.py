"""Which MicroPython a board gets. Another board's keeps its files elsewhere, and so loses them."""

import argparse
import hashlib
import re
from functools import partial

from connect4.install import downloads, image
from connect4.install.boards import MODELS, PINNED_MICROPYTHON, RP2040, SHA256, Model, dotted
from connect4.install.errors import InstallError
from connect4.install.image import Image

SOURCE = "https://micropython.org/resources/firmware"
_NAME_IT = "BOARD=NAME with make, else --board NAME"
_OR_THEIRS = "For another maker's board, give its MicroPython: IMAGE=FILE, or --image FILE."
_WHICH = """The drive does not tell which board this is, and the wrong answer destroys its files.
If it has any, press Ctrl-C, plug it in without BOOTSEL and run this again: they are then backed up.
If that cannot be done, name the board whose MicroPython it had."""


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
    return image.parse(downloads.fetch(f"{SOURCE}/{name}", name, partial(_check, model), instead))


def named(options: argparse.Namespace) -> Image | None:
    """The MicroPython that the options ask for."""
    if not options.image:
        return official(MODELS[options.board]) if options.board else None
    stock = image.read(options.image)
    if options.board not in (None, stock.model.name):
        raise InstallError(
            f"{options.image} is for the {stock.model.name}, not the {options.board}."
        )
    return stock


def check_chip(game: Image, family: int) -> None:
    if game.model.family != family:
        has, needs = ("RP2040", "RP2350") if family == RP2040 else ("RP2350", "RP2040")
        raise InstallError(
            f"The board has an {has}, and the image for the {game.model.name} needs an {needs}. "
            "Nothing was changed."
        )


def like_running(machine: str) -> Image:
    """For the board that this MicroPython is built for: a Pico W may run the plain Pico's."""
    banner = machine.rpartition(" with ")[0]
    for model in MODELS.values():
        if model.banner.replace(" ", "") == banner.replace(" ", ""):
            return official(model)
    raise InstallError(
        f"The board's MicroPython is for the {machine}. Nothing was changed. {_OR_THEIRS} "
        f"If it is a Pico, say which: {_NAME_IT}, one of {', '.join(MODELS)}."
    )


def asked(family: int, cut_short: set[str]) -> Image:
    """For a board in its boot ROM. `cut_short` names the models that an install has left there."""
    names = [model.name for model in MODELS.values() if model.family == family]
    choices, answers = " or ".join(names), {name.replace("-", ""): name for name in names}
    if len(likely := cut_short.intersection(names)) == 1:
        answers[""] = likely.pop()
        print(f"An install on a {answers['']} was cut short. If this is that board, press Enter.")
    else:
        print(_WHICH)
    try:
        typed = input(f"Type {choices}: ")
    except EOFError:
        print(typed := "")
    # As printed on the board or its bag, such as "Raspberry Pi Pico WH".
    answer = re.sub(r"^raspberrypi(?=.)|(?<=.)h$", "", re.sub(r"[\W_]", "", typed.lower()))
    if answer not in answers:
        raise InstallError(f"Nothing was changed. Say {choices}: {_NAME_IT}. {_OR_THEIRS}")
    return official(MODELS[answers[answer]])
