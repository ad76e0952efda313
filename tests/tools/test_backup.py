import zipfile

import pytest

from connect4.install import backup, manifest

PROGRAM = {"/firmware/app.mpy": b"M", "/main.py": manifest.shipped()["/main.py"].read_bytes()}
SAVED = {
    "/settings.json": '{"level": "hard"}'.encode("utf-16"),
    "/games/1": b"a game",
    "/history/00000001-abcd": b"a past game",
    "/totals.1": b"",
    "/notes/ü.bin": bytes(range(256)) * 20,
}


@pytest.fixture
def archive(pico, tmp_path):
    pico.fill(PROGRAM | SAVED)
    assert pico.run(backup.main, "save", tmp_path / "mine.zip") == 0
    return tmp_path / "mine.zip"


def test_a_backup_brings_the_saved_data_onto_a_fresh_image(pico, archive):
    pico.fill(PROGRAM | {"/firmware/app.mpy": b"newer"})
    assert pico.run(backup.main, "restore", archive) == 0
    assert pico.files() == PROGRAM | SAVED | {"/firmware/app.mpy": b"newer"}


def test_a_restore_first_backs_up_what_it_replaces(pico, archive, tmp_path):
    since = {"/games/1": b"played on", "/saved/2": b"another", "/todo.txt": b"stays"}
    pico.fill(PROGRAM | since)
    assert pico.run(backup.main, "restore", archive) == 0
    assert pico.files() == PROGRAM | SAVED | {"/todo.txt": b"stays"}
    (before,) = tmp_path.glob("connect4-before-restore-*.zip")
    assert backup.read_archive(before) == since


def test_a_restore_that_was_cut_short_can_be_run_again(pico, archive):
    pico.fill(PROGRAM)
    assert pico.run(backup.main, "restore", archive, cut_at=12) == 1
    assert pico.run(backup.main, "restore", archive) == 0
    assert pico.files() == PROGRAM | SAVED


def test_another_programs_main_is_in_the_backup(pico, tmp_path):
    pico.fill({"/main.py": b"blink()"})
    assert pico.run(backup.main, "save") == 0
    (made,) = tmp_path.glob("connect4-backup-*.zip")
    assert backup.read_archive(made) == {"/main.kept1.py": b"blink()"}


def test_a_backup_never_overwrites_a_file(pico, archive, capsys):
    pico.fill(PROGRAM)
    assert pico.run(backup.main, "save", archive) == 1
    assert "Name another file" in capsys.readouterr().err
    assert backup.read_archive(archive) == SAVED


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
    assert pico.run(backup.main, "restore", archive) == 1
    assert message in capsys.readouterr().err
    assert pico.files() == PROGRAM | SAVED


@pytest.mark.parametrize("path", ["/firmware/app.mpy", "/games/../main.py"])
def test_a_backup_cannot_replace_the_program(pico, tmp_path, capsys, path):
    backup.write_archive(tmp_path / "odd.zip", {path: b"x"})
    assert pico.run(backup.main, "restore", tmp_path / "odd.zip") == 1
    assert "does not belong in a backup" in capsys.readouterr().err
