import zipfile

import pytest

from connect4 import cli
from connect4.install import archive as zips

PROGRAM = {"/firmware/app.mpy": b"M"}
SAVED = {
    "/settings.json": '{"level": "hard"}'.encode("utf-16"),
    "/games/1": b"a game",
    "/history/00000001-abcd": b"a past game",
    "/totals.1": b"",
    "/it's \\ \"mine\"/it's.py": b"x = 1",
    "/notes/ü.bin": bytes(range(256)) * 20,
}


@pytest.fixture
def archive(pico, tmp_path):
    pico.fill(PROGRAM | SAVED)
    assert pico.run("backup", tmp_path / "mine.zip") == 0
    return tmp_path / "mine.zip"


def test_a_backup_brings_the_saved_data_onto_a_fresh_image(pico, archive):
    pico.fill(PROGRAM | {"/firmware/app.mpy": b"newer"})
    assert pico.run("restore", archive) == 0
    assert pico.files() == PROGRAM | SAVED | {"/firmware/app.mpy": b"newer"}


def test_a_restore_first_backs_up_what_it_replaces(pico, archive, tmp_path):
    since = {"/games/1": b"played on", "/saved/2": b"another", "/todo.txt": b"stays"}
    pico.fill(PROGRAM | since)
    assert pico.run("restore", archive) == 0
    assert pico.files() == PROGRAM | SAVED | {"/todo.txt": b"stays"}
    (before,) = tmp_path.glob("connect4-before-restore-*.zip")
    assert zips.read(before) == since


def test_a_restore_that_was_cut_short_can_be_run_again(pico, archive):
    pico.fill(PROGRAM, has_game=True)
    assert pico.run("restore", archive, cut_at=12) == 1
    assert pico.run("restore", archive) == 0
    assert pico.files() == PROGRAM | SAVED


def test_another_programs_main_is_in_the_backup(pico, tmp_path):
    pico.fill({"/main.py": b"blink()"})
    assert pico.run("backup") == 0
    (made,) = tmp_path.glob("connect4-backup-*.zip")
    assert zips.read(made) == {"/main.kept1.py": b"blink()"}


def test_a_backup_never_overwrites_a_file(pico, archive, capsys):
    pico.fill(PROGRAM)
    assert pico.run("backup", archive) == 1
    assert "Name another file" in capsys.readouterr().err
    assert zips.read(archive) == SAVED


def _labelled(file, files):
    with zipfile.ZipFile(_zip(file, [(path[1:], files[path]) for path in files]), "a") as made:
        made.comment = b"connect4 backup 1"


def _another_zip(file):
    zipfile.ZipFile(file, "w").close()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: file.unlink(), "Cannot read"),
        (lambda file: file.write_bytes(file.read_bytes()[:200]), "damaged or is not a backup"),
        (_another_zip, "was not made by"),
    ],
)
def test_a_bad_backup_is_refused_and_changes_nothing(pico, archive, capsys, spoil, message):
    spoil(archive)
    assert pico.run("restore", archive) == 1
    assert message in capsys.readouterr().err
    assert pico.files() == PROGRAM | SAVED


@pytest.mark.parametrize("path", ["/firmware/app.mpy", "/games/../main.py"])
def test_a_backup_cannot_replace_the_program(pico, tmp_path, capsys, path):
    _labelled(tmp_path / "odd.zip", {path: b"x"})
    assert pico.run("restore", tmp_path / "odd.zip") == 1
    assert "does not belong in a backup" in capsys.readouterr().err


def _zip(file, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file, "w", method) as made:
        for name, data in files:
            made.writestr(name, data)
    return file


@pytest.mark.parametrize("folder", ["", "./", "mine/", "Downloads/mine/", "mine\\"])
def test_a_backup_that_was_unpacked_and_zipped_again_is_read(tmp_path, folder):
    saved = {"/games/1": b"a game", "/notes/ü.txt": b"x"}
    litter = ["__MACOSX/mine/._games", folder + ".DS_Store", folder + "games/"]
    names = [(folder + "games/1", b"a game"), (folder + "notes/u\u0308.txt", b"x")]
    assert zips.read(_zip(tmp_path / "a.zip", names + [(n, b"") for n in litter])) == saved


def _encrypted(file):
    data = bytearray(_zip(file, [("games/1", b"x")]).read_bytes())
    data[data.index(b"PK\1\2") + 8] |= 1
    file.write_bytes(data)


def _lying(file):
    data = bytearray(_zip(file, [("games/1", bytes(4 << 20))]).read_bytes())
    data[data.index(b"PK\1\2") + 24 : data.index(b"PK\1\2") + 28] = (9).to_bytes(4, "little")
    file.write_bytes(data)


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda f: _labelled(f, {"/a": b"", "/a/b/c": b""}), "'a' both as a file and as a folder"),
        (lambda f: _labelled(f, {"/main.py/b": b""}), "both as a file and as a folder"),
        (lambda f: _labelled(f, {"/games/" + "n" * 300: b""}), "too long for a Pico"),
        (lambda f: _labelled(f, {"/" + "ü" * 128: b""}), "too long for a Pico"),
        (lambda f: _labelled(f, {"/games/1": bytes(17 << 20)}), "more than any Pico holds"),
        (lambda f: _zip(f, [("games/1", b"a"), ("games/1", b"b")]), "twice"),
        (lambda f: _zip(f, [("games/1", b"a")], zipfile.ZIP_BZIP2), "zip it with Deflate"),
        (lambda f: _zip(f, [("photos/cat.jpg", b"")]), "has no games or settings"),
        (lambda f: _zip(f, [("a/games/1", b""), ("b/games/2", b"")]), "has no games or settings"),
        (_encrypted, "is encrypted"),
        (_lying, "damaged"),
    ],
)
def test_what_no_board_can_take_is_refused_before_one_is_opened(
    computer, tmp_path, capsys, make, message
):
    make(tmp_path / "odd.zip")
    assert cli.main(["restore", "odd.zip", "--port", str(tmp_path / "no-port")]) == 1
    assert message in capsys.readouterr().err


def test_the_book_makes_way_for_restored_games(pico, tmp_path, capsys):
    games = {f"/games/{number}": bytes(600) for number in range(20)}
    zips.write(tmp_path / "full.zip", games)
    pico.fill(PROGRAM | {"/firmware/ai/book.bin": bytes(100_000)}, kib=200)
    assert pico.run("restore", "full.zip") == 0
    assert pico.files() == PROGRAM | games
    assert "again to add the book" in capsys.readouterr().out
