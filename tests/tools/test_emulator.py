"""What the rig adds to rp2040js, tried with a small program in place of MicroPython."""

import shutil
import subprocess
from pathlib import Path

import pytest

from connect4.install.boards import MODELS
from connect4.install.image import Image
from tools.emulator.board import EmulatedBoard

SECTOR = 0x100000


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    if not all(map(shutil.which, ("arm-none-eabi-gcc", "node", "npm"))):
        pytest.skip("needs arm-none-eabi-gcc and Node.js")
    binary = tmp_path_factory.mktemp("probe") / "probe"
    options = ["-mcpu=cortex-m0plus", "-O1", "-nostdlib", "-Wl,--section-start=.init=0x10000000"]
    source = Path(__file__).with_name("probe.c")
    subprocess.check_call(
        ["arm-none-eabi-gcc", *options, "-Ttext=0x10000100", "-o", binary, source]
    )
    subprocess.check_call(["arm-none-eabi-objcopy", "-O", "binary", binary])
    return binary.read_bytes()


@pytest.fixture
def board(probe):
    flash = probe.ljust(SECTOR + 8192, b"\x0f")
    with EmulatedBoard(Image(MODELS["pico"], (1, 28, 0), flash, b"")) as board:
        board.wait(1)
        yield board


def do(board, commands, ms=1):
    del board.uart[:]
    board.type(commands, "uart")
    board.wait(ms)
    return bytes(board.uart)


def test_programming_only_clears_bits_and_an_erase_takes_its_time(board, probe):
    do(board, b"p")
    assert board.image().flash[SECTOR : SECTOR + 256] == bytes(b & 15 for b in probe[:256])
    assert do(board, b"eb", 44) == b""
    assert do(board, b"p", 3) == b"0"
    assert board.image().flash[SECTOR : SECTOR + 4097] == probe[:256].ljust(4096, b"\xff") + b"\x0f"


def test_a_cut_leaves_an_erase_half_done(board):
    do(board, b"e", 22.5)
    board.cut()
    assert do(board, b"") == b"!"
    assert 2000 < board.image().flash[SECTOR : SECTOR + 4096].count(0xFF) < 2100


def test_the_led_line_is_read_as_a_panel_reads_it(board):
    do(board, b"l")
    assert board.frame[:2] == ((0xAB, 0x12, 0x03), (0, 0, 0))


def test_the_open_button_reads_high_only_through_the_pull_up(board):
    assert do(board, b"bub") == b"01"
    board.schedule([(board.now_ms, 4, True)])
    assert do(board, b"b") == b"0"


def test_the_uart_sends_at_its_baud_rate(board):
    assert 55 <= len(do(board, b"x", 5)) <= 58
    board.wait(5)
    assert board.uart == b"x" * 100


def test_the_watchdog_restarts_the_chip(board):
    assert do(board, b"w", 2) == b""
    assert do(board, b"", 3) == b"!"
    assert [cause for _, cause in board.resets] == ["watchdog"]
