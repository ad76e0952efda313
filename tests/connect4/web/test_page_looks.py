"""Small screens, the lists, the palette, and axe-core's rules."""

from playwright.sync_api import expect

from connect4.web.simulated import SimulatedWire
from tests.connect4.web.hands import (
    address_of,
    alert,
    button,
    fits,
    question,
    resize,
    verdict,
    visit,
)
from tests.connect4.web.rig import Client
from tools.serving import serving

CUT = "elements => elements.filter(one => one.scrollWidth > one.clientWidth).length"
COVERED = """(element, others) => {
    const a = element.getBoundingClientRect();
    const meets = (b) =>
        a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return [...document.querySelectorAll(others ?? "main button, main label")]
        .filter((one) => !element.contains(one) && meets(one.getBoundingClientRect()))
        .map((one) => one.outerHTML);
}"""


def in_view(target):
    expect(target).to_be_in_viewport(ratio=1)


def test_small_screens_are_used_and_cut_nothing_off(api, tab):
    page = tab(address_of(api, api.start(cols=12, rows=12)), "phone")
    for game in (None, api.start(playerNames={"1": "W" * 32})):
        if game:
            visit(page, address_of(api, game))
        for width, height in [(320, 568), (375, 600), (667, 375)]:
            resize(page, width, height)
            in_view(page.locator(".grid"))
            in_view(page.locator(".verdict span"))
            grid = page.locator(".grid").bounding_box()
            assert max(grid["width"] / width, grid["height"] / height) > 0.95 - (width > 400) / 7
            assert fits(page) and page.locator(".foot").evaluate_all(CUT) == 0
    button(page, "Invite").click()
    in_view(button(page, "Done"))
    visit(page, "/board")
    expect(page.locator(".caption")).to_contain_text("Menu")
    for size in [(667, 375), (375, 600), (320, 568)]:
        resize(page, *size)
        for part in (".leds", ".caption", ".knob"):
            in_view(page.locator(part))


def test_resume_follows_play_and_time_and_back_finds_its_place(api, tab):
    for _ in range(12):
        api.delete(api.start())
    old = api.start(playerNames={"1": "Old"})
    api.start(playerNames={"1": "New"})
    page = tab(api.address, "phone", clock=True)
    resume = page.get_by_role("region", name="Resume").get_by_role("link")
    expect(resume).to_contain_text(["New v Red", "Old v Red"])
    api.play(old, "4")
    expect(resume).to_contain_text(["Old v Red", "New v Red"])
    page.clock.set_system_time(api.read(old)["lastUpdate"] / 1000 + 600)
    page.clock.run_for(20_000)
    expect(resume.first).to_contain_text("10 min ago")

    history = page.get_by_role("region", name="History")
    button(history, "Older games").click()
    expect(history).to_contain_text("2 of")
    entry = history.get_by_role("link").first
    entry.scroll_into_view_if_needed()
    before = entry.get_attribute("href"), entry.bounding_box()
    entry.click()
    page.locator(".grid").wait_for()
    page.go_back()
    expect(resume).to_have_count(2)
    assert (entry.get_attribute("href"), entry.bounding_box()) == before


def test_words_and_discs_follow_the_palette(own_api, tab):
    game = own_api.start()
    own_api.play(game, "445")
    page = tab(address_of(own_api, game))
    verdict(page).to_have_text("Red to move")
    disc = page.locator(".disc[data-colour=red]")
    assert "ff4d5e" in disc.evaluate("disc => getComputedStyle(disc).backgroundImage")
    own_api.patch("/settings", json={"palette": "colour_blind"})
    verdict(page).to_have_text("Blue to move")
    assert "45a6ff" in disc.evaluate("disc => getComputedStyle(disc).backgroundImage")
    expect(page.get_by_label("Column 4, from the bottom: yellow, blue")).to_be_visible()
    assert "red" not in page.locator("main").inner_text().lower()


def test_the_panel_has_the_shape_that_the_settings_give_it(own_api, tab):
    page = tab(own_api.address + "/board")
    leds = page.locator(".leds i")
    expect(page.locator(".caption")).to_contain_text("play the computer")
    page.get_by_text("Panel and power").click()
    page.get_by_label("LEDs across").fill("32")
    page.keyboard.press("Enter")
    expect(leds).to_have_count(256)
    first, last_of_row, next_row = (leds.nth(n).bounding_box() for n in (0, 31, 32))
    assert first["y"] == last_of_row["y"] < next_row["y"] and first["x"] == next_row["x"]
    page.get_by_label("LED map").fill("0-63")
    page.keyboard.press("Enter")
    alert(page).to_contain_text('needs a "LED map" of 256')
    assert "_" not in "".join(page.locator(".settings").all_text_contents())


def test_on_a_phone_no_toast_or_question_covers_the_board_or_a_button(api, tab):
    game = api.start(moves="4444445")
    page = tab(address_of(api, game, None), "phone")
    other = tab(address_of(api, game, 1))

    def covers_nothing(notice):
        for size in [(568, 320), (320, 568)]:
            resize(page, *size)
            assert notice.evaluate(COVERED) == [] and fits(page)

    covers_nothing(question(page))
    in_view(button(question(page), "Red"))
    button(question(page), "Red").click()
    page.locator(".open .column").nth(3).tap()
    alert(page).to_have_text("That column is full")
    in_view(page.get_by_role("alert"))
    in_view(page.locator(".grid"))
    covers_nothing(page.get_by_role("alert"))
    button(other, "Undo").click()
    in_view(button(page, "Allow"))
    in_view(page.locator(".grid"))
    covers_nothing(page.locator(".request"))


def test_on_a_phone_an_invitation_shows_its_address(tab, tmp_path):
    with serving(SimulatedWire(tmp_path), token="secret") as address:
        with Client(address, headers={"Authorization": "Bearer secret"}) as api:
            game = api.start(playerNames={"1": "W" * 32, "2": "W" * 32})
        page = tab(address_of(api, game) + "&token=secret", "phone")
        for size in [(568, 320), (320, 568)]:
            resize(page, *size)
            button(page, "Invite").click()
            for part in (page.get_by_role("textbox"), button(page, "Copy"), page.locator(".qr")):
                in_view(part)
                assert part.evaluate(COVERED, "dialog .answers") == []
            button(page, "Cancel").click()
