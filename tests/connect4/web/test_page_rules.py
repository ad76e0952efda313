"""The other rules and the players, on the page."""

import shutil

from playwright.sync_api import expect

from host_sim.paths import FIRMWARE
from tests.connect4.web.hands import (
    address_of,
    advice,
    alert,
    button,
    discs,
    drop,
    fits,
    game_on,
    verdict,
    visit,
)
from tests.test_recipes import RECIPES, follow

# Keeps where each moving disc starts and ends.
EYE = """
    window.motions = [];
    const animate = Element.prototype.animate;
    Element.prototype.animate = function (frames, options) {
      motions.push(`${this.dataset.colour} ${frames.map((frame) => frame.translate)}`);
      return animate.call(this, frames, options);
    };
"""


def column(page, words):
    return expect(page.get_by_label(words, exact=True))


def test_pops_are_played_by_touch_and_keys_are_seen_to_fall_and_are_replayed(api, tab):
    page = tab(api.address, "phone", motion=True, script=EYE)
    page.get_by_label("Perfect").check()
    page.get_by_label("Rules").select_option("pop_out")
    expect(page.get_by_role("radio", name="Perfect")).to_have_count(0)
    expect(page.get_by_label("Hard")).to_be_checked()
    page.get_by_label("Friend").check()
    button(page, "Start").click()
    drop(page, "4412", "tap")
    expect(page.locator(".other")).to_have_text(["p1", "p4"])
    advice(page).to_have_text("The button p1 plays a pop of column 1.")
    page.locator(".stage:not(.falling)").wait_for()
    page.evaluate("motions = []")
    button(page, "p4: A pop of column 4").tap()
    column(page, "Column 4, from the bottom: red").to_be_visible()
    assert page.evaluate("motions") == ["red 0 -100%,0 0%", "yellow 0 0%,0 100%"]
    verdict(page).to_have_text("Red to move")
    expect(page.locator("#announcer")).to_contain_text("Yellow plays a pop of column 4.")
    page.keyboard.type("p1")
    alert(page).to_have_text("P1 cannot be played now")
    page.keyboard.type("p2")
    discs(page).to_have_count(2)
    button(page, "Hint").click()
    advice(page).to_contain_text("That is the board's guess.")
    record = api.play(game_on(page), "12121")
    assert record["moveString"] == "4412p4p212121"

    page.get_by_role("link", name="Replay").click()
    expect(page.locator(".byline")).to_have_text("pop out")
    page.get_by_role("slider").fill("5")
    column(page, "Column 4, from the bottom: red").to_be_visible()
    discs(page).to_have_count(3)
    expect(page.get_by_text("Analyse").or_(page.get_by_text("Review"))).to_have_count(0)
    button(page, "Play on from here").click()
    verdict(page).to_have_text("Red to move")
    assert api.read(game_on(page))["moveString"] == "4412p4"
    visit(page, "/")
    expect(page.locator(".totals")).to_contain_text("Two players, pop out")


def test_a_maker_s_rules_need_nothing_of_the_page(launch, tab, tmp_path):
    shutil.copytree(FIRMWARE, tmp_path / "firmware")
    follow(RECIPES["variant"], tmp_path)
    server, _ = launch(firmware=tmp_path / "firmware")
    page = tab(server.address, motion=True)
    page.get_by_label("Friend").check()
    page.get_by_label("Rules").select_option("sweep")
    page.get_by_label("Columns").select_option("4")
    button(page, "Start").click()
    drop(page, "1223", "key")
    verdict(page).to_have_text("Yellow to move")
    page.keyboard.press("4")
    verdict(page).to_have_text("Red to move")
    discs(page).to_have_count(1)
    column(page, "Column 2, from the bottom: yellow").to_be_visible()


def test_a_player_is_named_seated_given_puzzles_and_removed(own_api, tab):
    page = tab(own_api.address + "/players", "phone")
    button(page, "Name the frog").click()
    page.get_by_role("textbox").fill("<b>Émile")
    page.keyboard.press("Enter")
    frog = expect(page.get_by_role("listitem").filter(has_text="<b>Émile"))
    frog.to_contain_text("0 games")
    assert fits(page)

    visit(page, "/")
    page.get_by_label("Friend").check()
    button(page, "<b>Émile").click()
    button(page, "Start").click()
    verdict(page).to_have_text("<b>Émile to move")
    own_api.play(game_on(page), "1212121")
    visit(page, "/puzzles")
    page.get_by_label("Player").select_option("<b>Émile")
    page.wait_for_url("**/puzzles/1")
    button(page, "Hint").click()
    page.get_by_label("best").click()
    advice(page).to_have_text("Solved!")

    visit(page, "/players")
    frog.to_contain_text("1 game, 1 puzzle")
    button(page, "Remove the frog").click()
    button(page, "Remove").click()
    frog.to_have_count(0)


def test_the_knob_s_rules_and_its_players_show(pico, cabled, tab):
    for creature, name in [("cat", "Ada"), ("frog", "Bo")]:
        cabled.patch(f"/player/{creature}", json={"name": name})
    page = tab(cabled.address + "/board")
    page.get_by_label("Rules").select_option("three in a row")
    expect(page.get_by_label("Rules")).to_have_value("three")
    for name in ("Turn right", "Press the knob"):
        button(page, name).click()
    expect(page.locator(".caption")).to_contain_text("Who plays yellow? Ada, the cat")
    expect(page.get_by_role("link", name="Join this game")).to_be_hidden()
    pico.do(lambda board: (board.press(), board.press(), board.play("12121")))
    visit(page, address_of(cabled, "/game/knob"))
    expect(page.locator(".score")).to_have_text("Ada 1 : 0 Bo")
    expect(page.get_by_role("link", name="The losing move")).to_have_count(0)
    visit(page, "/")
    entry = page.get_by_role("region", name="History").get_by_role("listitem")
    expect(entry).to_contain_text("Ada v BoAda wins!at the knob, three in a row")
    expect(entry.locator(".avatar")).to_have_count(2)
