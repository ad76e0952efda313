"""The level `bot` on the page."""

from playwright.sync_api import expect

from tests.connect4.web.hands import button, drop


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
