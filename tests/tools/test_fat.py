"""A board whose MicroPython shows as a USB drive, and so keeps its files on FAT."""

import contextlib
from pathlib import Path

import pytest

from connect4 import doctor
from connect4.install import archive, backup, flash, ports, program, remote

GAME = {"/boot.py": b"", "/main.py": b"play()", "/firmware/__init__.py": b""}
THEIRS = {"/saved/1": b"a game", "/logs/2024/May.csv": bytes(range(256)) * 20, "/.hidden": b""}
KEPT = THEIRS | {"/main.kept1.py": b"blink()"}


class Desk:
    """The board is plugged in whenever it is looked for, and the owner types `answers`."""

    def __init__(self, pico):
        self.pico, self.plug, self.answers = pico, contextlib.ExitStack(), []
        self.builds = [{"usb_drive": True}]  # at each plugging in

    def find(self):
        self.plug.close()
        return self.plug.enter_context(self.pico.plugged_in(**self.builds.pop(0)))

    def answer(self, question):
        if not self.answers:
            raise EOFError
        if isinstance(answer := self.answers.pop(0), BaseException):
            raise answer
        return answer

    def flash(self, *answers, then=None):
        self.answers, self.builds = list(answers), [{"usb_drive": True}, then or {}]
        with self.plug:
            return flash.main([])


@pytest.fixture
def desk(pico, monkeypatch):
    with pico.plugged_in(usb_drive=True) as port, remote.connect(port) as board:
        board.scan()
        board.make_folders(["/empty"])
        for path, data in (THEIRS | {"/main.py": b"blink()"}).items():
            board.write(path, data)
    desk = Desk(pico)
    monkeypatch.setattr(program, "build", lambda *_: GAME)
    monkeypatch.setattr(ports, "find", desk.find)
    monkeypatch.setattr("builtins.input", desk.answer)
    return desk


def backups():
    return list(Path().glob("*.zip"))


def test_backup_works_and_doctor_names_the_risk(pico, desk, capsys):
    assert pico.run(backup.backup_main, "mine.zip", usb_drive=True) == 0
    assert archive.read(Path("mine.zip")) == KEPT
    assert pico.run(doctor.main, usb_drive=True) == 1
    assert "FAULT room         The board keeps its files on FAT" in capsys.readouterr().out


@pytest.mark.parametrize("answers", [[], [""], ["y"]])
def test_without_a_yes_the_game_goes_onto_fat_with_a_warning(pico, desk, answers, capsys):
    assert desk.flash(*answers) == 0
    assert "can destroy any file" in capsys.readouterr().out and not backups()
    with pico.plugged_in(usb_drive=True) as port, remote.connect(port) as board:
        board.scan()
        assert {path: board.read(path) for path in board.files} == KEPT | GAME


def test_with_a_yes_all_moves_to_littlefs(pico, desk):
    assert desk.flash(" Yes", "") == 0
    assert pico.files() == KEPT | GAME
    assert pico.restarts() == 2  # once by the fixture, and not between the backup and the change
    with pico.plugged_in() as port, remote.connect(port) as board:
        board.scan()
        assert "/empty" in board.folders


@pytest.mark.parametrize("cut_at", [1, 8, 16])
def test_a_move_that_is_cut_short_can_be_finished_as_it_says(pico, desk, cut_at, capsys):
    assert desk.flash("yes", "", then={"cut_at": cut_at}) == 1
    (file,) = backups()
    assert f"`make flash` and `make restore FILE={file}`" in capsys.readouterr().err
    assert pico.run(flash.main) == pico.run(backup.restore_main, file) == 0
    assert pico.files() == KEPT | GAME


@pytest.mark.parametrize(
    ("second_answer", "then", "why"),
    [
        ("", {"usb_drive": True}, "still has FAT"),
        ("", {"usb_drive": True, "id": "another"}, "another board"),
        (KeyboardInterrupt(), None, "Interrupted"),
    ],
)
def test_nothing_is_written_until_that_board_has_littlefs(desk, second_answer, then, why, capsys):
    before = desk.pico.contents()
    assert desk.flash("yes", second_answer, then=then) == 1
    said = capsys.readouterr().err
    assert why in said and "Your files are safe in" in said
    assert desk.pico.contents() == before


def test_a_backup_that_reads_back_wrong_stops_it(desk, monkeypatch, capsys):
    write = archive.write
    monkeypatch.setattr(
        archive, "write", lambda file, files: write(file, files | {"/.hidden": b"?"})
    )
    assert desk.flash("yes", "") == 1
    said = capsys.readouterr()
    assert "does not read back" in said.err and "BOOTSEL" not in said.out


def test_a_name_that_differs_only_in_case_is_not_overwritten(pico, desk, capsys):
    with pico.plugged_in(usb_drive=True) as port, remote.connect(port) as board:
        board.scan()
        board.write("/Boot.py", b"theirs")
    before = pico.contents()
    assert desk.flash("") == 1
    assert "/Boot.py on the board is in the way" in capsys.readouterr().err
    assert pico.contents() == before
