"""A board whose flash fails, and one with the first release's calls."""

import logging
import re
import shutil

from playwright.sync_api import expect

from connect4.web.background import serving
from connect4.web.simulated import SimulatedWire
from tests.connect4.web.hands import address_of, button, drop, verdict
from tests.connect4.web.rig import Client, eventually
from tests.player import YELLOW_WINS

FIRST_CALLS = """create_game join_game drop_token get_state get_past_game rename_player stop_game
    list_games get_totals watch knob get_settings set_settings set_time rename_and_drop""".split()


class FirstRelease(SimulatedWire):
    def send(self, data):
        method = re.search(rb'"method":"(\w+)"', data)[1].decode()
        assert not re.search(rb'"stop_game","params":\["\w+",|"rename_and_drop".*null', data)
        super().send(data if method in FIRST_CALLS else data.replace(b'"method":"', b'"method":"x'))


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


def test_the_first_release_still_plays(tab, tmp_path):
    with serving(FirstRelease(tmp_path)) as address, Client(address) as api:
        assert api.read("/status") == {"version": None, "unsaved": None}
        page = tab(address)
        expect(page.get_by_text("A simulated Pico")).to_be_visible()
        expect(page.get_by_label("Medium")).to_be_checked()
        expect(page.get_by_label("Auto")).to_be_hidden()
        page.get_by_label("Friend").check()
        button(page, "Start").click()
        drop(page, YELLOW_WINS[0], "key")
        expect(button(page, "Undo")).to_be_hidden()
        button(page, "Hint").click()
        expect(page.locator(".advice")).to_contain_text("wins in")
        drop(page, YELLOW_WINS[1:], "key")
        button(page, "Play again").click()
        verdict(page).to_have_text("Red to move")

        assert api.post("/game", json={"level": "auto"}).json()["error"] == "OldFirmware"
        game = api.start()
        record = api.patch(game, json={"column": 0, "playerNames": {"1": "Ada"}}).json()
        assert api.delete(game, params={"unchangedSince": record["lastUpdate"]}).is_success
        assert api.read("/review?moves=44556")["deciding"] == 4
        assert api.post("/puzzle/1", json={"played": [1]}).json()["verdict"] == "solved"
        page.goto(address + "/puzzles")
        expect(page.locator(".advice")).to_have_text("Win with this disc.")
