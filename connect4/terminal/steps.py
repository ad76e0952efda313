"""`connect4 run`: the simulator's steps, with the desktop's reader of moves and machine code."""

import sys
from argparse import Namespace

from connect4.engine.kernels import speed_up
from connect4.notation.move_strings import read_moves, write
from firmware.game.variants import PopOut
from host_sim import script
from host_sim.board import Board


def run(options: Namespace) -> int:
    try:
        steps = [script.parse(step, _plain_moves) for step in options.steps]
        board = Board(
            options.flash, options.seed, options.wiring, bot=options.bot, speed_up=speed_up
        )
        has_crashed = script.run(board, steps)
    except script.BadStep as error:
        print(f"connect4: {error}", file=sys.stderr)
        return 2
    is_drill = any(step.lower().startswith("send:drill") for step in options.steps)
    if has_crashed and not is_drill:
        print("connect4: the firmware failed; the log has the traceback", file=sys.stderr)
        return 1
    return 0


def _plain_moves(text: str) -> str:
    """Whether the game has pops shows only when they are played."""
    return write(read_moves(text, rules=PopOut), rules=PopOut)
