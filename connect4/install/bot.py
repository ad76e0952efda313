"""`connect4 bot FILE`: put a bot on a Pico, as the level `bot`."""

import argparse
import tokenize
from pathlib import Path

from connect4.install import program, remote
from connect4.install.errors import InstallError, exit_code
from firmware.game.record import BOT_PATH


def checked_source(file: Path) -> bytes:
    """As plain UTF-8, once MicroPython's compiler has taken it."""
    try:
        with tokenize.open(file.expanduser()) as text:
            source = text.read().encode()
    except OSError as error:
        raise InstallError(f"Cannot read {file}: {error.strerror}.") from None
    except (SyntaxError, UnicodeError):
        raise InstallError(f"{file} is not UTF-8 text. Save it as that.") from None
    program.compile_module(file.name, source)
    if b"play" not in source:
        raise InstallError(f"{file} has no function play(position), which the board calls.")
    return source


def put(file: Path, port: str | None) -> None:
    files = {BOT_PATH: checked_source(file)}
    with remote.connect(port) as board:
        board.scan()
        board.require_room(files, [])
        board.write(BOT_PATH, files[BOT_PATH])
    print(f"{file} is on the board as {BOT_PATH}. To play it, set the level to `bot`.")


def remove(port: str | None) -> None:
    with remote.connect(port) as board:
        board.scan()
        if BOT_PATH not in board.files:
            raise InstallError(f"The board has no {BOT_PATH}.")
        board.remove(BOT_PATH)
    print(f"{BOT_PATH} is removed.")


def main(given: argparse.Namespace) -> int:
    return exit_code(lambda: remove(given.port) if given.remove else put(given.file, given.port))
