"""Finds the board for a match, or else puts the simulator's panel in the terminal."""

import sys
from argparse import Namespace

from connect4 import home
from connect4.arena import command
from connect4.install import ports
from connect4.stage.board import BoardStage
from connect4.stage.panel import PanelStage
from connect4.terminal.app import simulated_board
from connect4.web import FIND
from connect4.web.cable import SerialWire


def match(options: Namespace) -> int:
    if options.serial or ports.picos():
        return command.match(options, BoardStage(SerialWire(options.serial or FIND), options.show))
    try:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise home.CannotStart(
                "no Pico was found, and the simulator's panel needs a terminal. "
                "Plug one in, or name its port with --serial"
            )
        with simulated_board(options) as board:
            return command.match(options, PanelStage(board, options.show))
    except home.CannotStart as error:
        print(f"connect4 match: {error}.", file=sys.stderr)
        return 2
