"""`connect4` without a command: the terminal, on the same flash as `connect4 web`."""

import sys
from pathlib import Path

from connect4 import home
from connect4.engine.kernels import speed_up
from connect4.terminal.app import Terminal
from host_sim.board import Board
from host_sim.wiring import Wiring


def play(
    flash: Path | None,
    clean: bool,
    seed: int | None,
    wiring: Wiring | None,
    bot: Path | None = None,
) -> int:
    """With `clean`, the flash is empty and is not kept."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        print("connect4: playing needs a terminal; for a script, use `run`", file=sys.stderr)
        return 2
    flash = None if clean else flash or home.data_folder() / "flash"
    try:
        lock = flash and home.claim(flash)
    except home.CannotStart as error:
        print(f"connect4: {error}", file=sys.stderr)
        return 2
    board = Board(flash, seed, wiring, bot=bot, speed_up=speed_up)
    terminal = Terminal(board)
    with board:
        terminal.run()
    if lock:
        lock.release()
    return terminal.return_code or 0
