import sys

import pytest

from connect4 import doctor
from connect4.install import flash, pack, program

APP = {"/firmware/__init__.py": b"", "/firmware/app.py": b"", "/firmware/ai/book.bin": b"book"}
LIBRARY = {"/lib/rotary.mpy": b"", "/lib/rotary_irq_rp2.mpy": b""}
WHOLE = program.compiled(APP) | LIBRARY
OTHER = program.compiled(APP | {"/firmware/app.py": b"x = 1"})


@pytest.fixture
def examine(pico, monkeypatch, capsys):
    monkeypatch.setattr(program, "sources", lambda: APP)

    def examine(files, kib=1408, **board):
        files = {path: data for path, data in files.items() if data is not None}
        pico.fill(files, kib)
        status = pico.run(doctor.main, **board)
        assert pico.files() == files
        return status, " ".join(capsys.readouterr().out.split())

    return examine


def test_a_sound_board_has_no_fault_and_keeps_its_games_private(examine):
    status, report = examine(WHOLE | {"/saved/1": b"Ada", "/settings.json": b"level: hard"})
    assert status == 0
    for line in ("ok MicroPython 1.25.0 on", "ok program compiled, and the same", "level is hard"):
        assert line in report
    assert "at 125 MHz" in report and "ok start the game answers" in report
    assert "Ada" not in report


@pytest.mark.parametrize(
    ("files", "status", "line"),
    [
        (dict.fromkeys(WHOLE), 1, "FAULT program the game is not installed"),
        ({pack.PATH: WHOLE[pack.PATH].replace(b"app", b"bpp")}, 1, "modules.bin is damaged"),
        ({pack.PATH: None}, 1, "FAULT timing the game's code does not load: ImportError"),
        ({"/main.py": flash.UNFINISHED}, 1, "an install was cut short"),
        ({"/neopixel.py": b""}, 1, "/neopixel.py hides a module"),
        ({"/lib/rotary.mpy": None}, 1, "the library rotary is missing"),
        ({"/settings.json": b'{\n"rows": 9}'}, 1, 'FAULT settings line 2: "rows" must be'),
        ({"/settings.json": b"pin_a: 3"}, 1, "pin_a and pin_b are both GP3"),
        ({"/settings.json": b'{"panel_width": 32, "panel_height": 32}'}, 1, "more than 256 LEDs"),
        ({"/settings.json": b'{"led_map": "0-6"}'}, 1, "needs a led_map of 64, not 7"),
        ({"/firmware/__init__.mpy": OTHER["/firmware/__init__.mpy"] + b" "}, 0, "another version"),
        ({"/video": bytes(1364 * 1024)}, 1, "FAULT room"),
        ({"/firmware/ai/book.bin": None}, 0, "book.bin is missing, which costs only time"),
        (OTHER, 0, "note program another version"),
        ({"/crash.txt": b"task ui\nfailed\x1b[2J\xff"}, 0, "last crash task ui failed?[2J"),
    ],
)
def test_each_finding_is_named(examine, files, status, line):
    found, report = examine(WHOLE | files)
    assert line in report
    assert found == status


def test_a_game_that_does_not_start_is_a_fault(examine):
    status, report = examine(WHOLE, says="ImportError: no neopixel\r\n>>> ")
    assert status == 1
    assert "the game does not answer. The board said: ImportError: no neopixel" in report


def test_the_rotary_library_may_be_in_the_root_only_where_mip_puts_it(examine):
    in_root = {"/rotary.py": b"", "/rotary_irq_rp2.py": b""}
    status, report = examine(APP | in_root)
    assert status == 0 and "ok program source, and the same" in report
    status, report = examine(WHOLE | in_root)
    assert status == 1 and "/rotary.py hides a module" in report


def test_the_library_s_part_in_the_compiled_code_makes_no_other_version(examine, monkeypatch):
    app = APP | {"/firmware/app.py": b"_value = 1\n"}
    installed = program.compiled(app | {"/lib/rotary.py": b"_value = 2"})
    assert installed[pack.PATH] != program.compiled(app)[pack.PATH]
    monkeypatch.setattr(program, "sources", lambda: app | {"/firmware/app.py": b"_value = 1\r\n"})
    assert "ok program compiled, and the same" in examine(LIBRARY | installed)[1]


def test_it_needs_no_compiler(examine, monkeypatch):
    monkeypatch.setitem(sys.modules, "mpy_cross", None)
    status, report = examine(WHOLE)
    assert status == 0 and "compiled, and the same" in report and "Windows on ARM" in report


@pytest.mark.parametrize(
    ("machine", "notes"),
    [
        ("Pico with RP2040", []),
        ("Pico W with RP2040", ["the plain Pico's MicroPython"]),
        ("Pico 2 W with RP2350", ["8.2 kOhm or less from GP9 to GND"]),
    ],
)
def test_advice_goes_to_the_board_that_needs_it(examine, machine, notes):
    settings = {"/settings.json": b'{"button_type": "active_high", "pin_button": 9}'}
    status, report = examine(WHOLE | settings, _machine="Raspberry Pi " + machine)
    assert status == 0 and report.count(" note ") == len(notes)
    assert all(note in report for note in notes)
