"""`connect4 bot FILE`: try a bot on a Pico, and if it plays there, make it the level `bot`."""

import argparse
import re
import shlex
from pathlib import Path

from mpremote.transport import TransportError

from connect4.install import bot_files, remote
from connect4.install.bot_files import MAIN
from connect4.install.errors import InstallError, command
from connect4.install.manifest import TRIAL
from connect4.install.remote import Remote
from firmware.game.record import BOT_FOLDER, BOT_PATH

_TRY = f"""
sys.path[:] = ['.frozen', '', '/lib']
from firmware.trial import Trial
Trial({TRIAL!r}).run()
"""
_SILENCE_S = 30  # more than a move's ten seconds and the watchdog's eight
_LOG_LINE = re.compile(r"^\d+\.\d{3} (.*?)\r?$", re.MULTILINE)
_MOVE = re.compile(r"trial: after '(\d*)', column (\d), (\d+) ms, (\d+) of (\d+) bytes")
_FAILED = "error: the bot failed, so medium makes this move"


@command
def main(options: argparse.Namespace) -> None:
    files = None if options.remove else bot_files.gather(options.file)
    with remote.connect(options.port) as board:
        board.scan()
        _remove_folder(board, TRIAL)  # which a pulled cable may have left
        if files:
            _install(board, files, options.file)
            print(f"{options.file} is on the board. To play it, set the level to `bot`.")
        elif BOT_PATH in board.files:
            board.remove(BOT_PATH)
            _remove_folder(board, BOT_FOLDER)
            print(f"{BOT_PATH} is removed.")
        else:
            raise InstallError(f"The board has no {BOT_PATH}.")


def _install(board: Remote, files: dict[str, bytes], file: Path) -> None:
    staged = {f"{TRIAL}/{name}": data for name, data in files.items()}
    board.require_room(staged, [])
    board.require_way([BOT_PATH, f"{BOT_FOLDER}/{MAIN}"])
    for path, data in staged.items():
        board.write(path, data)
    names = [file.name, *(name.removesuffix(".mpy") + ".py" for name in files if name != MAIN)]
    print(f"Trying {', '.join(names)} on the board.", flush=True)
    try:
        _try(board, file)
    except InstallError:
        _remove_folder(board, TRIAL)
        raise
    except (OSError, TransportError):
        why = "The board hung, or its cable was pulled."
        raise InstallError(_failure(file, why)) from None
    _remove_folder(board, BOT_FOLDER)
    board.rename({f"{TRIAL}/{MAIN}": BOT_PATH, TRIAL: BOT_FOLDER})
    board.remove_empty_folders(lambda folder: folder == BOT_FOLDER + "/")


def _try(board: Remote, file: Path) -> None:
    said, error = board.run_long(_TRY, _SILENCE_S)
    if error.splitlines() and error.splitlines()[-1].startswith("ImportError"):
        raise InstallError("The board lacks this version of the game. Run `make flash` first.")
    lines = _LOG_LINE.findall(said)
    for move in filter(None, map(_MOVE.fullmatch, lines)):
        where = f"after {move[1]}" if move[1] else "first move"
        heap = f"{int(move[4]) // 1024} of {int(move[5]) // 1024} KB of heap"
        print(f"  {where}: column {move[2]} in {int(move[3]) / 1000:.1f} s, with at least {heap}")
    if "trial: passed" in lines:
        return
    if _FAILED not in lines:
        raise InstallError(f"The board could not try the bot:\n{said}{error}".strip())
    cause = [line for line in lines[lines.index(_FAILED) + 1 :] if not line.startswith("notice:")]
    why = "\n".join(cause).replace(f"{TRIAL}/{MAIN}", file.name)
    raise InstallError(_failure(file, why))


def _failure(file: Path, why: str) -> str:
    return (
        f"{file} fails on the board, which keeps the bot that it had.\n{why}\n"
        "It can still play on the LEDs, if this computer does its thinking:\n"
        f"  connect4 match {shlex.quote(str(file))} knob"
    )


def _remove_folder(board: Remote, folder: str) -> None:
    board.remove(*[path for path in board.files if path.startswith(folder + "/")])
    board.remove_empty_folders(lambda found: found.startswith(folder + "/"))
