"""The level `bot` on the page."""

from playwright.sync_api import expect

from connect4.web.simulated import SimulatedWire
from tests.connect4.web.hands import address_of, advice, button, drop, verdict, visit
from tests.connect4.web.rig import Client
from tools.serving import serving


def test_the_bot_is_offered_only_by_a_board_that_has_one(api, launch, tab, tmp_path):
    page = tab(api.address)
    expect(page.get_by_label("Perfect")).to_be_attached()
    expect(page.get_by_role("radio", name="Bot")).to_have_count(0)
    assert "bot" not in api.read("/settings")["settings"]["level"]["choices"]

    (tmp_path / "mine.py").write_text("def play(position):\n    return 6\n")
    process, client = launch("--bot", tmp_path / "mine.py")
    assert "bot" in client.read("/settings")["settings"]["level"]["choices"]
    page = tab(process.address)
    page.get_by_role("radio", name="Bot").check()
    button(page, "Start").click()
    drop(page, "1")
    expect(page.get_by_label("Column 7, from the bottom: red")).to_be_visible()


def test_a_win_by_its_stand_in_is_not_the_bot_s(tab, tmp_path):
    (tmp_path / "bot.py").write_text("def play(position):\n    return 1 / 0\n")
    with serving(SimulatedWire(tmp_path)) as address, Client(address) as api:
        game = api.start(level="bot", moves="717161", cols=7, rows=4)
        page = tab(address_of(api, game))
        drop(page, "4")
        verdict(page).to_have_text("Medium wins for the bot")
        advice(page).to_have_text(
            "The bot failed, so medium made 1 move for it. A win is not the bot's."
        )
        visit(page, "/")
        expect(page.locator(".past")).to_contain_text("1 by medium for the bot")
        expect(page.locator(".totals")).to_contain_text("medium won for it 1")
        visit(page, "/results")
        winner = page.get_by_role("listitem").filter(has_text="1 game, score 1")
        expect(winner.get_by_role("heading")).to_have_text("Medium for the bot")
        assert '[Red "Medium for the bot"]' in api.get("/export").text
