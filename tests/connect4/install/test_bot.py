import pytest

from connect4 import cli

SOURCE = "# café\ndef play(position):\n    return 3\n"


def test_a_bot_goes_on_as_plain_text_and_comes_off_again(pico, tmp_path):
    (tmp_path / "mine.py").write_bytes(SOURCE.replace("\n", "\r\n").encode("utf-8-sig"))
    pico.fill({"/bot.py": b"older", "/settings.json": b"{}"})
    assert pico.run("bot", "mine.py") == 0
    assert pico.files() == {"/bot.py": SOURCE.encode(), "/settings.json": b"{}"}
    assert pico.run("bot", "--remove") == 0
    assert pico.files() == {"/settings.json": b"{}"}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "Cannot read mine.py"),
        (b"x = 1\ndef play(position)\n", '"mine.py", line 2'),
        (b"def agent(obs, config): pass\n", "no function play"),
        (SOURCE.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_file_that_cannot_play_is_refused_before_the_port_is_opened(
    computer, tmp_path, capsys, data, cause
):
    if data:
        (tmp_path / "mine.py").write_bytes(data)
    assert cli.main(["bot", "mine.py", "--port", str(tmp_path / "no_port")]) == 1
    assert cause in capsys.readouterr().err
