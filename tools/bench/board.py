"""The game's figures on an emulated Pico, taken at its pins: knob, frame rate and replies."""

import argparse
import json
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from connect4.install.errors import InstallError
from firmware.ai import LEVELS
from tools.bench import builds
from tools.bench.host import Host
from tools.bench.report import Figure
from tools.emulator.board import EmulatedBoard
from tools.native.engines import native_engine
from tools.native.games import Computer, everyone, match

_GAMES_AGAINST_EACH = 40
_HARD_TO_PROVE = [0, 6, 6, 0, 0, 6, 6, 0, 1, 5]


def lost_detents(board: EmulatedBoard, sweeps: int, detent_ms: int, settle_ms: int) -> Figure:
    """The disc is spun from edge to edge, and the log has a line for each column it reaches."""
    board.turn(-3)
    said = len(board.usb)
    for sweep in range(sweeps):
        board.turn(-6 if sweep % 2 else 6, detent_ms=detent_ms, let_go=False)
    board.wait(settle_ms)
    counted = board.usb.count(b"select: column", said)
    board.turn(3)
    name = f"detents counted, {1000 // detent_ms} a second with bounce"
    return Figure(name, f"{counted} of {6 * sweeps}", "all", counted == 6 * sweeps)


def frame_rate(host: Host, target: int) -> Figure:
    """Every frame must differ from the one before, as they do in `leave_to_the_menu`."""
    board, request = host.pico, {"jsonrpc": "2.0", "id": "long", "method": "analyse"}
    board.type(json.dumps(request | {"params": [_HARD_TO_PROVE]}).encode() + b"\r")
    board.wait(500)
    seen = len(board.frames)
    board.wait(2000)
    gaps = [b - a for a, b in pairwise(ms for ms, _ in board.frames[seen:])]
    if b'"long"' in board.usb:
        host.fail("The search ended too soon to count frames.")
    host.ask('{"jsonrpc":"2.0","method":"cancel","params":["long"]}', "Cancelled.*\n")
    rate = 1000 * len(gaps) / sum(gaps)
    value = f"{rate:.1f}, longest gap {max(gaps):.1f} ms"
    return Figure("frames a second while it searches", value, str(target), rate >= target)


@cache
def _hardest(level: str) -> list[bytes]:
    """The positions that cost a level most in its own games, found on this computer."""
    engine = native_engine()
    computer = Computer(engine, level, 1)
    for other in everyone(engine, 2):
        match(computer, other, _GAMES_AGAINST_EACH)
    costs = {reply.moves: reply.effort.board_ms for reply in computer.replies}
    return sorted(costs, key=lambda moves: -costs[moves])[:4]


def _reply(host: Host, level: str, moves: bytes) -> tuple[int, int]:
    """Its ms and nodes. The position is put on the panel at the REPL, as a game to play on."""
    host.pico.type(b"\x03")
    host.hear(">>> ")
    game = f"app.games.offer(7, 6, {level!r}, {len(moves) % 2 + 1}, 'yellow', {moves!r})"
    host.ask(f"app.ui.call_up('start', {game}); app.run()", "started")
    nodes, ms = map(int, host.hear(r"computer: .* (\d+) nodes, (\d+) ms"))
    host.pico.wait(50)
    return ms, nodes


def costliest_replies(host: Host, level: str) -> Iterator[Figure]:
    replies = [_reply(host, level, moves) for moves in _hardest(level)]
    ms, nodes = max(replies)
    yield Figure(f"longest reply of {level}, 7x6", f"{ms} ms for {nodes:,} nodes", "500", ms <= 500)
    if level in ("hard", "perfect"):
        rates = sorted(nodes / ms for ms, nodes in replies)
        value = ", ".join(f"{rate:.0f}" for rate in rates)
        yield Figure("  nodes a ms, in its four costliest", value, "60", rates[0] >= 60)


def longest_slice(host: Host) -> Figure:
    host.pico.type(b"\x03")
    host.hear(">>> ")
    (us,) = host.ask("print('us', app.parts.questions.longest_slice_us)", r"us (\d+)\s")
    return Figure("longest slice of all those", f"{int(us) / 1000:.2f} ms", "5", int(us) <= 5000)


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    settings = {"brightness": 100, "max_ma": 5000, "demo_after_s": 0}
    for build in builds.at_all_limits(options, settings):
        yield Figure(build.title, "")
        with EmulatedBoard(build.image, build.wiring) as board:
            host = Host(board)
            host.await_menu()
            host.ask("seed 1")
            host.ask("set music on")
            board.press()
            board.press()  # who plays
            host.await_turn()
            yield lost_detents(board, sweeps=50, detent_ms=25, settle_ms=500)
            if len(board.tones) < 25:
                raise InstallError("The music did not play.")
            host.ask("set music off")
            host.drop(3)
            host.await_reply()
            host.leave_to_the_menu()
            yield frame_rate(host, 50)
            for level in LEVELS[1:]:
                yield from costliest_replies(host, level)
            host.check_log()
            yield longest_slice(host)
