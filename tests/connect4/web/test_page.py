"""The page in Chromium, worked as a person works it."""

from playwright.sync_api import expect

from tests.connect4.web.hands import address_of, button, drop, fits, verdict, visit
from tests.connect4.web.rig import eventually


def test_a_whole_game_on_a_phone_with_a_reload_and_its_replay(api, tab):
    name = "<img src=x> Ada"
    page = tab(api.address, "phone")
    page.get_by_label("Friend").check()
    page.get_by_label("Player 1's name").fill(name)
    page.get_by_label("Columns").select_option("12")
    assert fits(page) and page.evaluate("document.fonts.load('20px Pixel').then(f => f.length)")
    button(page, "Start").click()
    drop(page, "121", "tap")
    page.reload()
    verdict(page).to_have_text("Red to move")
    expect(page.locator("[data-mood=turn] .name")).to_have_text("Red")
    drop(page, "2121", "tap")
    verdict(page).to_have_text(f"{name} wins!")
    expect(page.locator(".column").first.locator(".winning")).to_have_count(4)
    expect(page.locator("#announcer")).to_contain_text(f"{name} drops in column 1.{name} wins!")
    assert fits(page) and page.locator("img, .confetti").count() == 0
    assert page.evaluate("document.getAnimations().length") == 0

    page.get_by_role("link", name="All games").click()
    expect(page.locator(".totals")).to_contain_text("yellow won")
    page.get_by_role("region", name="History").get_by_text(f"{name} v Red").click()
    button(page, "One move on").click()
    verdict(page).to_have_text("Move 1 of 7")
    page.get_by_role("slider").press("End")
    expect(page.locator(".winning")).to_have_count(4)


def test_a_full_column_a_new_name_and_ending_a_game(api, tab):
    game = api.start(rows=4)
    api.play(game, "1111")
    page = tab(address_of(api, game))
    page.get_by_label("Column 1, from the bottom: yellow, red, yellow, red").click()
    expect(page.get_by_role("alert")).to_have_text("That column is full")
    button(page, "Rename").click()
    page.get_by_label("Player 1").fill("Team 1")
    page.keyboard.press("Enter")
    verdict(page).to_have_text("Team 1 to move")
    button(page, "End game").click()
    button(page, "End it").click()
    verdict(page).to_have_text("Ended unfinished")


def test_an_address_that_leads_nowhere_says_so(api, tab):
    page = tab(api.address + "/play/100%")
    expect(page.get_by_role("heading")).to_have_text("Nothing here")
    for path in ("/play/nobody", "/replay/x", "/puzzles/9999", "/static/index.html"):
        visit(page, path)
        expect(page.get_by_role("heading")).to_have_text("Nothing here")


def test_the_board_s_knob_panel_log_and_settings(own_api, tab):
    page = tab(own_api.address + "/board")
    log = expect(page.get_by_role("region", name="Serial log"))
    log.to_contain_text("menu: play the computer")
    button(page, "Turn right").click()
    button(page, "Press the knob").click()
    log.to_contain_text("state: play")

    dial = page.locator(".dial").bounding_box()
    x, y = dial["x"] + dial["width"] / 2, dial["y"] + dial["height"] / 2
    page.mouse.move(x, y - 58)
    page.mouse.down()
    page.mouse.move(x + 55, y - 18, steps=4)
    page.mouse.up()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    log.to_contain_text("yellow drops in column 7")
    expect(page.locator(".caption")).to_contain_text("Red to move")
    expect(page.locator(".leds i").nth(62)).to_have_class("lit")
    expect(page.get_by_role("link", name="Join this game")).to_be_visible()
    button(page, "Long press").click()
    log.to_contain_text("state: pause")

    page.get_by_label("Computer's level").select_option("hard")
    eventually(lambda: own_api.read("/settings")["settings"]["level"]["value"] == "hard")
    page.get_by_label("Brightness").fill("500")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("from 1 to 100")
    expect(page.get_by_label("Brightness")).to_have_value("20")
    own_api.patch("/settings", json={"rows": 5})
    expect(page.get_by_label("Rows", exact=True)).to_have_value("5")
