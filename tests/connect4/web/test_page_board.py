"""The board page and the settings, on the simulator."""

import json
import time

from playwright.sync_api import expect

from connect4.web.simulated import SimulatedWire
from host_sim.board import Board
from tests.connect4.web.hands import button, visit
from tests.player import YELLOW_WINS
from tools.serving import serving


def caption(page):
    return expect(page.locator(".caption"))


def work(page, *names):
    for name in names:
        button(page, name).click()


def test_settings_that_do_not_match_the_parts_lock_nobody_out(tab, tmp_path):
    settings = {"button_type": "normally_closed", "cols": 5, "rows": 4, "pin_leds": 7}
    (tmp_path / "settings.json").write_text(json.dumps(settings))
    with serving(SimulatedWire(tmp_path)) as address:
        page = tab(address + "/board")
        work(page, "Turn right")
        caption(page).to_contain_text("two players")
        page.get_by_text("Knob or buttons").click()
        page.get_by_label("Button's switch").select_option("normally_open")
        expect(page.get_by_role("alert")).to_contain_text("next power-up")
        assert "normally_open" in (tmp_path / "settings.json").read_text()

        # The form starts from the board's size, but for what was chosen in this browser.
        visit(page, "/")
        expect(page.get_by_label("Columns")).to_have_value("5")
        page.get_by_label("Rows").select_option("5")
        work(page, "Start")
        expect(page.locator(".cell")).to_have_count(25)
        visit(page, "/board")
        page.get_by_label("Columns", exact=True).fill("6")
        page.keyboard.press("Enter")
        visit(page, "/")
        expect(page.get_by_label("Columns")).to_have_value("6")
        expect(page.get_by_label("Rows")).to_have_value("5")


def test_the_knob_s_values_its_match_and_an_unplayed_rematch(pico, cabled, tab):
    page = tab(cabled.address + "/board")
    pico.do(lambda board: (board.hold(), board.turn(1)))
    caption(page).to_contain_text("the computer's level, auto")
    work(page, "Press the knob", "Turn right")
    caption(page).to_contain_text("the computer's level, beginner")
    work(page, "Press the knob", "Turn left", "Press the knob")
    caption(page).to_contain_text("Menu")

    visit(page, "/play/knob")
    pico.do(lambda board: (board.turn(1), board.press(), board.play(YELLOW_WINS)))
    expect(page.locator(".score")).to_have_text("Yellow 1 : 0 Red")
    pico.do(lambda board: (board.wait(3000), board.turn(1), board.press(), board.wait(500)))
    expect(page.locator(".disc")).to_have_count(0)
    page.reload()
    expect(page.locator(".score [data-colour]")).to_have_count(2)
    visit(page, "/board")
    pico.do(lambda board: (board.hold(), board.turn(-1)))
    caption(page).to_contain_text("dropping this unplayed game")


def test_a_long_press_is_long_by_the_board_s_clock(own_api, tab, monkeypatch):
    def lagging_wait(board, ms, wait=Board.wait):
        time.sleep(1.5 * ms / 1000)
        wait(board, ms)

    page = tab(own_api.address + "/board")
    work(page, "Turn right", "Press the knob")
    caption(page).to_have_text("Yellow to move.")
    with monkeypatch.context() as patch:
        patch.setattr(Board, "wait", lagging_wait)
        work(page, "Long press")
        caption(page).to_contain_text("Paused")
    assert own_api.read("/game/knob")["moves"] == []
