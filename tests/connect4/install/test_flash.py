import re
from itertools import count
from pathlib import Path

import pytest

from connect4.install import archive, program, remote, safe
from connect4.install.boards import MODELS
from connect4.install.errors import InstallError
from connect4.install.image import FLASH_AT
from tests.connect4.install.conftest import BOOK, SOURCES, micropython_for

GAMES = {"/saved/knob-1": b"a game", "/saved/history/0": b"a past game"}
OWNERS = GAMES | {"/settings.json": b"\xef\xbb\xbf{}\r\n", "/notes/it's ü.txt": bytes(range(256))}
EARLIER = {
    "/main.py": b"from firmware.app import App\n\napp = App()\napp.run()\n",
    "/firmware/__init__.mpy": b"M",
    "/firmware/modules.bin": bytes(5000),
    "/firmware/ai/book.bin": b"an older book",
    "/lib/rotary.mpy": b"M",
}
TO_W = ("--board", "pico-w")


def backups():
    return [archive.read(file) for file in Path("home").rglob("*.zip")]


def runs(pico, model):
    identity = pico.identity()
    return "build" in identity and identity["_machine"].startswith(MODELS[model].banner + " with")


def leave_remains(pico, model, totals=b"long ago"):
    """Only the first two blocks, so a long file cannot be read."""
    at = MODELS[model].files_at - FLASH_AT
    remains = micropython_for(MODELS[model]).with_files({"/totals.0": totals}).flash
    assert set(pico.contents()[at : at + 8192]) == {0xFF}
    pico.put(at, remains[at : at + 8192])


@pytest.mark.parametrize("typed", ["pico-w", " Raspberry Pi Pico WH "])
def test_a_blank_board_is_asked_about_and_ends_in_the_menu(pico, monkeypatch, capsys, typed):
    pico.erase()
    monkeypatch.setattr("builtins.input", lambda _: typed)
    assert pico.run("flash") == 0
    assert runs(pico, "pico-w") and pico.files() == BOOK
    assert capsys.readouterr().out.endswith("The board shows the menu.\n")


def test_a_used_board_in_bootsel_keeps_its_files(pico):
    pico.fill(OWNERS | EARLIER)
    assert pico.run("flash", "--board", "pico", bootsel=True) == 0
    assert pico.files() == OWNERS | BOOK


@pytest.mark.parametrize(
    ("model", "identity"),
    [
        ("pico", {"version": [1, 15, 0], "_machine": "", "uname": "Raspberry Pi Pico with RP2040"}),
        ("pico-w", {}),
        ("pico2", {"_machine": "Raspberry Pi Pico2 with RP2350-RISCV"}),
        ("pico2-w", {}),
    ],
)
def test_an_upgrade_clears_the_earlier_program_and_nothing_else(pico, capsys, model, identity):
    pico.fill(OWNERS | EARLIER, model, **identity)
    assert pico.run("flash") == 0
    assert runs(pico, model) and pico.files() == OWNERS | BOOK
    assert backups() == [OWNERS] and "edits" not in capsys.readouterr().out


def test_the_same_version_is_not_written_again(pico):
    pico.fill(OWNERS | BOOK, has_game=True)
    before = pico.contents()
    assert pico.run("flash") == 0
    assert pico.copies == 0 and pico.contents() == before


@pytest.mark.parametrize(("old", "new"), [("pico", "pico-w"), ("pico2-w", "pico2")])
def test_files_follow_a_filesystem_that_moves_and_no_remains_join_them(pico, old, new):
    pico.fill(OWNERS | {"/main.py": b"blink()"}, old)
    leave_remains(pico, new)
    assert pico.run("flash", "--board", new) == 0
    assert runs(pico, new) and pico.files() == OWNERS | BOOK | {"/main.kept1.py": b"blink()"}


def test_files_on_fat_move_to_littlefs_with_their_empty_folders(pico):
    pico.fill({}, usb_drive=True)
    with pico.plugged_in() as port, remote.connect(port) as board:
        board.scan()
        board.make_folders(["/empty"])
        for path, data in GAMES.items():
            board.write(path, data)
    assert pico.run("flash") == 0
    assert pico.files() == GAMES | BOOK
    with pico.plugged_in() as port, remote.connect(port) as board:
        board.scan()
        assert board.folders == {"/empty", "/firmware", "/firmware/ai", "/saved", "/saved/history"}


@pytest.mark.parametrize("share", [0, 0.5, 0.9999, 1])
def test_a_cut_in_the_copy_is_mended_by_a_second_run(pico, share):
    pico.fill(OWNERS | EARLIER)
    leave_remains(pico, "pico-w")
    assert pico.run("flash", *TO_W, cut_in_copy=share) == 130
    assert pico.run("flash", *(() if share else TO_W)) == 0
    assert runs(pico, "pico-w") and pico.files() == OWNERS | BOOK
    assert not safe.unfinished(pico.id.lower())


@pytest.mark.parametrize("model", ["pico", "pico-w"])
def test_a_cut_at_any_write_leaves_all_games_or_none_and_a_second_run_mends_it(pico, model):
    for cut_at in count(1):
        pico.fill(GAMES | EARLIER, model)
        if pico.run("flash", "--board", "pico", cut_at=cut_at) == 0:
            break
        with pico.plugged_in() as port, remote.connect(port) as board:
            board.scan()
            assert len(GAMES.keys() & board.files) in (0, len(GAMES))
        assert pico.run("flash") == 0
        assert pico.files() == GAMES | BOOK
    assert cut_at > 10


def test_games_played_since_a_cut_are_not_replaced(pico, capsys):
    pico.fill(OWNERS, "pico-w")
    assert pico.run("flash", "--board", "pico", cut_in_copy=1) == 130
    with pico.plugged_in() as port, remote.connect(port) as board:
        board.scan()
        board.write("/saved/knob-7", b"newer")
    assert pico.run("flash") == 0
    others = {path: OWNERS[path] for path in OWNERS.keys() - GAMES}
    assert pico.files() == others | BOOK | {"/saved/knob-7": b"newer"}
    named = re.search('newer games.*FILE="(.*)"', capsys.readouterr().out)
    assert archive.read(Path(named[1])) == OWNERS


def test_games_played_before_the_image_came_are_the_ones_that_move(pico):
    pico.fill(OWNERS)
    assert pico.run("flash", *TO_W, cut_in_copy=0) == 130
    pico.save({"/saved/knob-1": b"played on"})
    assert pico.run("flash", *TO_W) == 0
    assert pico.files() == OWNERS | BOOK | {"/saved/knob-1": b"played on"}


def test_a_game_played_on_remains_is_backed_up_and_named(pico, capsys):
    pico.fill(OWNERS)
    leave_remains(pico, "pico-w")
    assert pico.run("flash", *TO_W, cut_in_copy=1) == 130
    pico.save({"/saved/knob-7": b"newer"})
    assert pico.run("flash") == 0
    assert pico.files() == OWNERS | BOOK and "remains-" in capsys.readouterr().out
    assert {"/totals.0": b"long ago", "/saved/knob-7": b"newer"} in backups()


@pytest.mark.parametrize("is_cut", [False, True])
def test_remains_that_cannot_be_read_stop_no_install(pico, is_cut):
    pico.fill(OWNERS)
    leave_remains(pico, "pico-w", bytes(20_000))
    if is_cut:
        assert pico.run("flash", *TO_W, cut_in_copy=1) == 130
    assert pico.run("flash", *TO_W) == 0
    assert pico.files() == OWNERS | BOOK and all(files == OWNERS for files in backups())


def test_a_card_that_another_project_mounts_is_left_alone(pico):
    pico.fill(OWNERS, card="/sd")
    assert pico.run("flash", *TO_W) == 0
    assert pico.files() == OWNERS | BOOK and backups() == [OWNERS]


def test_a_backup_waits_for_its_own_board(pico):
    pico.fill(OWNERS)
    assert pico.run("flash", *TO_W, cut_in_copy=0.5) == 130
    first, pico.id = (pico.id, pico.contents()), "0123"
    pico.fill({"/mine": b"of the second board"}, "pico-w")
    assert pico.run("flash", *TO_W, bootsel=True) == 0
    assert pico.files() == BOOK | {"/mine": b"of the second board"}
    pico.id = first[0]
    pico.put(0, first[1])
    assert pico.run("flash") == 0
    assert pico.files() == OWNERS | BOOK


def test_another_board_that_comes_back_gets_no_files(pico, monkeypatch, capsys):
    pico.fill(OWNERS)
    enter = remote.Remote.enter_boot_rom
    monkeypatch.setattr(
        remote.Remote, "enter_boot_rom", lambda board: (enter(board), setattr(pico, "id", "0123"))
    )
    assert pico.run("flash", *TO_W) == 1
    assert "another board" in capsys.readouterr().err and pico.files() == {}


def test_a_backup_that_has_gone_is_missed(pico, capsys):
    pico.fill(OWNERS)
    assert pico.run("flash", *TO_W, cut_in_copy=1) == 130
    next(Path("home").rglob("*.zip")).unlink()
    assert pico.run("flash") == 1
    assert "Put it back, or delete" in capsys.readouterr().err


def test_a_backup_that_reads_back_wrong_stops_it(pico, monkeypatch, capsys):
    pico.fill(OWNERS)
    before = pico.contents()
    monkeypatch.setattr(archive, "read", lambda _: OWNERS | {"/saved/knob-1": b"?"})
    assert pico.run("flash") == 1
    assert "does not read back" in capsys.readouterr().err and pico.contents() == before


def test_editable_adds_the_source_and_a_later_install_keeps_a_copy_of_each_edit(pico, capsys):
    assert pico.run("flash", "--editable") == 0
    assert pico.files() == BOOK | program.editable_files() and SOURCES.keys() < pico.files().keys()
    edits = {"/firmware/app.py": b"x = 2", "/firmware/mine.py": b"", "/lib/rotary.py": b"tuned"}
    for options, files in ((["--editable"], program.editable_files()), (TO_W, {})):
        pico.save(edits)
        assert pico.run("flash", *options) == 0
        folder = Path(re.search(r"\(3\) are copied to (.*)", capsys.readouterr().out)[1])
        assert {path: (folder / path[1:]).read_bytes() for path in edits} == edits
        assert pico.files() == BOOK | files


def test_another_projects_files_stay(pico):
    theirs = {"/main.kept1.py": b"older", "/neopixel.py": b"theirs"}
    pico.fill(theirs | {"/main.py": b"blink()"})
    assert pico.run("flash") == 0
    assert pico.files() == BOOK | theirs | {"/main.kept2.py": b"blink()"}


@pytest.mark.parametrize(
    ("board", "options", "message"),
    [
        ({"platform": "esp32"}, [], "This is not a Pico"),
        ({"name": "circuitpython"}, [], "runs circuitpython, not MicroPython"),
        ({"_machine": "Acme Tiny with RP2040"}, [], "for the Acme Tiny .* --image FILE"),
        ({}, ["--board", "pico2"], "has an RP2040, and the image for the pico2 needs an RP2350"),
        ({}, ["--image", "no.uf2"], "Cannot read no.uf2"),
        ({"files": {"/video": bytes(900 << 10)}}, TO_W, "too full"),
        ({"files": {"/video": bytes(1380 << 10)}}, ["--editable"], "too full"),
        ({"files": {"/firmware": b"a file"}}, [], "/firmware on the board is in the way"),
    ],
)
def test_a_refusal_comes_before_any_change(pico, capsys, board, options, message):
    pico.fill(**{"files": OWNERS} | board)
    before = pico.contents()
    assert pico.run("flash", *options) == 1
    assert re.search(message, capsys.readouterr().err)
    assert pico.contents() == before and "bootloader" not in pico.events()


def test_what_the_linker_refuses_leaves_the_game_running(pico, monkeypatch, capsys):
    def refuse(*_):
        raise InstallError("It would reach the filesystem.")

    monkeypatch.setattr(program, "linked", refuse)
    assert pico.run("flash") == 1
    assert "would reach" in capsys.readouterr().err and pico.events()[-1] == "reset"


@pytest.mark.parametrize(
    ("options", "message"), [([], "Say pico or pico-w"), (["--board", "pico2"], "has an RP2040")]
)
def test_a_drive_gets_no_image_on_a_guess(pico, capsys, options, message):
    assert pico.run("flash", *options, bootsel=True) == 1
    assert message in capsys.readouterr().err and pico.copies == 0


@pytest.mark.parametrize(("spoils", "name"), [("upload", "book.bin"), ("image", "The image")])
def test_what_is_damaged_on_its_way_is_caught(pico, capsys, spoils, name):
    pico.spoils = spoils
    assert pico.run("flash") == 1
    assert f"{name} was damaged on its way to the board" in capsys.readouterr().err
    assert not BOOK.keys() & pico.files()
    pico.spoils = None
    assert pico.run("flash") == 0 and pico.files() == BOOK


def test_a_file_that_is_damaged_on_its_way_to_the_backup_stops_it(pico, capsys):
    pico.fill(OWNERS)
    pico.spoils = "download"
    assert pico.run("flash", *TO_W) == 1
    assert "damaged on its way from the board" in capsys.readouterr().err and pico.copies == 0


def test_a_board_that_shows_no_menu_is_no_success(pico, capsys):
    pico.says = "The button was held at power-up\r\n>>> "
    assert pico.run("flash") == 1
    assert "The board said:\nThe button was held" in capsys.readouterr().err


def test_the_book_waits_for_room_and_no_game_makes_way(pico, monkeypatch, capsys):
    monkeypatch.setitem(MODELS, "pico", MODELS["pico"]._replace(files_kib=112))
    games = {"/saved/history/0": b"g" * (60 << 10)}
    pico.fill(games)
    assert pico.run("flash") == 0
    assert "no room for the opening book" in capsys.readouterr().out
    assert pico.files() == games
