"""Which MicroPython a board gets. Another board's keeps its files elsewhere, and so loses them."""

import argparse

from connect4.install import image, uf2
from connect4.install.boards import MODELS, RP2040, RP2350_ARM
from connect4.install.errors import InstallError
from connect4.install.image import Image

_CHIPS = {RP2040: "RP2040", RP2350_ARM: "RP2350"}
_NAME_IT = "BOARD=NAME with make, else --board NAME"
_OR_THEIRS = "For another maker's board, give its MicroPython: IMAGE=FILE, or --image FILE."
_WHICH = """The drive does not tell which board this is, and the wrong answer destroys its files.
If it has any, press Ctrl-C, plug it in without BOOTSEL and run this again: they are then backed up.
If that cannot be done, name the board whose MicroPython it had."""


def named(options: argparse.Namespace) -> Image | None:
    """The MicroPython that the options ask for."""
    if not options.image:
        return uf2.official(MODELS[options.board]) if options.board else None
    stock = image.read(options.image)
    if options.board not in (None, stock.model.name):
        raise InstallError(f"{options.image} is for the {stock.model.name}, not {options.board}.")
    return stock


def check_chip(stock: Image, family: int) -> None:
    if stock.model.family != family:
        raise InstallError(
            f"The board has an {_CHIPS[family]}, and the image for the {stock.model.name} needs an "
            f"{_CHIPS[stock.model.family]}. Nothing was changed."
        )


def like_running(machine: str) -> Image:
    """For the board that this MicroPython is built for: a Pico W may run the plain Pico's."""
    banner = machine.rpartition(" with ")[0]
    for model in MODELS.values():
        if model.banner.replace(" ", "") == banner.replace(" ", ""):
            return uf2.official(model)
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
    answer = "".join(filter(str.isalnum, typed.lower()))
    if answer not in answers:
        raise InstallError(f"Nothing was changed. Say {choices}: {_NAME_IT}. {_OR_THEIRS}")
    return uf2.official(MODELS[answers[answer]])
