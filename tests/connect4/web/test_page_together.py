"""Several devices at one game."""

from playwright.sync_api import expect

from connect4.web.simulated import SimulatedWire
from tests.connect4.web.hands import (
    address_of,
    alert,
    button,
    discs,
    drop,
    game_on,
    seat,
    verdict,
    visit,
)
from tests.connect4.web.rig import Client
from tests.player import YELLOW_WINS
from tools.serving import serving


def question(page):
    return page.get_by_role("group", name="Whom do you play here?")


def score(page):
    return expect(page.get_by_role("group", name="The match's score"))


def invitation(page, label):
    button(page, "Invite").click()
    page.get_by_role("dialog").get_by_label(label, exact=True).check()
    address = page.get_by_role("textbox").input_value()
    button(page, "Done").click()
    return address


def rename(page, player, name):
    page.get_by_label(f"Player {player}").fill(name)
    page.keyboard.press("Enter")
    expect(seat(page, name)).to_be_attached()


def test_invited_seats_last_and_come_along_to_one_rematch(api, tab):
    game = api.start()
    yellow = tab(address_of(api, game))
    first = tab(invitation(yellow, "Red"), "phone")
    expect(seat(first, "Red")).to_be_checked()
    expect(seat(yellow, "Yellow")).to_be_checked()
    first.close()
    red = tab(address_of(api, game), "phone")
    expect(seat(red, "Red")).to_be_checked()
    watcher = tab(invitation(yellow, "Watch"))
    expect(seat(watcher, "Watch")).to_be_checked()
    expect(watcher.locator(".controls button:visible")).to_have_text(["Invite"])

    for page in (yellow, red):
        button(page, "Rename").click()
    rename(yellow, 1, "Ada")
    rename(red, 2, "Bo")
    assert api.play(game, YELLOW_WINS)["playerNames"] == {"1": "Ada", "2": "Bo"}

    button(red, "Play again").click()
    for page, label in [(yellow, "Ada"), (red, "Bo"), (watcher, "Watch")]:
        verdict(page).to_have_text("Bo to move")
        expect(seat(page, label)).to_be_checked()
        score(page).to_have_text("Bo 0 : 1 Ada")
        assert game_on(page) == game_on(red) != game
    assert api.read("/game?which=active")["total"] == 1


def test_a_match_s_score_outlasts_a_reload_and_a_restart(tab, tmp_path):
    with serving(SimulatedWire(tmp_path)) as address, Client(address) as api:
        page = tab(address_of(api, api.start()))
        for moves, after in [
            (YELLOW_WINS, "Yellow 1 : 0 Red"),
            (YELLOW_WINS, "Red 1 : 1 Yellow"),
            ("7" + YELLOW_WINS, "Yellow 1 : 2 Red"),
        ]:
            api.play(game_on(page), moves)
            score(page).to_have_text(after)
            button(page, "Play again").click()
            discs(page).to_have_count(0)
    with serving(SimulatedWire(tmp_path), port=int(address.rpartition(":")[2])):
        page.reload()
        score(page).to_have_text("Red 2 : 1 Yellow")


def test_given_seats_are_respected_and_a_lapsed_undo_is_told(api, tab):
    game = api.start(moves="44")
    host = tab(address_of(api, game))
    button(host, "Invite").click()
    host.keyboard.press("Escape")
    expect(seat(host, "Watch")).to_be_checked()
    button(question(host), "Yellow").click()
    expect(question(host)).to_be_hidden()

    guest = tab(api.address, "phone")
    guest.get_by_role("region", name="Resume").get_by_role("link").click()
    expect(question(guest)).to_be_visible()
    guest.keyboard.press("1")
    alert(guest).to_have_text("Choose first whom you play")
    button(question(guest), "Red").click()
    button(guest, "Undo").click()
    expect(button(host, "Allow")).to_be_visible()
    drop(host, "5")
    alert(guest).to_contain_text("your request to undo has lapsed")

    # A seat stays given while its device is away.
    visit(host, "/")
    seat(guest, "Watch").check()
    seat(guest, "Both").check()
    button(guest, "Undo").click()
    expect(guest.get_by_role("main")).to_contain_text("Waiting for the other player")
    assert api.read(game)["moveString"] == "445"
    button(guest, "Cancel").click()
    seat(guest, "Red").check()
    seat(guest, "Both").check()
    button(guest, "Undo").click()
    discs(guest).to_have_count(2)


def test_at_the_limit_the_oldest_game_is_ended_unless_it_has_moved_or_ended(api, tab):
    games = [api.start() for _ in range(32)]
    page = tab(api.address)
    expect(page.get_by_role("region", name="Resume")).to_contain_text("1 of 4")
    button(page, "Start").click()
    expect(page.get_by_role("dialog")).to_contain_text("holds 32 games")
    api.play(games[0], "4")
    button(page, "End and start").click()
    expect(page.get_by_role("dialog")).to_contain_text("is spared")
    api.delete(games[1])  # another device confirms first
    button(page, "End and start").click()
    verdict(page).to_have_text("Yellow to move")
    assert [game for game in games if api.read(game)["isGameOver"]] == [games[1]]

    page.go_back()
    button(page, "Start").click()
    button(page, "End and start").click()
    verdict(page).to_have_text("Yellow to move")
    assert [game for game in games if api.read(game)["isGameOver"]] == games[1:3]
