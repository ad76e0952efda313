"""`connect4 bot FILE`: put a bot on a Pico, as the level `bot`."""

import argparse
import tokenize
from pathlib import Path

from connect4.install import program, remote
from connect4.install.errors import InstallError, command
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


@command
def main(options: argparse.Namespace) -> None:
    source = None if options.remove else checked_source(options.file)
    with remote.connect(options.port) as board:
        board.scan()
        if source:
            board.require_room({BOT_PATH: source}, [])
            board.write(BOT_PATH, source)
            print(f"{options.file} is on the board. To play it, set the level to `bot`.")
        elif BOT_PATH in board.files:
            board.remove(BOT_PATH)
            print(f"{BOT_PATH} is removed.")
        else:
            raise InstallError(f"The board has no {BOT_PATH}.")
