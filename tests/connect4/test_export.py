import io

import pytest

from connect4.cli import main
from connect4.notation.files import read_games
from tests.connect4.web.rig import Pico


def fill(board, count):
    for number in range(count):
        board.call("start_game", str(number), ["=1+1", "Bo"], 6, 7, None, 2, [0, 1] * 3)
        board.call("drop_token", str(number), 1, 0)


def exported(capfdbinary, *options):
    assert main(["export", *map(str, options)]) == 0
    return list(read_games(io.BytesIO(capfdbinary.readouterr().out)))


def test_a_flash_gives_its_whole_history_and_is_left_as_it_was(boards, tmp_path, capfdbinary):
    board = boards(flash=tmp_path)
    fill(board, 11)
    assert main(["export", "--flash", str(tmp_path)]) == 2
    assert b"another game is using" in capfdbinary.readouterr().err
    board.close()
    before = board.files()
    games = exported(capfdbinary, "--flash", tmp_path, "--csv")
    found = [(game.move_string, game.names, game.winner, game.given) for game in games]
    assert found == [("1212121", ("=1+1", "Bo"), 1, 6)] * 11 and board.files() == before


def test_a_board_gives_its_history_over_the_cable(tmp_path, capfdbinary):
    pico = Pico(tmp_path)
    pico.plug_in()
    try:
        pico.do(lambda board: (board.turn(1), board.press(), board.play("1212121")))
        (game,) = exported(capfdbinary, "--port", pico.port)
    finally:
        pico.unplug()
    assert (game.move_string, game.winner) == ("1212121", 1)


@pytest.mark.parametrize(("option", "cause"), [("--flash", "no folder"), ("--port", "no port")])
def test_what_is_not_there_is_named(run, tmp_path, option, cause):
    code, lines, error = run("export", option, tmp_path / "none")
    assert code and not lines and cause in error and not (tmp_path / "none").exists()
