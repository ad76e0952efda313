"""Other panels and inputs, emulated: each on the LED line, and the largest panel at work."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict

from connect4.install import program
from host_sim.board import Board
from host_sim.wiring import Wiring
from tools.bench import builds
from tools.bench.host import Host
from tools.bench.report import Figure
from tools.emulator import board as emulated
from tools.emulator.board import EmulatedBoard
from tools.emulator.owner import Owner
from tools.stress import limits

_BUILDS = (
    "panel_width=16 panel_height=16 snake=true colour_order=grbw knob_quarter_step=true",
    "panel_width=32 panel_height=8 led_lines=columns snake=true input=buttons",
    "panel_width=16 panel_height=16 panel_chain=snake_rows button_type=normally_closed",
    "panel_width=7 panel_height=7 first_led=bottom_left input=buttons button_type=active_high",
    "panel_width=7 panel_height=6 led_map=0-6,15-9,18-24,33-27,36-42,51-45",
    "colour_order=wrgb led_timing=400khz",
)
_LARGE = "panel_width=16 panel_height=16 snake=true"


def _settings(wiring: Wiring, **more: object) -> bytes:
    usual = asdict(Wiring())
    own = {key: value for key, value in asdict(wiring).items() if value != usual[key]}
    return json.dumps(own | more).encode()


def _play(board: Board | EmulatedBoard, said: bytearray) -> None:
    Owner(board, said).hear("menu: ")
    board.wait(700)
    for detents in (1, 2, -3):
        board.turn(detents)
        board.press()
        board.wait(600)


def on_the_line(options: argparse.Namespace, build: str) -> Figure:
    """Two moves, after which every LED must be as the simulator has it."""
    wiring, said = Wiring.parse(build), bytearray()
    simulated = Board(wiring=wiring, on_serial=said.extend)
    (simulated.flash.folder / "settings.json").write_bytes(_settings(wiring))
    image = emulated.game_image(options, {"/settings.json": _settings(wiring)})
    with simulated, EmulatedBoard(image, wiring) as board:
        _play(simulated, said)
        _play(board, board.usb)
        Owner(board, board.usb).check_log()
        same = board.frame == simulated.frame and b"red drops in column 1" in board.usb
        assert board.led_write
        value = f"{len(board.led_write.data)} bytes, a 0 high for {board.led_write.timing[0]} ns"
    return Figure(build + "\n" + " " * 43, value, "as simulated", same)


def uart_bytes(host: Host) -> Figure:
    board = host.pico
    request = b'{"jsonrpc":"2.0","id":"line","method":"get_status"' + b" " * 1000 + b"}\r"
    seen = len(board.frames)
    for count in range(1, 9):
        board.type(request, "uart")
        host.wait_until(lambda n=count: board.uart.count(b'"line","result"') == n, "the answer")
    value = f"{board.uart_lost} of {8 * len(request)}, in {len(board.frames) - seen} frames"
    board.press()
    host.await_turn()
    return Figure("16x16: UART bytes lost", value, "none", not board.uart_lost)


def _tightest(options: argparse.Namespace, wiring: Wiring, **more: object) -> EmulatedBoard:
    """A Pico W in the smallest heap, at all limits."""
    stock = emulated.stock_image(options.image_w, "pico-w")
    files = program.data_files() | limits.files() | {"/settings.json": _settings(wiring, **more)}
    return EmulatedBoard(builds.in_smallest_heap(stock, options.rotary).with_files(files), wiring)


def long_map(options: argparse.Namespace) -> Figure:
    """The longest map that there is: of LEDs that are never neighbours."""
    wiring = Wiring.parse(_LARGE + " led_map=" + ",".join(str(at * 37 % 256) for at in range(256)))
    with _tightest(options, wiring, max_ma=5000) as board:
        host = Host(board)
        host.await_menu()
        host.ask("set sound off")
        host.check_log()
        saved = json.loads(board.image().files()["/settings.json"])
    is_kept = saved["led_map"] == wiring.led_map and saved.get("sound") is False
    value = f"{len(saved['led_map'])} characters"
    return Figure("smallest heap: a led_map of 256, then `set`", value, "saved at once", is_kept)


def at_16x16(options: argparse.Namespace) -> Figure:
    with _tightest(options, Wiring.parse(_LARGE), max_ma=5000, brightness=100) as board:
        host = Host(board)
        host.await_menu()
        host.ask("selftest")
        board.press(2200)
        host.hear("state: menu")
        board.press()
        board.press()  # who plays
        host.await_turn()
        host.drop(3)
        host.await_reply()
        host.leave_to_the_menu()
        figure = uart_bytes(host)
        host.check_log()
    return figure


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    for build in _BUILDS:
        yield on_the_line(options, build)
    yield at_16x16(options)
    yield long_map(options)
