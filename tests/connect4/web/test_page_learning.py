"""From a lost game to a better move, and the puzzles, on the page."""

from playwright.sync_api import expect

from tests.connect4.web.hands import (
    address_of,
    advice,
    button,
    discs,
    drop,
    fits,
    game_on,
    verdict,
    visit,
)

WEAK_GAME = "53121243341"
# The page gets a review's first steps at once, and the rest on `release()`.
HELD_REVIEW = """
const realFetch = fetch;
const released = new Promise((resolve) => (window.release = resolve));
window.fetch = async (path, options) => {
  const response = await realFetch(path, options);
  if (!path.startsWith("/review")) return response;
  const text = await response.text();
  const cut = text.search(/"judged":[1-9]/) + 30;
  async function start(stream) {
    stream.enqueue(new TextEncoder().encode(text.slice(0, cut)));
    await released;
    stream.enqueue(new TextEncoder().encode(text.slice(cut)));
    stream.close();
  }
  return new Response(new ReadableStream({ start }));
};
"""


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def test_a_loss_leads_to_its_move_and_to_a_better_one(api, tab):
    game = api.start(moves="121213", cols=5, rows=4, firstColour="red")
    api.play(game, "1")
    page = tab(address_of(api, game), "phone")
    link(page, "The losing move").click()
    advice(page).to_contain_text("Yellow did not block.")
    advice(page).to_contain_text("It decided the game. Column 1 was better.")
    expect(page.locator(".overlooked")).to_have_count(4)
    expect(page.locator(".leaders i").last).to_have_attribute("data-colour", "red")
    button(page, "One move back").click()
    button(page, "Analyse").click()
    expect(page.get_by_label("Column 5, loss")).to_be_visible()
    page.go_back()
    page.get_by_role("button", name="Move 6: Yellow did not block").click()
    button(page, "Play on from here").click()
    verdict(page).to_have_text("Yellow to move")
    for column, words in [("3", "the same move again"), ("5", "No better"), ("1", "Better: col")]:
        advice(page).to_have_text("Column 3 was the mistake. Try a better move.")
        drop(page, column)
        advice(page).to_contain_text(words)
        button(page, "Undo").click()
    assert api.delete(game_on(page)).json()["moveString"] == "12121"
    link(page, "All games").click()
    expect(page.locator(".past li").first).to_contain_text("played on from move 5")

    # At a mistake of the computer's, the person gets its side.
    names = {"1": "Ada"}
    game = api.start(moves="121213", cols=5, rows=4, level="easy", playerNames=names)
    visit(page, f"/replay/{api.play(game, '1')['number']}")
    page.get_by_role("button", name="Move 6: Computer did not block").click()
    button(page, "Play on from here").click()
    verdict(page).to_have_text("Ada to move")
    record = api.read(game_on(page))
    assert (record["moveString"], record["playerNames"]["1"]) == ("12121", "Computer")
    drop(page, "5")
    advice(page).to_have_text("No better: column 5 loses too.")
    button(page, "Try another move").click()
    advice(page).to_have_text("Column 3 was the mistake. Try a better move.")


def test_a_review_shows_its_notes_as_they_come_and_folds_the_slips(api, tab):
    number = api.delete(api.start(moves=WEAK_GAME, rows=4, cols=5)).json()["number"]
    whole = api.read(f"/review?moves={WEAK_GAME}&rows=4&cols=5")
    page = tab(f"{api.address}/replay/{number}", script=HELD_REVIEW)
    notes = page.locator(".notes button:visible")
    expect(notes.first).to_be_visible()
    expect(page.locator(".headway")).to_contain_text(f"of {len(WEAK_GAME)} moves judged")
    assert 0 < int(page.get_by_role("progressbar").get_attribute("value")) < len(WEAK_GAME)
    page.evaluate("release()")
    expect(page.locator(".headway")).to_be_hidden()
    deciding = whole["deciding"]
    slips = [note for note in whole["notes"] if note["why"] == "slip" and note["move"] != deciding]
    expect(notes.first).to_contain_text(f"Move {deciding}:")
    expect(notes).to_have_count(len(whole["notes"]) - len(slips))
    page.get_by_text(f"{len(slips)} slip").click()
    expect(notes).to_have_count(len(whole["notes"]))


def test_a_puzzle_says_why_a_move_fails_gives_a_hint_and_is_listed(own_api, tab):
    start = own_api.read("/puzzle/31")["position"]
    right = own_api.read(f"/hint?moves={start['moveString']}")["column"] + 1
    wrong = next(n for n in "1234567" if n != str(right) and not start["board"][f"0_{int(n) - 1}"])
    page = tab(own_api.address + "/puzzles", "phone", clock=True)
    advice(page).to_have_text("Win with this disc.")
    link(page, "All puzzles").click()
    expect(link(page, "Puzzle 30")).to_be_visible()
    page.get_by_text("Win with 2 discs").click()
    assert fits(page)
    link(page, "Puzzle 31").click()
    drop(page, wrong)
    advice(page).to_contain_text(f"Column {wrong} fails: the computer answers in column")
    page.clock.run_for(2000)
    discs(page).to_have_count(len(start["moves"]))
    advice(page).to_contain_text("your last disc cannot force a win. Win with 2 discs.")
    for outcome in ("Win with this disc.", "Solved!"):
        button(page, "Hint").click()
        advice(page).to_contain_text("Try column")
        page.get_by_label("best").click()
        advice(page).to_have_text(outcome)
    link(page, "All puzzles").click()
    page.get_by_text("1 of 60 solved").click()
    expect(page.locator(".solved")).to_have_text(["31"])
    link(page, "Games").click()
    expect(page.get_by_role("region", name="Training")).to_contain_text("1 of")
