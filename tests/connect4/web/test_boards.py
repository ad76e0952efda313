"""A board whose flash fails, and one with another release's firmware."""

import logging
import shutil

import pytest
from playwright.sync_api import expect

from connect4.web.simulated import SimulatedWire
from firmware import VERSION
from tests.connect4.web.hands import address_of
from tests.connect4.web.rig import Client, ScriptedWire, eventually
from tools.serving import serving


def test_a_failing_flash_is_told_to_all_and_tried_again(tab, tmp_path, caplog):
    caplog.set_level(logging.INFO, "connect4")
    flash = tmp_path / "flash"
    flash.mkdir()
    with serving(SimulatedWire(flash)) as address, Client(address) as api:
        game = api.start()
        page = tab(address_of(api, game))
        shutil.move(flash, tmp_path / "away")
        flash.touch()
        cause = api.patch(game, json={"column": 3}).json()["unsaved"]
        assert cause and cause == api.read("/status")["unsaved"] and cause in caplog.text
        expect(page.locator("#away")).to_have_text(f"Not saved: {cause}")
        flash.unlink()
        shutil.move(tmp_path / "away", flash)
        expect(page.locator("#away")).to_be_empty()
    with serving(SimulatedWire(flash)) as address, Client(address) as api:
        assert api.read(game)["moves"] == [3]


def test_a_new_game_is_one_call_and_a_rename_leaves_the_other_name(pico, cabled):
    game = cabled.start()
    cabled.patch(game, json={"column": 0, "playerNames": {"2": "Bo"}})
    assert pico.methods() == ["start_game", "rename_and_drop"]
    assert b'[null,"Bo"]' in pico.heard


def test_the_computer_replies_at_the_knob_after_a_restart(pico, cabled):
    def cut_on_its_turn(board):
        board.press()
        board.wait(500)
        board.press(ms=50)
        board.wait_until(lambda: b"move 1, " in pico.said)
        assert b"move 2, " not in pico.said
        board.cut()

    pico.do(cut_on_its_turn)
    eventually(lambda: len(cabled.get("/game/knob").json().get("moves", [])) == 2)


@pytest.mark.parametrize(
    "version, results",
    [("1.0.0", {}), ("1.2.0", {"get_status": {"version": "1.2.0", "unsaved": None}})],
)
def test_older_firmware_is_refused_until_it_is_replaced(tab, caplog, version, results):
    caplog.set_level(logging.INFO, "connect4")
    wire = ScriptedWire(get_totals=[], **results)
    cure = f"firmware is {version}, not {VERSION}: stop the server and run `make flash`"
    with serving(wire, wait=False) as address, Client(address) as api:
        page = tab(address + "/play/knob")
        expect(page.locator("#away")).to_contain_text(cure)
        refused = api.post("/game")
        assert refused.status_code == 503 and cure in refused.json()["detail"]
        assert wire.asked == {"get_status"}
        wire.results["get_status"] = {"version": VERSION, "unsaved": None}
        expect(page.locator("#away")).to_be_empty()
        assert api.read("/totals") == []
    assert caplog.text.count(cure) == 1
