"""Hint, undo, the review, the analysis, puzzles and the level auto, on the page."""

from playwright.sync_api import expect

from tests.web.hands import address_of, alert, button, discs, drop, game_on, verdict

BUSY = {"error": "Busy", "detail": "the page has to ask again"}


def advice(page):
    return expect(page.locator(".advice"))


def test_a_hint_and_an_undo_that_needs_the_other_s_consent(api, tab):
    game = api.start(moves="121212")
    yellow = tab(address_of(api, game))
    button(yellow, "Hint").click()
    advice(yellow).to_have_text("Column 1 wins in 1 move.")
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
    number = api.play(api.start(moves="121213", cols=5, rows=4, firstColour="red"), "1")["number"]
    page = tab(f"{api.address}/replay/{number}")
    page.get_by_role("button", name="Move 6: Yellow did not block").click()
    advice(page).to_contain_text("Column 1 was better.")
    expect(page.locator(".overlooked")).to_have_count(4)
    expect(page.locator(".leaders i").last).to_have_attribute("data-colour", "red")
    button(page, "One move back").click()
    button(page, "Analyse").click()
    expect(page.get_by_label("Column 5, loss")).to_be_visible()
    verdict(page).to_have_text("Yellow to move")
    page.go_back()
    button(page, "Play on from here").click()
    verdict(page).to_have_text("Yellow to move")
    assert api.delete(game_on(page)).json()["moveString"] == "12121"
    page.get_by_role("link", name="All games").click()
    expect(page.locator(".past li").first).to_contain_text("played on from move 5")


def test_a_position_is_pasted_analysed_and_copied(api, tab):
    page = tab(api.address + "/analyse?moves=121233&cols=5&rows=4")
    advice(page).to_contain_text("best play")
    page.route("**/analysis?*", lambda route: route.fulfill(status=429, json=BUSY), times=1)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    for typed in ("129", "1, 2, 1, 2, 1"):
        page.get_by_label("Moves").fill(typed)
        page.keyboard.press("Enter")
        alert(page).to_contain_text("Move 3")
    discs(page).to_have_count(5)
    expect(page.get_by_label("Column 5, loss")).to_be_visible()
    drop(page, "5")
    advice(page).to_contain_text("Yellow wins in 1 move with best play, in column 1")
    button(page, "Copy").click()
    expect(button(page, "Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "121215"


def test_the_quickest_win_leads_and_a_lost_position_says_so(api, tab):
    page = tab(api.address + "/analyse?moves=412723")
    advice(page).to_have_text("Yellow wins in 29 moves with best play, in column 2 or 3.")
    expect(page.get_by_label("Column 4, win in 35")).to_be_visible()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    board = ".......\n" * 4 + "...R...\nR..YYY.\n"
    page.evaluate("text => navigator.clipboard.writeText(text)", board)
    page.get_by_label("Moves, such").press("Control+v")
    advice(page).to_have_text("Red loses in 2 moves against best play.")
    discs(page).to_have_count(5)

    page.goto(api.address + "/analyse?moves=4453")
    advice(page).to_have_text("Every move loses; column 3, 6 or 7 lasts longest, 36 moves.")
    page.goto(address_of(api, api.start(moves="41414")))
    button(page, "Hint").click()
    advice(page).to_have_text("Column 4. Every move loses; this lasts longest.")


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


def test_auto_is_the_default_until_a_level_is_chosen_and_the_computer_may_start(own_api, tab):
    api, page = own_api, tab(own_api.address)
    expect(page.get_by_label("Auto")).to_be_checked()
    expect(page.locator(".progress")).to_contain_text("Strength 25 of 100")
    page.get_by_label("Player 1's name").fill("Ada")
    page.get_by_label("The computer").check()
    button(page, "Start").click()
    verdict(page).to_have_text("Ada to move")
    record = api.read(game_on(page))
    assert (record["strength"], record["computer"], len(record["moves"])) == (25, 1, 1)
    assert record["playerColours"]["2"] == "yellow"

    page.go_back()
    api.patch("/settings", json={"level": "hard"})
    expect(page.get_by_label("Hard")).to_be_checked()
    page.get_by_label("Easy").check()
    button(page, "Start").click()
    verdict(page).to_have_text("Ada to move")
    page.go_back()
    expect(page.get_by_label("Easy")).to_be_checked()


def test_the_progress_is_that_of_the_player_who_will_play(own_api, tab):
    """A player without a name is Yellow, and not the one at the knob."""
    game = own_api.start(level="auto", rows=4, cols=4)
    while (record := own_api.read(game))["status"] != "won":
        if record["isGameOver"]:
            game = own_api.start(level="auto", rows=4, cols=4)
        elif record["activePlayer"] == 1:
            own_api.patch(game, json={"column": min(range(4), key=record["moves"].count)})
    strength = own_api.read("/progress?name=Yellow")["strength"]
    assert strength != own_api.read("/progress")["strength"]
    page = tab(own_api.address)
    expect(page.locator(".progress")).to_contain_text(f"Strength {strength} of 100")
    page.get_by_label("Player 1's name").fill("Ada")
    page.keyboard.press("Tab")
    expect(page.locator(".progress")).to_contain_text("Strength 25 of 100")
