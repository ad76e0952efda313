"""`connect4 export`: the history of a board or of the simulator, as a file of games."""

import asyncio
import contextlib
import shutil
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from connect4 import home
from connect4.notation.files import write_games
from connect4.web.cable import SerialWire
from connect4.web.errors import Refusal
from connect4.web.link import Link
from connect4.web.reports import past_games
from connect4.web.simulated import SimulatedWire
from connect4.web.wire import Wire
from host_sim.shim.flash import Flash, Unavailable


def main(options: Namespace) -> int:
    try:
        with _wire(options) as wire:
            states = asyncio.run(_from_board(wire))
    except Refusal as error:
        print(f"connect4: {error}", file=sys.stderr)
        return 1
    sys.stdout.buffer.writelines(write_games(states, options.csv))
    sys.stdout.buffer.flush()
    if not states:
        print("connect4: the history is empty", file=sys.stderr)
    return 0


@contextlib.contextmanager
def _wire(options: Namespace) -> Iterator[Wire]:
    """The simulator starts on a copy, since a start may change the flash."""
    if options.port:
        yield SerialWire(options.port)
        return
    flash = options.flash or home.data_folder() / "flash"
    if not flash.is_dir():
        raise Unavailable(f"there is no folder {flash}: give --flash DIR, or --port for a Pico")
    with tempfile.TemporaryDirectory(prefix="connect4-") as copy:
        with contextlib.closing(Flash(flash)):
            shutil.copytree(flash, copy, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)
        yield SimulatedWire(Path(copy))


async def _from_board(wire: Wire) -> list[dict[str, Any]]:
    """The states of its past games, oldest first."""
    link, has_news = Link(wire), asyncio.Event()
    link.listener = lambda kind, value: has_news.set() if kind == "status" else None
    running = asyncio.create_task(link.run())
    try:
        await has_news.wait()  # it is ready, or the link knows why not
        return await past_games(link.call)
    finally:
        running.cancel()
