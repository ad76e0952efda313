"""Files of games and the history's results, on the page."""

import json

from playwright.sync_api import expect

from tests.connect4.web.hands import button, fits, verdict, you
from tests.connect4.web.test_files import CLUB

DROP = """([text, count]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text.repeat(count)], "dropped.txt"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def choose_file(page, text):
    file = {"name": "club.pgn", "mimeType": "text/plain", "buffer": text.encode()}
    page.get_by_label("Choose a file").set_input_files(file)


def test_a_file_is_chosen_or_dropped_and_its_games_are_reviewed(api, tab):
    page = tab(api.address + "/files", "phone")
    choose_file(page, CLUB)
    state = expect(page.get_by_role("main").get_by_role("status"))
    state.to_have_text("club.pgn: 2 games, and 1 not read.")
    entries = page.get_by_role("listitem")
    expect(entries).to_contain_text(["Line 1, 2026-03-01, Ann won", "Line 4", "Di won, pop out"])
    assert fits(page)
    page.get_by_text("Ann v <i>Bo").click()
    you(page).to_have_text("Line 1, 2026-03-01, Ann won")
    page.get_by_role("button", name="Move 6: <i>Bo did not block").click()
    page.go_back()
    page.get_by_text("Ann v Di").click()
    button(page, "Play on from here").click()
    verdict(page).to_have_text("Ann to move")

    page.evaluate(DROP, ["4453\n", 45])
    state.to_have_text("dropped.txt: 45 games.")
    button(page, "Later games").click()
    expect(entries.first).to_contain_text("Line 21")
    page.get_by_text("Options").click()
    page.get_by_label("Positions").check()
    page.get_by_text("Line 1,").click()
    expect(page.get_by_label("Moves, such")).to_have_value("4453")

    sent = []
    page.on("request", lambda request: sent.append(request.method))
    page.evaluate(DROP, ["4453\n", 10_000_001])
    state.to_have_text("The file has more than 50 MB; split it.")
    assert "POST" not in sent


def test_the_history_is_downloaded_and_each_player_s_share_is_plotted(own_api, tab):
    for moves in ("121213", "121231"):
        game = own_api.start(playerNames={"1": "Ann", "2": "Bo"}, cols=5, rows=4)
        own_api.play(game, moves)
        own_api.delete(game)
    page = tab(own_api.address)
    for label, query in [("Download games", ""), ("Download CSV", "?csv=true")]:
        with page.expect_download() as download:
            page.get_by_role("link", name=label).click()
        assert download.value.path().read_bytes() == own_api.get("/export" + query).content
    page.get_by_role("link", name="Results by player").click()
    expect(page.get_by_text("From the last 2 games.")).to_be_visible()
    bo = page.get_by_role("listitem").filter(has_text="Bo")
    expect(bo).to_contain_text("of 6 moves kept the result")
    shares = json.loads(own_api.get("/summary").text.splitlines()[-1])["players"][1]["shares"]
    heights = bo.locator(".bars i").evaluate_all("bars => bars.map((bar) => bar.offsetHeight)")
    assert heights == [max(3, round(84 * share["kept"])) for share in shares]
