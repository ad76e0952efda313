"""`connect4 run`: the simulator's steps, with the desktop's reader of moves and machine code."""

import sys
from argparse import Namespace

from connect4.engine.kernels import speed_up
from connect4.notation.move_strings import read_moves
from host_sim import script
from host_sim.board import Board


def run(options: Namespace) -> int:
    try:
        steps = [script.parse(step, read_moves) for step in options.steps]
        board = Board(
            options.flash, options.seed, options.wiring, bot=options.bot, speed_up=speed_up
        )
        has_crashed = script.run(board, steps)
    except script.BadStep as error:
        print(f"connect4: {error}", file=sys.stderr)
        return 2
    except (FileExistsError, NotADirectoryError, PermissionError) as error:
        print(f"connect4: --flash needs a folder that can be written: {error}", file=sys.stderr)
        return 2
    is_drill = any(step.lower().startswith("send:drill") for step in options.steps)
    if has_crashed and not is_drill:
        print("connect4: the firmware failed; the log has the traceback", file=sys.stderr)
        return 1
    return 0
