"""A bot on an emulated Pico: the panel while it thinks, its speed, its heap and its stack."""

import argparse
import json
import re
from collections.abc import Iterator
from itertools import pairwise

from host_sim import paths
from host_sim.board import Board
from tools.bench.host import Host
from tools.bench.report import Figure
from tools.emulator import board as emulated
from tools.emulator.board import EmulatedBoard
from tools.emulator.pico import EmulatorError

_GAP_MS = 200
_MOVE = r"computer: bot, /bot.py, (\d+) nodes, (\d+) ms"
_SEARCH = paths.ROOT / "examples" / "lookahead.py"
# Its first move takes all the heap that it can, and its second all the stack.
_GREEDY = b"""
import gc

def dive(position, depth):
    global deepest
    for _ in range(25):
        position.after(0)
    deepest = depth
    dive(position, depth + 1)

def play(position):
    if len(position.moves) > 1:
        try:
            dive(position, 1)
        except RuntimeError:
            print("depth", deepest)
        return 0
    gc.collect()
    print("free", gc.mem_free())
    kept = None
    while True:
        kept = [kept, bytearray(100)]
"""


def _first_reply(board: EmulatedBoard) -> tuple[Host, float]:
    """Start a game and drop a disc. Returns when that was."""
    host = Host(board)
    host.await_menu()
    board.press()
    host.hear("state: play")
    board.wait(200)
    board.press()
    return host, board.now_ms


def _said(board: EmulatedBoard, pattern: str) -> str:
    """Wait for the pattern's group. Unlike `Host.hear`, this puts up with faults in the log."""
    for _ in range(100):
        if found := re.search(pattern, board.usb.decode(errors="replace")):
            return found[1]
        board.wait(50)
    raise EmulatorError(f"The log lacks {pattern!r}:\n{board.usb[-1500:].decode(errors='replace')}")


def _in_the_simulator() -> tuple[int, int]:
    said = bytearray()
    with Board(seed=1, on_serial=said.extend, bot=_SEARCH) as board:
        board.send("set level bot")
        board.press()
        board.play("4")
    positions, ms = re.findall(_MOVE, said.decode())[0]
    return int(positions), int(ms)


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    def powered(bot: bytes) -> EmulatedBoard:
        settings = json.dumps({"level": "bot"}).encode()
        files = {"/settings.json": settings, "/bot.py": bot}
        return EmulatedBoard(emulated.game_image(options, files))

    with powered(_SEARCH.read_bytes()) as board:
        host, began_ms = _first_reply(board)
        positions, ms = map(int, host.hear(_MOVE))
        times = [at for at, _ in board.frames if at > began_ms]
    gap = max(b - a for a, b in pairwise(times))
    yield Figure("longest between two frames", f"{gap:.0f} ms", str(_GAP_MS), gap <= _GAP_MS)
    for name, (count, took_ms) in (("", (positions, ms)), (", simulator", _in_the_simulator())):
        value = f"{count} positions in {took_ms} ms, {1000 * count // took_ms} a second"
        yield Figure("a three-move search" + name, value)
    with powered(_GREEDY) as board:
        _first_reply(board)
        yield Figure("heap free for the bot", _said(board, r"bot: free (\d+)") + " bytes")
        line = _said(board, r'bot.py", line (\d+).*\n.*MemoryError')
        yield Figure("a bot that takes it all", f"MemoryError at line {line}")
        _said(board, "(red) drops")
        board.wait(800)
        board.press()
        board.begin_turn(60, 30)
        yield Figure("calls nested inside play", _said(board, r"bot: depth (\d+)"))
        faults = board.usb.lower().count(b"uncaught exception") + len(board.resets)
        yield Figure("the knob's lost interrupts, and resets", str(faults), "none", not faults)
