"""Several devices at one game."""

from playwright.sync_api import expect

from tests.player import YELLOW_WINS
from tests.web.hands import address_of, button, game_on, seat, verdict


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
        assert game_on(page) == game_on(red) != game
    assert api.read("/game?which=active")["total"] == 1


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
