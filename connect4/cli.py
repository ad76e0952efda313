"""The command line: `python -m host_sim`, or `connect4` once installed."""

import argparse
import importlib
import os
import sys
from pathlib import Path

import firmware
from connect4.analysis.options import add_commands
from connect4.engine.kernels import speed_up
from connect4.notation.move_strings import read_moves
from host_sim import script
from host_sim.board import Board, bot_option
from host_sim.wiring import wiring_option

# Commands with options of their own: their module, what its `main` gets first, and their help.
_HANDED_ON = {
    "web": ("connect4.web.command", [], "play in the browser, and serve the REST API"),
    "flash": ("connect4.install.flash", [], "install the game on a Pico"),
    "bot": ("connect4.install.bot", [], "put your own opponent on a Pico"),
    "uf2": ("connect4.install.uf2", [], "build drag-and-drop images"),
    "backup": ("connect4.install.backup", ["save"], "copy a Pico's saved data to a zip file"),
    "restore": ("connect4.install.backup", ["restore"], "put a backup onto a Pico"),
    "doctor": ("connect4.install.doctor", [], "check a connected Pico, and print a report"),
    "puzzles": ("connect4.puzzles", [], "print the board's puzzles"),
}


def _add_board_options(parser: argparse.ArgumentParser) -> None:
    # SUPPRESS, so that an option given before the command is not overwritten after it.
    add, unset = parser.add_argument, argparse.SUPPRESS
    add("--flash", type=Path, default=unset, metavar="DIR", help="keep the flash in this folder")
    add("--seed", type=int, default=unset, metavar="N", help="make the run repeatable")
    add("--bot", type=bot_option, default=unset, metavar="FILE", help="offer it as the level bot")
    add(
        "--wiring",
        type=wiring_option,
        default=unset,
        metavar="'KEY=VALUE ...'",
        help="build the board otherwise, such as 'snake=true colour_order=rgb'",
    )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="connect4", description="Connect Four. Without a command, play in the terminal."
    )
    parser.add_argument("--version", action="version", version=f"connect4 {firmware.VERSION}")
    _add_board_options(parser)
    parser.add_argument(
        "--clean", action="store_true", help="play on an empty flash, and keep nothing of it"
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    run = commands.add_parser("run", help="power the board on, and do steps in virtual time")
    _add_board_options(run)
    run.add_argument("steps", nargs="*", metavar="STEP", help=script.USAGE)
    add_commands(commands)
    for name, (_, _, purpose) in _HANDED_ON.items():
        commands.add_parser(name, help=purpose, add_help=False)
    return parser


def _dispatch(argv: list[str]) -> int:
    if argv and argv[0] in _HANDED_ON:
        module, first, _ = _HANDED_ON[argv[0]]
        return importlib.import_module(module).main(first + argv[1:])
    parser = _parser()
    options, late = parser.parse_known_args(argv)
    given = vars(options)
    # argparse takes a list of arguments only in one piece, so not on both sides of an option.
    listed = next((given[key] for key in ("moves", "opponents") if key in given), None)
    if late and (listed is None or any(word.startswith("-") for word in late)):
        parser.error(f"unrecognized arguments: {' '.join(late)}")
    if listed is not None:
        listed.extend(late)
    command, seed = given["command"], given.get("seed")
    if command in _HANDED_ON:
        parser.error(f"the options of {command} go after it")
    if "function" in given:
        return options.function(options)
    flash, wiring, bot = given.get("flash"), given.get("wiring"), given.get("bot")
    if options.clean and flash:
        parser.error("--clean and --flash rule each other out")
    if command is None:
        from connect4.terminal.command import play

        # Settings that suit another wiring would scramble the usual board's picture.
        return play(flash, options.clean or bool(wiring and not flash), seed, wiring, bot)
    try:
        steps = [script.parse(step, read_moves) for step in options.steps]
        script.run(Board(flash, seed, wiring, bot=bot, speed_up=speed_up), steps)
    except script.BadStep as error:
        parser.exit(2, f"connect4: {error}\n")
    except (FileExistsError, NotADirectoryError, PermissionError) as error:
        parser.exit(2, f"connect4: --flash needs a folder that can be written: {error}\n")
    return 0


def main(argv: list[str] | None = None) -> int:
    try:
        return _dispatch(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
