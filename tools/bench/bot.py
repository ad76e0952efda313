"""A bot on an emulated Pico W: its speed, heap, stack and time, and the panel while it thinks."""

import argparse
import json
import re
from collections.abc import Iterator
from itertools import pairwise

from connect4.install import program
from connect4.install.image import Image
from host_sim import paths
from host_sim.board import Board
from tools.bench import builds
from tools.bench.host import Host
from tools.bench.report import Figure
from tools.emulator import board as emulated
from tools.emulator.board import EmulatedBoard
from tools.emulator.pico import EmulatorError

_POSITIONS, _HEAP_KB, _SOURCE_KB, _DEPTH, _GAP_MS = 1500, 48, 16, 20, 200
_MOVE = r"computer: bot, /bot.py, (\d+) nodes, (\d+) ms"
_SEARCH = paths.ROOT / "examples" / "lookahead.py"
# Each of its moves goes to another limit.
_GREEDY = b"""
import copy, gc, random

def dive(position, depth):
    global deepest
    for _ in range(50):
        position.after(0)
    deepest = depth
    dive(position, depth + 1)

def play(position):
    global kept
    number = len(position.moves) // 2
    print("move", number)
    if number == 0:
        gc.collect()
        print("free", gc.mem_free())
        try:
            dive(position, 1)
        except RuntimeError:
            print("depth", deepest)
    elif number == 1:
        board = position.board
        while position.time_left_ms > 1000:
            random.shuffle(copy.deepcopy(board))
        print("kept", deepest)
    elif number == 2:
        kept = None
        while True:
            kept = [kept, bytearray(100)]
    else:
        while True:
            try:
                while True:
                    pass
            except Exception:
                pass
    return number
"""
_HELPER = """
def score_{n}(board, column_{n}, mark):
    total_{n} = 0
    for row in range(len(board) // 7):
        window = [board[row * 7 + (column_{n} + step) % 7] for step in range(4)]
        if window.count(mark) == 3 and window.count(0) == 1:
            total_{n} += {n} + row
        elif window.count(3 - mark) == 3:
            total_{n} -= 2 * {n}
    return total_{n}
"""
_AGENT = """
def best(obs, config):
    import gc
    gc.collect()
    print("free", gc.mem_free())
    return max(range(config.columns), key=lambda column: score_0(obs.board, column, obs.mark))
"""


def _large_agent() -> bytes:
    """All code, without a comment."""
    source, count = "", 0
    while len(source + _AGENT) < _SOURCE_KB * 1024:
        source, count = source + _HELPER.format(n=count), count + 1
    return (source + _AGENT).encode()


class _Game:
    def __init__(self, board: EmulatedBoard) -> None:
        self.board, self._heard = board, 0
        host = Host(board)
        host.await_menu()
        board.press()
        host.hear("state: play")
        board.wait(200)

    def said(self, pattern: str) -> tuple[str, ...]:
        """The groups of its next match. Unlike `Host.hear`, this puts up with faults in the log."""
        board = self.board
        for _ in range(1200):
            if found := re.compile(pattern).search(board.usb.decode("latin-1"), self._heard):
                self._heard = found.end()
                return found.groups()
            board.wait(10)
        raise EmulatorError(f"The log lacks {pattern!r}:\n{board.usb[-1500:].decode('latin-1')}")

    def reply(self) -> None:
        """Once the bot's disc has fallen, drop one further to the left."""
        self.said("red drops")
        self.board.wait(900)
        self.board.turn(-2)
        self.board.press()

    def longest_gap_ms(self, from_ms: float) -> float:
        times = [from_ms, *(at for at, _ in self.board.frames if at > from_ms), self.board.now_ms]
        return max(b - a for a, b in pairwise(times))


def _gap(ms: float) -> Figure:
    return Figure("  longest between frames", f"{ms:.0f} ms", str(_GAP_MS), ms <= _GAP_MS)


def _powered(game: Image, bot: bytes) -> EmulatedBoard:
    files = {"/settings.json": json.dumps({"level": "bot"}).encode(), "/bot.py": bot}
    return EmulatedBoard(game.with_files(program.data_files() | files))


def _at_least(what: str, value: int, target: int) -> Figure:
    return Figure(what, f"{value:,}", f"{target:,}", value >= target)


def _speed(image: Image) -> Iterator[Figure]:
    with _powered(image, _SEARCH.read_bytes()) as board:
        game, rates, gaps = _Game(board), [], []
        board.press()
        began_ms = board.now_ms
        for _ in range(3):
            positions, ms = map(int, game.said(_MOVE))
            rates.append(1000 * positions // ms)
            gaps.append(game.longest_gap_ms(began_ms))
            game.reply()
            began_ms = board.now_ms
    yield Figure("lookahead.py, positions a second with its compiling", f"{rates[0]:,}")
    yield _at_least("  at the slower of its next two moves", min(rates[1:]), _POSITIONS)
    yield _gap(max(gaps))
    said = bytearray()
    with Board(seed=1, on_serial=said.extend, bot=_SEARCH) as simulated:
        simulated.send("set level bot")
        simulated.press()
        simulated.play("42")
    positions, ms = map(int, re.findall(_MOVE, said.decode())[1])
    yield Figure("  in the simulator", f"{1000 * positions // ms:,}")


def _limits(image: Image) -> Iterator[Figure]:
    with _powered(image, _GREEDY) as board:
        game = _Game(board)
        board.press()
        yield _at_least("heap free, in KB", int(game.said(r"free (\d+)\s")[0]) // 1024, _HEAP_KB)
        board.begin_turn(30, 30)
        yield _at_least("calls nested inside play", int(game.said(r"depth (\d+)\s")[0]), _DEPTH)
        game.reply()
        game.said("move 1")
        began_ms = board.now_ms
        game.said(r"kept \d+")
        yield Figure("on its own lists, and with its variables", f"{game.said(_MOVE)[1]} ms")
        yield _gap(game.longest_gap_ms(began_ms))
        game.reply()
        (line,) = game.said(r'bot.py", line (\d+).*\n.*MemoryError')
        yield Figure("a bot that takes all the heap", f"MemoryError at line {line}")
        game.reply()
        game.said("bot: move 3")
        began_ms = board.now_ms
        game.said(r'bot.py", line .*\n.*over ten seconds')
        ms = board.now_ms - began_ms
        yield Figure("an endless loop ends after", f"{ms:.0f} ms", "10,300", ms <= 10_300)
        game.reply()
        game.said("bot: move 4")
        board.wait(120)
        began_ms = board.now_ms
        board.type(b"\x03")
        game.said("Stopped by Ctrl-C")
        yield Figure("Ctrl-C ends it after", f"{board.now_ms - began_ms:.0f} ms")
        faults = board.usb.count(b"Traceback") + len(board.resets)
        yield Figure("lost interrupts, and resets", str(faults), "none", not faults)


def _size(title: str, image: Image) -> Figure:
    with _powered(image, _large_agent()) as board:
        game = _Game(board)
        board.press()
        (free,) = game.said(r"free (\d+)\s|MemoryError")
        ms = game.said(_MOVE)[1]
    value = f"plays in {ms} ms, and leaves {int(free) // 1024} KB" if free else "does not compile"
    return Figure(f"a Kaggle agent of {_SOURCE_KB} KB, {title}", value, "plays", bool(free))


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    stock = emulated.stock_image(options.image_w, "pico-w")
    image = program.linked(stock, options.rotary)
    yield from _speed(image)
    yield from _limits(image)
    yield _size("in this heap", image)
    yield _size(f"in {builds.HEAP_BYTES:,} bytes", builds.in_smallest_heap(stock, options.rotary))
