"""A match on the simulator's panel, in a terminal without a screen."""

from functools import partialmethod

import pytest

from connect4 import cli
from connect4.arena import command
from connect4.stage.panel import PanelStage
from connect4.terminal.app import Terminal


def test_a_person_plays_by_keys_and_quitting_ends_the_game_on_the_board(board, monkeypatch):
    async def person(pilot):
        async def until(count):
            while ((board.screen() or {})["game"] or {}).get("move_count") != count:
                assert board.now_ms < 30_000
                await pilot.pause(0.02)

        await until(0)
        await pilot.press("space")
        await until(2)
        await pilot.press("q")

    unseen = partialmethod(Terminal.run_async, headless=True, auto_pilot=person)
    monkeypatch.setattr(Terminal, "run_async", unseen)
    with pytest.raises(KeyboardInterrupt):
        command.match(cli.parse(["match", "knob", "easy"]), PanelStage(board, False))
    board.wait(200)  # for any answer that was still on its way to the match
    board.on_serial = board.serial.extend
    game = board.call("get_state", "knob")
    assert (game["status"], game["level"], game["move_count"]) == ("stopped", "host", 2)
