"""The command line: `connect4`, or `python -m host_sim`.

A command's module is imported only when it runs, so that each needs only its own packages.
"""

import argparse
import os
import pkgutil
import sys
from pathlib import Path
from typing import Any

import firmware
from connect4 import options as kinds
from connect4.arena.matches import GAMES
from connect4.install.boards import MODELS
from connect4.web import FIND
from firmware.ai import LEVELS
from firmware.game.record import KNOB
from host_sim import script
from host_sim.shim.flash import Unavailable

Parser = argparse.ArgumentParser

_GAMES_ON_A_BOARD = 2
_UNSET = argparse.SUPPRESS  # as a default, it leaves an option that came before the command
_TAKE_EARLIER_OPTIONS = (None, "run", "think", "solve", "analyse", "review", "match")


def _command(commands: Any, name: str, function: str, purpose: str) -> Parser:
    """`function`, under `connect4`, takes the options and returns the exit status."""
    sentence = f"{purpose[0].upper()}{purpose[1:]}."
    parser = commands.add_parser(name, help=purpose, description=sentence)
    parser.set_defaults(function=function)
    return parser


def _add_simulator(parser: Parser, rivals: Any) -> None:
    """`rivals` holds the options that cannot go with `--flash`."""
    rivals.add_argument(
        "--flash", type=Path, default=_UNSET, metavar="DIR", help="keep the flash in this folder"
    )
    _add_seed(parser)
    add = parser.add_argument
    add("--bot", type=kinds.file, default=_UNSET, metavar="FILE", help="offer it as the level bot")
    add(
        "--wiring",
        type=kinds.wiring,
        default=_UNSET,
        metavar="'KEY=VALUE ...'",
        help="build the simulated board otherwise, such as 'snake=true colour_order=rgb'",
    )


def _add_seed(parser: Parser) -> None:
    parser.add_argument("--seed", type=int, default=_UNSET, metavar="N", help="make it repeatable")


def _add_playing(commands: Any) -> None:
    run = _command(commands, "run", "terminal.steps:run", "do steps on a board, in virtual time")
    _add_simulator(run, run)
    run.add_argument("steps", nargs="*", metavar="STEP", help=script.USAGE)

    web = _command(commands, "web", "web.command:main", "play in the browser, and serve the API")
    add, rivals = web.add_argument, web.add_mutually_exclusive_group()
    add("--port", type=kinds.http_port, default=8000, metavar="N", help="0 takes any free port")
    rivals.add_argument("--serial", nargs="?", const=FIND, metavar="PORT", help="serve a real Pico")
    _add_simulator(web, rivals)
    add("--lan", action="store_true", help="listen on the network, and ask for a token")
    add(
        "--allow-origin",
        type=kinds.origin,
        action="append",
        default=[],
        metavar="ORIGIN",
        help="let that site's pages use the API; may be repeated",
    )
    _command(commands, "puzzles", "puzzles:main", "print each puzzle's moves, and the discs to win")


def _add_searching(commands: Any) -> None:
    def command(name: str, purpose: str) -> Parser:
        parser = _command(commands, name, f"analysis.commands:{name}", purpose)
        _add_size(parser)
        parser.add_argument("--zero-based", action="store_true", help="moves count columns from 0")
        return parser

    think = command("think", "print a level's reply to each move string read")
    think.add_argument("--level", required=True, choices=LEVELS, help="the level that replies")
    _add_seed(think)
    command("solve", "print win, draw or loss for each line read, with no book")
    analyse = command("analyse", "show the result of each column of a position")
    review = command("review", "show the mistakes of a game, and what was better")
    for add in (analyse.add_argument, review.add_argument):
        add("moves", nargs="*", metavar="MOVES", help="such as 4453 (default: one a line on stdin)")
        add("--file", metavar="FILE", help="tagged games, CSV or Kaggle's episodes; - is stdin")
        add("--json", action="store_true", help="print one line of JSON for each")
        add(
            "--max-nodes",
            type=kinds.count,
            metavar="N",
            help="for each position, such as 20M (default: no limit on 7x6, else 50M)",
        )
    review.add_argument("--summary", action="store_true", help="print a line for each player")


def _add_export(commands: Any) -> None:
    export = _command(commands, "export", "export:main", "print the history as a file of games")
    add = export.add_mutually_exclusive_group().add_argument
    add("--flash", type=Path, metavar="DIR", help="of a simulator (default: the terminal's)")
    add("--port", nargs="?", const=FIND, help="of a Pico (default: the one found)")
    export.add_argument("--csv", action="store_true", help="CSV in place of tagged games")


def _add_match(commands: Any) -> None:
    match = _command(
        commands, "match", "arena.command:match", "pit a bot or a level against others"
    )
    _add_size(match)
    _add_seed(match)
    add, count = match.add_argument, kinds.count
    add("player", metavar="PLAYER", help="a level, knob, FILE.py, FILE.py:FUNCTION or 'A COMMAND'")
    add("opponents", nargs="*", metavar="OPPONENT", help="likewise (default: the fixed levels)")
    games = f"against each (default: {GAMES}, or {_GAMES_ON_A_BOARD} on a board)"
    add("--games", type=count, metavar="N", help=games)
    add("--move-time", type=kinds.seconds, metavar="SECONDS", help="a slower bot loses that game")
    add("--openings", action="store_true", help="play varied, level openings from both sides")
    add("--table", action="store_true", help="all play all, and a fault costs only that game")
    add("--grade", action="store_true", help="judge the moves by the solver, and draw the worst")
    add("--max-nodes", type=count, metavar="N", help="for each position that --grade solves")
    add("--jobs", type=count, metavar="N", help="games at a time (default: one for each core)")
    add("--json", action="store_true", help="print one line of JSON for each pair")
    add("--report", type=Path, metavar="DIR", help="grade, and write results.csv and a page a bot")
    add("--show", action="store_true", help="show the games on a board, at a pace to watch")
    add("--serial", nargs="?", const=FIND, metavar="PORT", help="that board (default: found)")


def _settle_match(parser: Parser, options: argparse.Namespace) -> None:
    needs_board = options.show or KNOB in map(str.lower, [options.player, *options.opponents])
    if needs_board:
        options.function = "stage.command:match"
    elif options.serial:
        parser.error("--serial names the board for --show, or for the player knob")
    options.games = options.games or (_GAMES_ON_A_BOARD if needs_board else GAMES)


def _add_size(parser: Parser) -> None:
    parser.add_argument(
        "--size", type=kinds.size, default=(7, 6), metavar="COLSxROWS", help="from 4x4 to 7x6"
    )


def _add_installing(commands: Any) -> None:
    def command(name: str, function: str, purpose: str) -> Parser:
        parser = _command(commands, name, f"install.{function}", purpose)
        parser.add_argument("--port", help="the board's serial port (default: the one Pico found)")
        return parser

    flash = command("flash", "flash:main", "install the game on a Pico, keeping its files")
    add = flash.add_argument
    add("--board", choices=MODELS, help="the board's model (default: found, or asked for)")
    add("--editable", action="store_true", help="also put the source on the board, to edit there")
    add("--drive", type=Path, metavar="DIR", help="where its BOOTSEL drive is (default: found)")
    _add_sources(flash)

    uf2 = _command(commands, "uf2", "install.uf2:main", "build drag-and-drop images")
    add = uf2.add_argument
    add("--board", choices=MODELS, help="only this board (default: all four)")
    add("--out", type=Path, default="dist", metavar="DIR", help="where they go (default: dist)")
    _add_sources(uf2)

    bot = command("bot", "bot:main", "put your own opponent on a Pico, in place of any there")
    add = bot.add_mutually_exclusive_group(required=True).add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="with play(position), or for Kaggle")
    add("--remove", action="store_true", help="take the bot off the board")

    backup = command("backup", "backup:backup", "copy a Pico's saved data to a zip file")
    add = backup.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="a new one (default: named by the time)")
    restore = command("restore", "backup:restore", "put a backup onto a Pico")
    restore.add_argument("file", type=Path, metavar="FILE", help="a zip file that backup made")
    command("doctor", "doctor:main", "check a Pico, and print a report to share")


def _add_sources(parser: Parser) -> None:
    add = parser.add_argument
    add("--image", type=Path, metavar="FILE", help="MicroPython's UF2 (default: downloaded)")
    kinds.add_rotary(parser)


def _parser() -> Parser:
    parser = Parser(
        prog="connect4", description="Connect Four. Without a command, play in the terminal."
    )
    add = parser.add_argument
    parser.set_defaults(function="terminal.app:play")
    add("--version", action="version", version=f"connect4 {firmware.VERSION}")
    add("--clean", action="store_true", help="play on an empty flash, and keep nothing of it")
    _add_simulator(parser, parser)
    parser.set_defaults(flash=None, seed=None, bot=None, wiring=None)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for add_commands in (_add_playing, _add_searching, _add_export, _add_match, _add_installing):
        add_commands(commands)
    return parser


def parse(argv: list[str]) -> argparse.Namespace:
    parser = _parser()
    options, late = parser.parse_known_args(argv)
    # argparse takes a list of arguments only in one piece, so not on both sides of an option.
    listed = getattr(options, "moves", getattr(options, "opponents", None))
    if listed is not None and not any(word.startswith("-") for word in late):
        listed.extend(late)
    elif late:
        parser.error(f"unrecognized arguments: {' '.join(late)}")
    if options.command not in _TAKE_EARLIER_OPTIONS and argv[0] != options.command:
        parser.error(f"the options of {options.command} go after it")
    if getattr(options, "moves", None) and options.file:
        parser.error("give moves or --file, not both")
    if options.clean and options.flash:
        parser.error("--clean and --flash rule each other out")
    if options.command == "match":
        _settle_match(parser, options)
    if options.command == "web" and options.serial:
        if options.wiring:
            parser.error("--wiring builds the simulated board, so it cannot go with --serial")
        if options.bot:
            parser.error("--bot is for the simulator; `connect4 bot FILE` puts one on a Pico")
    return options


def main(argv: list[str] | None = None) -> int:
    try:
        options = parse(sys.argv[1:] if argv is None else argv)
        return pkgutil.resolve_name(f"connect4.{options.function}")(options)
    except Unavailable as error:
        print(f"connect4: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
