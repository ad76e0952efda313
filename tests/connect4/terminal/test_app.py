import asyncio
import sys

import pytest
from textual.widgets import RichLog, Static

from connect4 import cli, home
from connect4.terminal.app import Terminal, draw
from host_sim.shim.flash import Flash


def test_keys_play_and_the_panel_and_log_follow(board):
    async def session():
        terminal = Terminal(board)
        async with terminal.run_test(size=(100, 24)) as pilot:

            async def until(condition):
                end_ms = board.now_ms + 5000
                while not condition():
                    assert board.now_ms < end_ms
                    await pilot.pause(0.02)

            def log():
                return "\n".join(line.text for line in terminal.query_one(RichLog).lines)

            await pilot.press("right", "space", "left", "left", "space")
            await until(lambda: board.picture().split()[::7] == ["...R....", ".Y.....B"])
            assert terminal.query_one("#panel", Static).content == draw(board.frame)
            await until(lambda: terminal.query_one("#caption", Static).content == "Red to move.")
            await pilot.press("c", *"stats", "enter")
            await until(lambda: "0 games in all" in log())
            assert "yellow drops in column 2" in log()

    asyncio.run(session())


def in_a_terminal(board, act, size=(100, 24)):
    async def session():
        terminal = Terminal(board)
        async with terminal.run_test(size=size) as pilot:
            await pilot.pause(0.1)
            await act(terminal, pilot)

    asyncio.run(session())


def test_letters_work_under_caps_lock(board):
    async def act(terminal, pilot):
        chip = board.chip
        await pilot.press("P", "C")
        assert terminal.focused and board.chip is not chip
        await pilot.press("escape", "Q")
        assert terminal.return_code == 0

    in_a_terminal(board, act)


@pytest.mark.parametrize(("action", "most"), [("action_hold", 1), ("action_press", 3)])
def test_a_key_that_is_held_down_piles_nothing_up(board, action, most):
    terminal = Terminal(board)
    for _ in range(60):
        getattr(terminal, action)()
    assert len(terminal._gestures) == most


@pytest.mark.parametrize(("size", "fits"), [((80, 14), True), ((80, 9), False), ((30, 24), False)])
def test_a_small_window_shows_whose_turn_it_is(board, size, fits):
    async def act(terminal, pilot):
        said = terminal.query_one("#caption", Static)
        assert "Yellow to move" in said.content and said.region.bottom < size[1]
        assert terminal.query_one("#panel").display == fits == ("too small" not in said.content)

    board.start_two_player_game()
    in_a_terminal(board, act, size)


def test_without_colour_each_kind_of_light_has_its_own_shape(board):
    board.start_two_player_game()
    board.play("12")
    lines = draw(board.frame, in_colour=False).plain.splitlines()
    assert len({lines[-1][at : at + 4] for at in (0, 4, 8, 28)}) == 4


def test_a_large_panel_is_drawn_in_its_own_shape():
    lines = draw(((0, 0, 0),) * 256, 32).plain.splitlines()
    assert [len(line) for line in lines] == [64] * 8


@pytest.fixture
def visit(monkeypatch, tmp_path):
    """Runs the command, with a line at the console in place of the terminal."""

    def visit(line, *arguments):
        said = bytearray()

        def run(terminal):
            terminal._board.on_serial = said.extend
            terminal._board.send(line)

        monkeypatch.setattr(home, "data_folder", lambda: tmp_path)
        monkeypatch.setattr(Terminal, "run", run)
        for stream in (sys.stdin, sys.stdout):
            monkeypatch.setattr(stream, "isatty", lambda: True)
        return cli.main(list(arguments)), said.decode()

    return visit


def test_settings_last_from_run_to_run_and_a_clean_run_leaves_them_alone(visit):
    visit("set level hard")
    assert "level is auto" in visit("get level", "--clean")[1]
    visit("set level easy", "--clean")
    assert "level is hard" in visit("get level")[1]


def test_two_runs_do_not_share_a_flash(visit, tmp_path, capsys):
    flash = Flash(tmp_path / "flash")
    assert visit("set level hard") == (2, "")
    assert "another game is using" in capsys.readouterr().err
    flash.close()
