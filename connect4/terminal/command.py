"""`connect4` without a command: the terminal, on the same flash as `connect4 web`."""

import sys
from argparse import Namespace

from connect4 import home
from connect4.engine.kernels import speed_up
from connect4.terminal.app import Terminal
from host_sim.board import Board


def play(options: Namespace) -> int:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        print("connect4: playing needs a terminal; for a script, use `run`", file=sys.stderr)
        return 2
    # Settings that suit another wiring would scramble the usual board's picture.
    is_clean = options.clean or options.wiring and not options.flash
    flash = None if is_clean else options.flash or home.data_folder() / "flash"
    try:
        lock = flash and home.claim(flash)
    except home.CannotStart as error:
        print(f"connect4: {error}", file=sys.stderr)
        return 2
    board = Board(flash, options.seed, options.wiring, bot=options.bot, speed_up=speed_up)
    terminal = Terminal(board)
    with board:
        terminal.run()
    if lock:
        lock.release()
    return terminal.return_code or 0
