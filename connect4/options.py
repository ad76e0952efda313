"""The command line of the commands that search."""

import argparse
import math
import re
from decimal import Decimal
from typing import Any

from connect4.analysis import commands
from connect4.arena import command as arena
from connect4.arena.matches import GAMES
from connect4.notation.position import check_size
from firmware.ai import LEVELS


def add_commands(parsers: Any) -> None:
    """Add each to argparse's subparsers. Its `function` takes the options, and returns a code."""

    def command(function: Any, purpose: str) -> argparse.ArgumentParser:
        parser = parsers.add_parser(function.__name__, help=purpose, description=purpose)
        parser.set_defaults(function=function)
        parser.add_argument(
            "--size", type=_size, default=(7, 6), metavar="COLSxROWS", help="from 4x4 to 7x6"
        )
        return parser

    think = command(commands.think, "print a level's reply to each move string read")
    think.add_argument("--level", required=True, choices=LEVELS)
    solve = command(commands.solve, "print win, draw or loss for each line read, with no book")
    analyse = command(commands.analyse, "show the result of each column of a position")
    review = command(commands.review, "show the mistakes of a game, and what was better")
    for parser in (think, solve, analyse, review):
        parser.add_argument(
            "--zero-based", action="store_true", help="the moves read count columns from 0"
        )
    for parser in (analyse, review):
        parser.add_argument(
            "moves", nargs="*", metavar="MOVES", help="such as 4453; else one a line on stdin"
        )
        parser.add_argument(
            "--max-nodes",
            type=_count,
            metavar="N",
            help="for each position, such as 20M (default: no limit on 7x6, else 50M)",
        )
    match = command(arena.match, "pit a bot or a level against others")
    _add_match_options(match)
    for parser in (think, match):
        parser.add_argument(
            "--seed", type=int, default=argparse.SUPPRESS, metavar="N", help="make it repeatable"
        )
    for parser in (analyse, review, match):
        parser.add_argument("--json", action="store_true", help="print one line of JSON for each")


def _add_match_options(match: argparse.ArgumentParser) -> None:
    add = match.add_argument
    add("player", metavar="PLAYER", help="a level, FILE.py, FILE.py:FUNCTION or 'A COMMAND'")
    add("opponents", nargs="*", metavar="OPPONENT", help="likewise (default: the fixed levels)")
    add("--games", type=_count, default=GAMES, metavar="N", help=f"against each (default: {GAMES})")
    add("--move-time", type=_seconds, metavar="SECONDS", help="a slower bot loses that game")
    add("--openings", action="store_true", help="play varied, level openings from both sides")
    add("--table", action="store_true", help="all play all, and a fault costs only that game")
    add("--grade", action="store_true", help="judge the moves by the solver, and draw the worst")
    add("--max-nodes", type=_count, metavar="N", help="for each position that --grade solves")
    add("--jobs", type=_count, metavar="N", help="games at a time (default: one for each core)")


def _seconds(text: str) -> float:
    try:
        seconds = float(text.strip().removesuffix("s"))
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise argparse.ArgumentTypeError(f"'{text}' is not a time in seconds, such as 2 or 0.5")
    return seconds


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,3})\s*[xX×*]\s*(\d{1,3})\s*", text)
    if not found:
        raise argparse.ArgumentTypeError(f"'{text}' is not columns by rows, such as 7x6")
    size = int(found[1]), int(found[2])
    try:
        check_size(*size)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return size


def _count(text: str) -> int:
    """A number as it is written: 2000000, 2,000,000, 2_000_000, 2e6, 2000k or 2M."""
    plain = re.sub(r"[,_ ](?=\d{3}(?!\d))", "", text.strip().lower())
    plain = plain.replace("k", "e3").replace("m", "e6")
    if re.fullmatch(r"\d{1,18}(\.\d+e\d\d?|e\d\d?)?", plain):
        count = Decimal(plain)
        if count >= 1 and count == int(count):
            return int(count)
    raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 up")
