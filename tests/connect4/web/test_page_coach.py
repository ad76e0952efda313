"""Hint, undo, the analysis and the level auto, on the page."""

from playwright.sync_api import expect

from tests.connect4.web.hands import (
    address_of,
    advice,
    alert,
    button,
    discs,
    drop,
    game_on,
    verdict,
    visit,
)
from tests.connect4.web.rig import ScriptedWire
from tools.serving import serving

BUSY = {"error": "Busy", "detail": "the page has to ask again"}


def test_a_hint_and_an_undo_that_needs_the_other_s_consent(api, tab):
    game = api.start(moves="121212")
    yellow = tab(address_of(api, game))
    button(yellow, "Hint").click()
    advice(yellow).to_have_text("Column 1 wins in 1 move.")
    expect(yellow.get_by_label("Column 1, best")).to_be_visible()
    yellow.keyboard.press("u")
    discs(yellow).to_have_count(5)
    advice(yellow).to_be_empty()

    red = tab(address_of(api, game, 2), "phone")
    drop(red, "7")
    expect(yellow.get_by_label("Yellow", exact=True)).to_be_checked()
    button(red, "Undo").click()
    button(yellow, "Refuse").click()
    alert(red).to_contain_text("wants the move to stand")
    button(red, "Undo").click()
    expect(button(red, "Cancel")).to_be_visible()
    assert api.read(game)["moveString"] == "121217"
    button(yellow, "Allow").click()
    discs(red).to_have_count(5)
    expect(red.locator(".request")).to_be_hidden()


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


def test_the_analysis_loses_no_move_and_takes_any_size(api, tab):
    page = tab(api.address + "/play/nobody")
    held = []
    page.route("**/position?*", lambda route: held.append(route), times=1)
    visit(page, "/analyse?moves=12&cols=5&rows=4")
    page.keyboard.type("44")
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    discs(page).to_have_count(4)
    page.keyboard.type("4453")
    moves = expect(page.get_by_label("Moves, such"))
    moves.to_have_value("12444453")

    button(page, "One move back").dblclick()
    moves.to_have_value("124444")
    button(page, "One move on").click()
    moves.to_have_value("1244445")
    page.keyboard.press("1")
    expect(button(page, "One move on")).to_be_disabled()

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("navigator.clipboard.writeText('3321')")
    page.get_by_label("Moves, such").press("Control+v")
    discs(page).to_have_count(4)
    moves.to_have_value("3321")

    visit(page, "/analyse?cols=12&moves=12,1")
    advice(page).to_contain_text("up to 7 columns by 6 rows")
    expect(page.locator(".column")).to_have_count(12)
    expect(page.get_by_label("Columns")).to_have_value("12")
    page.keyboard.press("0")
    moves.to_have_value("12,1,10")
    visit(page, "/analyse?cols=99")
    advice(page).to_contain_text("That is no position: cols")
    expect(page.get_by_label("Columns")).to_have_value("7")


def test_a_shared_position_opens_on_another_device(tab):
    with serving(ScriptedWire(), token="secret", wait=False) as address:
        page = tab(address + "/analyse?moves=121&cols=5&rows=4&first=red&token=secret")
        drop(page, "2")
        button(page, "Share").click()
        expect(page.get_by_alt_text("QR code")).to_be_visible()
        phone = tab(page.get_by_label("open this address").input_value(), "phone")
        expect(phone.get_by_label("Moves, such")).to_have_value("1212")
        verdict(phone).to_have_text("Red to move")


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

    visit(page, "/analyse?moves=4453")
    advice(page).to_have_text("Every move loses; column 3, 6 or 7 lasts longest, 36 moves.")
    visit(page, address_of(api, api.start(moves="41414")))
    button(page, "Hint").click()
    advice(page).to_have_text("Every move loses against best play. Column 4 lasts longest.")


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


def test_the_strength_is_that_of_the_player_who_began_the_game(own_api, tab):
    """A player without a name is Yellow, and not the one at the knob."""
    record = {"status": None}
    while record["status"] != "won":
        game = own_api.start(level="auto", rows=4, cols=4)
        own_api.patch(game, json={"playerNames": {"1": "Ada"}})
        while not (record := own_api.read(game))["isGameOver"]:
            if record["activePlayer"] == 1:
                own_api.patch(game, json={"column": min(range(4), key=record["moves"].count)})
    strength = own_api.read("/progress?name=Yellow")["strength"]
    assert strength != own_api.read("/progress")["strength"]
    page = tab(address_of(own_api, game))
    moved = "risen" if record["winner"] == 1 else "fallen"
    advice(page).to_have_text(f"Auto's strength against Yellow has {moved} from 25 to {strength}.")
    page.get_by_role("link", name="All games").click()
    expect(page.locator(".progress")).to_contain_text(f"Strength {strength} of 100")
    page.get_by_label("Player 1's name").fill("Ada")
    page.keyboard.press("Tab")
    expect(page.locator(".progress")).to_contain_text("Strength 25 of 100")
