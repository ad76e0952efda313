import re
import sys
from itertools import count

import pytest

from connect4.install import flash, manifest, program, remote
from connect4.install.errors import InstallError
from host_sim import paths

OWNERS = {
    "/settings.json": b'\xef\xbb\xbf{"level": "hard"}\r\n',
    "/games/1": b"a game",
    "/history/00000001-abcd": b"a past game",
    "/totals.1": b"totals",
    "/lib/mine.py": b"x = 1",
    "/notes/it's ü.txt": bytes(range(256)) * 20,
}
SMALL = {"/boot.py": b"", "/main.py": b"", "/firmware/__init__.py": b"", "/firmware/a.py": b"a = 0"}


@pytest.fixture
def make_flash(pico, rotary_folder):
    return lambda *options, **board: pico.run(
        flash.main, "--rotary", rotary_folder, *options, **board
    )


def test_an_empty_board_gets_the_compiled_game_and_restarts(pico, make_flash):
    assert make_flash() == 0
    files = pico.files()
    assert files["/main.py"] == paths.start_script("main.py").read_bytes()
    assert files["/firmware/ai/book.bin"] == paths.BOOK.read_bytes()
    assert files["/firmware/__init__.mpy"].startswith(b"M\x06")
    assert "/lib/rotary_irq_rp2.mpy" in files
    assert {path for path in files if path.endswith(".py")} == {"/boot.py", "/main.py"}
    assert pico.restarts() == 1


def test_an_upgrade_removes_stale_program_files_and_no_others(pico, make_flash, rotary_folder):
    stale = ["/firmware/game/rules.py", "/firmware/gone/old.mpy", "/lib/rotary.py", "/.incoming"]
    pico.fill(OWNERS | dict.fromkeys(stale, b"old"))
    assert make_flash() == 0
    assert pico.files() == OWNERS | program.build(rotary_folder)


def test_editable_replaces_the_compiled_files_with_source(pico, make_flash, rotary_folder):
    pico.fill(program.build(rotary_folder))
    assert make_flash("--editable") == 0
    files = pico.files()
    assert files["/firmware/game/rules.py"] == (paths.FIRMWARE / "game/rules.py").read_bytes()
    assert not [path for path in files if path.endswith((".mpy", "modules.bin"))]


def test_the_same_version_is_not_written_again(pico, make_flash, rotary_folder, capsys):
    pico.fill(program.build(rotary_folder))
    assert make_flash(cut_at=1) == 0
    assert "already has this version" in capsys.readouterr().out


def test_another_programs_files_in_the_way_are_kept(pico, make_flash, rotary_folder):
    pico.fill({"/main.py": b"blink()", "/main.kept1.py": b"older", "/rotary.py": b"theirs"})
    assert make_flash() == 0
    assert pico.files() == program.build(rotary_folder) | {
        "/main.kept1.py": b"older",
        "/main.kept2.py": b"blink()",
        "/rotary.kept1.py": b"theirs",
    }


def test_a_cut_at_any_write_never_starts_a_mixture_and_a_rerun_mends_it(pico):
    scripts = {"/boot.py": b"# boot", "/main.py": b"# main"}
    old = scripts | {"/firmware/a.mpy": b"1" * 900, "/firmware/b.mpy": b"1", "/firmware/c.mpy": b""}
    new = scripts | {"/firmware/a.mpy": b"2" * 900, "/firmware/b.mpy": b"2", "/lib/rotary.mpy": b""}

    def upgrade(cut_at=0):
        with pico.plugged_in(cut_at) as port, remote.connect(port) as board:
            board.scan()
            flash.install(board, new)

    for cut_at in count(1):
        pico.fill(OWNERS | old, kib=128)
        try:
            upgrade(cut_at)
            break
        except InstallError as error:
            assert "run the same command to finish" in str(error)
        left = pico.files()
        ours = {path: data for path, data in left.items() if manifest.is_program(path)}
        ours.pop(manifest.INCOMING, None)
        assert ours in (old, new) or left.get("/main.py") in (None, flash.UNFINISHED)
        upgrade()
        assert pico.files() == OWNERS | new
    assert cut_at > 20
    assert pico.files() == OWNERS | new


@pytest.mark.parametrize(
    ("board", "message"),
    [
        ({"version": [1, 24, 1]}, "has MicroPython 1.24.1, and the game needs 1.25"),
        ({"platform": "esp32"}, "This is not a Pico"),
        ({"name": "circuitpython"}, "runs circuitpython, not MicroPython"),
        ({"_mpy": 11 << 10 | 3 << 8 | 6}, "not the RISC-V one"),
        ({"_mpy": 4 << 10 | 7}, "--editable"),
    ],
)
def test_an_unfit_board_is_told_why_and_left_alone(pico, make_flash, capsys, board, message):
    pico.fill(OWNERS)
    assert make_flash(**board) == 1
    assert message in capsys.readouterr().err
    assert pico.files() == OWNERS


@pytest.mark.parametrize(
    ("files", "message"),
    [({"/video.bin": bytes(1380 * 1024)}, "too full"), ({"/firmware": b"a file"}, "in the way")],
)
def test_what_cannot_be_finished_is_not_begun(pico, make_flash, capsys, files, message):
    pico.fill(files | {"/main.py": b"blink()"})
    assert make_flash() == 1
    assert message in capsys.readouterr().err
    assert pico.files() == files | {"/main.py": b"blink()"}


def test_a_syntax_error_is_named_before_the_board_is_touched(make_flash, rotary_folder, capsys):
    (rotary_folder / "rotary.py").write_text("x = 1\ndef (\n")
    assert make_flash(cut_at=1) == 1
    assert "lib/rotary.py, line 2, does not compile" in capsys.readouterr().err


def test_whatever_hides_a_module_is_set_aside_and_nothing_else(pico, make_flash, rotary_folder):
    hiding = {
        "/neopixel.py": "/neopixel.kept1.py",
        "/select.mpy": "/select.kept1.mpy",
        "/asyncio/core.py": "/asyncio.kept1/core.py",
        "/lib/rotary/__init__.py": "/lib/rotary.kept1/__init__.py",
    }
    harmless = dict.fromkeys(["/lib/neopixel.py", "/lib/os/path.py", "/time.txt", "/gc.py"], b"x")
    pico.fill(harmless | {path: path.encode() for path in hiding})
    assert make_flash() == 0
    kept = {new: old.encode() for old, new in hiding.items()}
    assert pico.files() == program.build(rotary_folder) | harmless | kept


@pytest.mark.parametrize(("chip", "register"), [("RP2040", "0x40058000"), ("RP2350", "0x400d8000")])
def test_another_programs_watchdog_is_stopped(pico, chip, register):
    with pico.plugged_in(_machine=f"A board with {chip}") as port, remote.connect(port):
        pass
    assert pico.watchdog_stopped() == {register}


def test_a_newer_micropython_is_pointed_out(pico, make_flash, rotary_folder, capsys):
    pico.fill(program.build(rotary_folder))
    assert make_flash(version=[1, 28, 0]) == 0
    assert "is newer" not in capsys.readouterr().out
    assert make_flash(version=[1, 29, 0]) == 0
    said = capsys.readouterr().out
    assert "1.29.0 is newer than 1.28.0" in said and "RPI_PICO_W-20260406-v1.28.0.uf2" in said


def test_a_book_waits_for_room_and_no_game_makes_way(pico, capsys):
    book, small = "/firmware/ai/book.bin", "/firmware/ai/small.bin"
    code = {"/boot.py": b"# boot", "/main.py": b"# main", small: bytes(5000)}
    new = code | {book: bytes(100_000)}
    games = {f"/history/{number}": bytes(600) for number in range(20)}

    def install():
        with pico.plugged_in() as port, remote.connect(port) as board:
            board.scan()
            flash.install(board, new)
            assert board.blocks()[1] >= remote.SPARE_BLOCKS
        return "no room for /firmware/ai/book.bin" in capsys.readouterr().out

    pico.fill(games | {book: b"old" * 3000}, kib=240)
    for _ in range(2):
        assert install()
        assert pico.files() == games | code
    packed = {"/saved/history": bytes(9000)}
    pico.fill(packed | code, kib=240)
    assert not install()
    assert pico.files() == packed | new


def test_a_released_main_is_replaced_and_not_kept(pico):
    new = {"/boot.py": b"# boot", "/main.py": b"# main"}
    pico.fill({"/main.py": b"from firmware.app import App\n\napp = App()\napp.run()\n"})
    with pico.plugged_in() as port, remote.connect(port) as board:
        board.scan()
        flash.install(board, new)
    assert pico.files() == new


def test_the_book_may_be_left_out_but_not_the_puzzles():
    assert [path for path in manifest.shipped() if manifest.is_book(path)] == [
        "/firmware/ai/book.bin"
    ]


@pytest.mark.parametrize("name", ["boot.py", "main.py"])
def test_a_later_release_will_know_these_start_scripts_as_its_own(name):
    assert flash.is_ours(remote.Entry.of(paths.start_script(name).read_bytes()), b"a later script")


def test_without_a_compiler_the_source_can_be_installed(pico, make_flash, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "mpy_cross", None)
    monkeypatch.setattr(program, "sources", lambda: SMALL)
    assert make_flash() == 1
    assert re.search("Windows on ARM.*--editable", capsys.readouterr().err)
    assert make_flash("--editable") == 0
    assert SMALL.items() <= pico.files().items()
