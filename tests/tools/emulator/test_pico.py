"""What the rig adds to its libraries, tried with small programs in place of MicroPython."""

import json
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

from connect4.install.boards import MODELS
from connect4.install.image import Image
from host_sim.wiring import Wiring
from tools.emulator import engine
from tools.emulator.board import EmulatedBoard
from tools.emulator.pico import Pico

SECTOR = 0x100000


HERE = Path(__file__).parent

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("arm-none-eabi-gcc", "node", "npm"))),
    reason="needs arm-none-eabi-gcc and Node.js",
)


def compiled(source, folder, *processor):
    binary = folder / "probe"
    places = ["-Wl,--section-start=.init=0x10000000", "-Ttext=0x10000100"]
    options = [*processor, "-O1", "-nostdlib", *places]
    subprocess.check_call(["arm-none-eabi-gcc", *options, "-o", binary, HERE / source])
    subprocess.check_call(["arm-none-eabi-objcopy", "-O", "binary", binary])
    return binary.read_bytes()


def image_of(program, model="pico"):
    return Image(MODELS[model], (1, 28, 0), program.ljust(SECTOR + 8192, b"\x0f"))


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    return compiled("probe.c", tmp_path_factory.mktemp("probe"), "-mcpu=cortex-m0plus")


@pytest.fixture
def board(probe):
    with EmulatedBoard(image_of(probe)) as board:
        board.wait(1)
        yield board


@pytest.fixture
def pico(probe):
    with Pico(image_of(probe), 6, None) as pico:
        pico.wait(1)
        yield pico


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
    assert not board.frames  # its pulses waited for the flash, which spoilt them
    do(board, b"l")
    assert board.frame[:2] == ((0xAB, 0x12, 0x03), (0, 0, 0))


def test_the_panel_follows_the_wiring(probe):
    wiring = Wiring(first_led="bottom_right", colour_order="rgb")
    with EmulatedBoard(image_of(probe), wiring, flash_cache=False) as board:
        do(board, b"l")
        assert board.frame[63] == (0x12, 0xAB, 0x03)


@pytest.mark.parametrize("command", [b"o", b"d"], ids=["by the processor", "by DMA"])
def test_the_pio_sends_256_leds_of_four_bytes_in_time(pico, command):
    began_ms = pico.now_ms
    do(pico, command, 20)
    assert pico.led_write.data == pico.image().flash[:1024]
    assert pico.led_write.timing == (375, 875, 875, 375)
    assert pico.led_write.ms - began_ms == pytest.approx(1024 * 8 * 0.00125, abs=0.2)


def test_the_processor_is_free_while_dma_feeds_the_pio(pico):
    assert do(pico, b"db") == b"0"
    assert pico.led_write is None


def test_a_miss_of_the_flash_cache_costs_56_cycles(pico):
    first_us, again_us = struct.unpack("<2H", do(pico, b"c", 2))
    assert first_us - again_us == pytest.approx(1024 * 56 / 125, abs=5)
    assert struct.unpack("<2H", do(pico, b"c", 2))[0] == pytest.approx(again_us, abs=5)
    assert struct.unpack("<2H", do(pico, b"fc", 2))[0] == pytest.approx(first_us, abs=5)
    too_much_us = struct.unpack("<2H", do(pico, b"C", 6))[1]
    assert too_much_us == pytest.approx(4 * first_us, rel=0.02)


def test_the_quick_interpreter_agrees_with_rp2040js():
    command = ["node", HERE / "random_instructions.mjs", engine.libraries_folder()]
    result = json.loads(subprocess.check_output(command))
    assert result["wrong"] == []
    assert result["taken"] > 75_000


def test_the_uart_keeps_32_bytes_while_nothing_reads_it(pico):
    assert do(pico, b"e" + b"b" * 100, 60) == b"0" * 32
    assert pico.uart_lost == 68


def test_uart_input_keeps_its_pace_however_time_is_cut_up(pico):
    pico.type(b"e" + b"b" * 100, "uart")
    for _ in range(500):
        pico.wait(0.01)
    assert pico.uart_lost == 57 - 1 - 32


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


def test_the_rp2350_boots_and_has_what_micropython_needs(tmp_path):
    processor = ("-mcpu=cortex-m33", "-mfloat-abi=softfp")
    with Pico(image_of(compiled("probe_rp2350.c", tmp_path, *processor), "pico2"), 6, None) as pico:
        pico.wait(200, ["reset"])
        assert pico.uart == b"\1\1\1\1"
        assert pico.led_write.data == b"\xc5"
        assert 300 < pico.led_write.timing[0] < 420
        assert pico.image().flash[SECTOR : SECTOR + 4097] == b"\xff" * 4096 + b"\x0f"
        assert pico.resets == [(pytest.approx(pico.erases[0][1] + 3, abs=0.1), "watchdog")]
