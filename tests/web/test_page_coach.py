"""Hint, undo, the review, the analysis, puzzles and the level auto, on the page."""

from playwright.sync_api import expect

from tests.web.hands import address_of, alert, button, discs, drop, game_on, verdict


def advice(page):
    return expect(page.locator(".advice"))


def test_a_hint_and_an_undo_that_needs_the_other_s_consent(api, tab):
    game = api.start(moves="121212")
    yellow = tab(address_of(api, game))
    button(yellow, "Hint").click()
    advice(yellow).to_have_text("Column 1 wins.")
    expect(yellow.get_by_label("Column 1, best")).to_be_visible()
    yellow.keyboard.press("u")
    discs(yellow).to_have_count(5)
    advice(yellow).to_be_empty()

    red = tab(address_of(api, game) + "?seat=2", "phone")
    drop(red, "7")
    button(yellow, "Undo").click()
    button(red, "Refuse").click()
    alert(yellow).to_contain_text("wants the move to stand")
    button(red, "Undo").click()
    expect(button(red, "Cancel")).to_be_visible()
    assert api.read(game)["moveString"] == "121217"
    button(yellow, "Allow").click()
    discs(red).to_have_count(5)
    expect(red.locator(".request")).to_be_hidden()


def test_the_review_explains_and_play_goes_on_from_it(api, tab):
    number = api.play(api.start(moves="121213"), "1")["number"]
    page = tab(f"{api.address}/replay/{number}")
    page.get_by_role("button", name="Move 6: Red did not block").click()
    advice(page).to_contain_text("Column 1 was better.")
    expect(page.locator(".overlooked")).to_have_count(4)
    expect(page.locator(".leaders i").last).to_have_attribute("data-colour", "yellow")
    button(page, "One move back").click()
    button(page, "Play on from here").click()
    verdict(page).to_have_text("Red to move")
    assert api.read(game_on(page))["moveString"] == "12121"


def test_a_position_is_pasted_analysed_and_copied(api, tab):
    page = tab(api.address + "/analyse")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    for typed in ("129", "1, 2, 1, 2, 1"):
        page.get_by_label("Moves").fill(typed)
        page.keyboard.press("Enter")
        alert(page).to_contain_text("Move 3")
    expect(page.get_by_label("Column 7, loss")).to_be_visible()
    drop(page, "7")
    advice(page).to_contain_text("Yellow wins with best play, in column 1")
    button(page, "Copy").click()
    expect(button(page, "Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "121217"


def test_a_puzzle_takes_a_wrong_move_back_and_keeps_a_solution(own_api, tab):
    start = own_api.read("/puzzle/1")["position"]
    tries = {n: own_api.get(f"/position?moves={start['moveString']}{n}") for n in "1234567"}
    wins = {n: bool(one.json()["winner"]) for n, one in tries.items() if one.is_success}
    page = tab(own_api.address + "/puzzles")
    advice(page).to_have_text("Win with this disc.")
    drop(page, min(wins, key=wins.get), "key")
    advice(page).to_contain_text("Try another column")
    advice(page).to_have_text("Win with this disc.")
    discs(page).to_have_count(len(start["moves"]))
    drop(page, max(wins, key=wins.get), "key")
    advice(page).to_have_text("Solved!")
    page.get_by_role("link", name="Games").click()
    expect(page.get_by_role("region", name="Training")).to_contain_text("1 of")


def test_auto_is_the_default_and_the_computer_may_start(api, tab):
    page = tab(api.address)
    expect(page.get_by_label("Auto")).to_be_checked()
    expect(page.locator(".progress")).to_contain_text("Strength 25 of 100")
    page.get_by_label("Player 1's name").fill("Ada")
    page.get_by_label("The computer").check()
    button(page, "Start").click()
    verdict(page).to_have_text("Ada to move")
    record = api.read(game_on(page))
    assert (record["level"], record["computer"], len(record["moves"])) == ("auto", 1, 1)
