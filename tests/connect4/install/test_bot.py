import pytest

from connect4 import cli
from connect4.install import program, remote
from connect4.install.manifest import TRIAL

SOURCE = "# café\ndef play(position):\n    return position.playable[-1]\n"
BEFORE = {"/bot.py": b"older", "/bot_files/old.mpy": b"M", "/settings.json": b"{}"}


@pytest.fixture
def tried(boards, monkeypatch, tmp_path):
    """The trial runs in the simulator, on the sources of what has reached the board."""

    def run_long(stopped, code, _):
        board = boards(settings={})
        for path in [path for path in stopped.files if path.startswith(TRIAL)]:
            copy = board.path(path[1:]).with_suffix(".py")
            copy.parent.mkdir(exist_ok=True)
            beside = (tmp_path / path.removeprefix(TRIAL + "/")).with_suffix(".py")
            copy.write_bytes(stopped.read(path) if path.endswith(".py") else beside.read_bytes())
        board.type(b"\x03")
        board.wait(100)
        before = board.files()
        board.serial.clear()
        board.type(("import sys" + code.replace("\n", ";") + "\r").encode())
        board.wait_until(lambda: b"Stopped by" in board.serial)
        assert board.files() == before
        return board.serial.decode(), ""

    monkeypatch.setattr(remote.Remote, "run_long", run_long)


def test_a_bot_is_tried_goes_on_as_plain_text_and_comes_off_again(pico, tried, tmp_path, capsys):
    (tmp_path / "mine.py").write_bytes(SOURCE.replace("\n", "\r\n").encode("utf-8-sig"))
    pico.fill(BEFORE | {TRIAL + "/left.mpy": b""})
    assert pico.run("bot", "mine.py") == 0
    assert "first move: column 7 in 0.0 s, with at least" in capsys.readouterr().out
    assert pico.files() == {"/bot.py": SOURCE.encode(), "/settings.json": b"{}"}
    assert pico.run("bot", "--remove") == 0
    assert pico.files() == {"/settings.json": b"{}"}


def test_the_files_that_it_imports_go_with_it(pico, tried, tmp_path):
    files = {
        "mine.py": "import random\nfrom engine.think import play\n",
        "engine/think.py": "from .moves import play\n",
        "engine/moves.py": SOURCE,
        "unused.py": "",
    }
    (tmp_path / "engine").mkdir()
    for name, source in files.items():
        (tmp_path / name).write_bytes(source.encode())
    assert pico.run("bot", "mine.py") == 0
    found = pico.files()
    assert {*found} == {"/bot.py", "/bot_files/engine/think.mpy", "/bot_files/engine/moves.mpy"}
    compiled = program.compile_module("engine/moves.py", SOURCE.encode())
    assert found["/bot_files/engine/moves.mpy"] == compiled
    assert pico.run("bot", "--remove") == 0 and pico.files() == {}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1\nimport numpy\n", '"my bot.py", line 2'),
        ("def play(position):\n    return 1 // (4 - len(position.moves))\n", "ZeroDivisionError"),
        ("x = 1\n", "my bot.py has no function play"),
    ],
)
def test_one_that_fails_there_leaves_the_bot_before_it(
    pico, tried, tmp_path, capsys, source, cause
):
    (tmp_path / "my bot.py").write_text(source)
    pico.fill(BEFORE)
    assert pico.run("bot", "my bot.py") == 1
    error = capsys.readouterr().err
    assert cause in error and "connect4 match 'my bot.py' knob" in error
    assert pico.files() == BEFORE


def test_a_board_without_the_game_is_told_to_install_it(pico, tmp_path, capsys):
    (tmp_path / "mine.py").write_bytes(SOURCE.encode())
    assert pico.run("bot", "mine.py") == 1
    assert "make flash" in capsys.readouterr().err and pico.files() == {}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "Cannot read mine.py"),
        (b"x = 1\ndef play(position)\n", '"mine.py", line 2'),
        (b"import broken\n", '"broken.py", line 1'),
        (b"import bot\n", "whose name it needs"),
        (SOURCE.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_file_that_cannot_play_is_refused_before_the_port_is_opened(
    computer, tmp_path, capsys, data, cause
):
    (tmp_path / "broken.py").write_text("def\n")
    (tmp_path / "bot.py").write_text("")
    if data:
        (tmp_path / "mine.py").write_bytes(data)
    assert cli.main(["bot", "mine.py", "--port", str(tmp_path / "no_port")]) == 1
    assert cause in capsys.readouterr().err
