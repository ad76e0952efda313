"""`connect4 match`: one player against others, with a table of the results."""

import contextlib
import json
import random
import runpy
import sys
import traceback
from argparse import Namespace
from pathlib import Path
from typing import Any

from connect4.analysis.matches import BadMove, Player, play_games, tally
from connect4.analysis.position import Position
from connect4.analysis.progress import Progress
from firmware.ai import LEVELS

_FUNCTION = "play"


class _BadPlayer(Exception):
    pass


def match(options: Namespace) -> int:
    names: list[str] = options.opponents or list(LEVELS)
    try:
        with contextlib.redirect_stdout(sys.stderr):  # what a bot prints is no part of the results
            rows = _play(options, names)
    except (_BadPlayer, BadMove) as error:
        print(f"connect4 match: {error}.", file=sys.stderr)
        return 2
    except Exception as error:
        _show_where_the_bot_failed(error)
        return 1
    if options.json:
        for name, row in zip(names, rows, strict=True):
            print(json.dumps({"player": options.player, "opponent": name, **row}))
    else:
        _print_table(options, names, rows)
    return 0


def _play(options: Namespace, names: list[str]) -> list[dict[str, Any]]:
    seed, games = getattr(options, "seed", None), options.games
    random.seed(seed)  # for a bot that leaves things to chance
    player, *opponents = map(_player, [options.player, *names])
    start, rows = Position("", *options.size), []
    with Progress() as progress:
        for name, opponent in zip(names, opponents, strict=True):
            played = []
            for game in play_games(player, opponent, games, start, seed):
                played.append(game)
                text = f"{len(played)} of {games} games against {name}"
                progress.show(text, len(rows) * games + len(played), len(names) * games)
            rows.append(tally(played))
    return rows


def _player(text: str) -> Player:
    """A level's name, `FILE.py` or `FILE.py:FUNCTION`."""
    if text.lower() in LEVELS:
        return text.lower()
    file, _, function = text.rpartition(":")
    if not (file and function.isidentifier()):
        file, function = text, _FUNCTION
    if not Path(file).is_file():
        raise _BadPlayer(f"'{file}' is neither a file nor a level ({', '.join(LEVELS)})")
    sys.path.insert(0, str(Path(file).resolve().parent))  # as if Python ran it
    bot: Any = runpy.run_path(file, run_name=Path(file).stem + "_bot").get(function)
    if not callable(bot):
        raise _BadPlayer(
            f"{file} has no function {function}(position); name another as {file}:FUNCTION"
        )
    return bot  # pyright: ignore[reportReturnType]


def _show_where_the_bot_failed(error: Exception) -> None:
    """The traceback, without the frames that led to the bot."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").startswith(
        ("connect4.", "runpy")
    ):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)


def _print_table(options: Namespace, names: list[str], rows: list[dict[str, Any]]) -> None:
    width = max(len(name) for name in [*names, "against"])
    cols, board_rows = options.size
    print(f"{options.player} on {cols}x{board_rows}, moving first in every other game:")
    print(f"{'against':{width}}  games    won  drawn   lost  score")
    for name, row in zip(names, rows, strict=True):
        counts = (options.games, row["wins"], row["draws"], row["losses"])
        score = (row["wins"] + row["draws"] / 2) / options.games
        print(f"{name:{width}}" + "".join(f"{count:7}" for count in counts) + f"{score:7.0%}")
