import sys

import pytest

from connect4.install import program
from tests.connect4.install.conftest import BOOK as WHOLE


@pytest.fixture
def examine(pico, capsys):
    def examine(files, has_game=True, **board):
        files = {path: data for path, data in files.items() if data is not None}
        pico.fill(files, has_game=has_game, **board)
        status = pico.run("doctor")
        assert pico.files() == files
        return status, " ".join(capsys.readouterr().out.split())

    return examine


def test_a_sound_board_has_no_fault_and_keeps_its_games_private(examine):
    status, report = examine(WHOLE | {"/saved/1": b"Ada", "/settings.json": b"level: hard"})
    assert status == 0
    for line in ("ok MicroPython 1.28.0 on", "ok program the same", "level is hard"):
        assert line in report
    assert "at 125 MHz" in report and "the game answers, and its screen is: menu" in report
    assert "Ada" not in report


@pytest.mark.parametrize(
    ("files", "status", "line"),
    [
        ({"/settings.json": b'{\n"rows": 9}'}, 1, 'FAULT settings line 2: "rows" must be'),
        ({"/settings.json": b"pin_a: 3"}, 1, "pin_a and pin_b are both GP3"),
        ({"/settings.json": b'{"panel_width": 32, "panel_height": 32}'}, 1, "more than 256 LEDs"),
        ({"/settings.json": b'{"led_map": "0-6"}'}, 1, "needs a led_map of 64, not 7"),
        ({"/video": bytes(1372 * 1024)}, 1, "FAULT room"),
        ({"/firmware/ai/book.bin": None}, 0, "book.bin is missing, which costs only time"),
        ({"/firmware/app.py": b"x = 2"}, 0, "edited or added (1): /firmware/app.py"),
        ({"/crash.txt": b"task ui\nfailed\x1b[2J\xff"}, 0, "last crash task ui failed?[2J"),
    ],
)
def test_each_finding_is_named(examine, files, status, line):
    found, report = examine(WHOLE | files)
    assert line in report
    assert found == status


def test_a_game_that_does_not_start_is_a_fault(pico, examine):
    pico.says = "ImportError: no neopixel\r\n>>> "
    status, report = examine(WHOLE)
    assert status == 1
    assert "the game does not answer. The board said: ImportError: no neopixel" in report


def test_an_earlier_release_and_another_build_are_told_apart(examine):
    status, report = examine({"/firmware/__init__.mpy": b"M"}, has_game=False)
    assert status == 1 and "FAULT program the game is missing, or older than 2.0" in report
    status, report = examine(WHOLE, has_game=False, build=program.build_id()[::-1])
    assert status == 0 and "note program another version" in report


def test_fat_is_a_fault(pico, capsys):
    pico.fill({}, usb_drive=True)
    assert pico.run("doctor") == 1
    assert "FAULT room         the files are on FAT" in capsys.readouterr().out


def test_an_unfinished_install_is_a_fault(pico, capsys):
    assert pico.run("flash", cut_in_copy=1) == 130
    assert pico.run("doctor") == 1
    assert "an install was cut short" in capsys.readouterr().out


def test_it_needs_no_compiler(examine, monkeypatch):
    monkeypatch.setitem(sys.modules, "mpy_cross", None)
    status, report = examine(WHOLE)
    assert status == 0 and "ok program the same" in report and "Windows on ARM" in report


@pytest.mark.parametrize(
    ("machine", "notes"),
    [
        ("Pico with RP2040", []),
        ("Pico W with RP2040", []),
        ("Pico 2 W with RP2350", ["8.2 kOhm or less from GP9 to GND"]),
    ],
)
def test_advice_goes_to_the_board_that_needs_it(examine, machine, notes):
    settings = {"/settings.json": b'{"button_type": "active_high", "pin_button": 9}'}
    status, report = examine(WHOLE | settings, _machine="Raspberry Pi " + machine)
    assert status == 0 and report.count(" note ") == len(notes)
    assert all(note in report for note in notes)
