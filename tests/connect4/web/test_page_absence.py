"""The page says so when the server or the board cannot be reached, and shows nothing untrue."""

import logging

from playwright.sync_api import expect

from connect4.web import guard, link, live
from connect4.web.simulated import SimulatedWire
from tests.connect4.web.hands import address_of, alert, button, drop, verdict, visit
from tests.connect4.web.rig import Client, eventually
from tests.player import YELLOW_WINS
from tools.serving import serving


def test_a_frozen_server_is_noticed_and_plays_no_old_tap(api, relay, tab, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "connect4")
    game = api.start(rows=12)
    page = tab(address_of(relay, game), clock=True)
    page.set_viewport_size({"width": 375, "height": 500})
    drop(page, "4")
    page.evaluate("scrollTo(0, 200)")
    relay.frozen = True
    page.keyboard.press("1")
    grid = page.locator(".grid").bounding_box()
    page.clock.run_for(4900)
    notice = page.locator("#away")
    assert notice.text_content() == "Looking for the server..."
    assert notice.bounding_box()["y"] == 0 < page.evaluate("scrollY")
    assert page.locator(".grid").bounding_box() == grid

    for module in (guard, live):
        monkeypatch.setattr(module, "now_ms", lambda: link.now_ms() + 4900)
    relay.frozen = False
    eventually(lambda: f"PATCH {game} 409" in caplog.text)
    expect(notice).to_be_empty()
    drop(page, "7", "key")
    assert api.read(game)["moves"] == [3, 6]


def test_what_failed_to_load_says_so_and_can_be_tried_again(api, tab):
    number = api.play(api.start(), YELLOW_WINS)["number"]
    page = tab(api.address + "/play/nobody")
    for path, requests, loaded in [
        (f"/replay/{number}", "**/history/*", ".grid"),
        ("/", "**/game?which=past*", ".thumbnail"),
        ("/board", "**/settings", "select"),
    ]:
        page.route(requests, lambda route: route.abort())
        visit(page, path)
        expect(page.get_by_text("cannot be reached")).to_be_visible()
        page.unroute(requests)
        button(page, "Try again").click()
        expect(page.locator(loaded).first).to_be_visible()


def test_a_setting_shows_the_board_s_value(tab, tmp_path):
    (tmp_path / "settings.json").write_text('{"rows": 9, "cols": "wide"}')
    with serving(SimulatedWire(tmp_path)) as address, Client(address) as api:
        page = tab(address + "/board")
        brightness = page.get_by_label("Brightness")
        brightness.focus()
        api.patch("/settings", json={"brightness": 30})
        expect(brightness).to_have_value("30")
        for _ in range(12):
            page.keyboard.down("ArrowUp")
            page.wait_for_timeout(20)
        page.keyboard.up("ArrowUp")
        eventually(lambda: api.read("/settings")["settings"]["brightness"]["value"] == 42)
        expect(brightness).to_have_value("42")

        for typed in ("3", "x" * 50):
            page.get_by_label("Demo after").fill(typed)
            page.keyboard.press("Enter")
            expect(page.get_by_label("Demo after")).to_have_value("60")
            alert(page).to_contain_text('"Demo after, s"')
            alert(page).not_to_contain_text("bool")

        cap = api.read("/settings")["maxBrightness"]
        expect(page.get_by_text(f"caps it at {cap}%")).to_be_visible()
        expect(page.locator(".problems p")).to_have_count(2)
        page.get_by_label("Rows", exact=True).fill("5")
        page.keyboard.press("Enter")
        expect(page.locator(".problems p")).to_have_count(1)
        button(page, "Use 7").click()
        expect(page.locator(".problems")).to_be_empty()
    brightness.fill("9")
    page.keyboard.press("Enter")
    alert(page).to_have_text("The server cannot be reached")
    expect(brightness).to_have_value("42")


def test_without_site_data_the_page_still_plays(api, tab):
    block = """for (const name of ["localStorage", "sessionStorage"]) {
        Object.defineProperty(window, name, { get() { throw new Error("blocked") } });
    }"""
    page = tab(api.address, script=block)
    page.get_by_label("Friend").check()
    button(page, "Start").click()
    drop(page, "4", "key")
    page.reload()
    drop(page, "5", "key")
    verdict(page).to_have_text("Yellow to move")
