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
    invitation,
    question,
    seat,
    verdict,
    visit,
    you,
)
from tests.connect4.web.rig import Client
from tests.player import YELLOW_WINS
from tools.serving import serving


def score(page):
    return expect(page.get_by_role("group", name="The match's score"))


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
    red = tab(address_of(api, game, None), "phone")
    expect(seat(red, "Red")).to_be_checked()
    watcher = tab(invitation(yellow, "Watch"), "laptop")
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
        you(page).to_have_text("You play both sides")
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


def test_an_invitation_gives_one_side_and_never_moves_its_host(api, tab):
    game = api.start(moves="44", playerNames={"1": "Sam", "2": "sam"})
    host = tab(address_of(api, game, None))
    answers = expect(question(host).get_by_role("button"))
    answers.to_have_text(["Sam yellow", "sam red", "Both", "Watch"])
    host.keyboard.press("1")
    alert(host).to_have_text("Choose first whom you play")
    button(question(host), "Both").click()
    you(host).to_have_text("You play both sides")
    button(host, "Invite").click()
    address = host.get_by_role("textbox").input_value()
    host.keyboard.press("Escape")
    you(tab(address)).to_have_text("You play both sides")

    guest = tab(address, "phone")
    you(guest).to_have_text("You play red, as sam")
    host.bring_to_front()
    you(host).to_have_text("You play yellow, as Sam")
    expect(seat(host, "Both")).to_be_disabled()
    button(guest, "Undo").click()
    expect(button(host, "Allow")).to_be_visible()
    drop(host, "5")
    alert(guest).to_contain_text("your request to undo has lapsed")

    # A seat stays taken while its device is away. Its invitation can take it over, when asked to.
    visit(guest, "/")
    third = tab(address_of(api, game, None), "laptop")
    you(third).to_have_text("You are watching")
    expect(question(third)).to_be_hidden()
    seat(host, "Watch").click()
    answers = question(third).get_by_role("button", disabled=True)
    expect(answers).to_have_text(["sam red, taken", "Both"])
    visit(third, address)
    expect(question(third)).to_contain_text("Another device has that seat")
    you(third).to_have_text("You are watching")
    button(third, "Take it over").click()
    drop(third, "6")
    guest.go_back()
    you(guest).to_have_text("You are watching")


def test_a_game_against_the_computer_is_its_starter_s(api, tab):
    owner = tab(api.address)
    button(owner, "Start").click()
    you(owner).to_have_text("You play yellow")
    other = tab(owner.url, "phone")
    you(other).to_have_text("You are watching")
    other.keyboard.press("4")
    alert(other).to_have_text("You are only watching")
    assert api.read(game_on(owner))["moves"] == []


def test_at_the_limit_only_a_chosen_game_is_ended_unless_it_has_moved_or_ended(api, tab):
    def end_the_oldest():
        page.get_by_role("checkbox").first.check()
        button(page, "End and start").click()

    games = [api.start() for _ in range(32)]
    page = tab(api.address)
    expect(page.get_by_role("region", name="Resume")).to_contain_text("1 of 4")
    button(page, "Start").press("Enter")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("holds 32 games")
    page.keyboard.press("Enter")
    alert(dialog).to_have_text("Choose a game to end.")
    api.play(games[0], "4")
    end_the_oldest()
    expect(dialog).to_contain_text("is spared")
    api.delete(games[1])  # another device confirms first
    end_the_oldest()
    verdict(page).to_have_text("Yellow to move")
    assert [game for game in games if api.read(game)["isGameOver"]] == [games[1]]

    page.go_back()
    button(page, "Start").click()
    end_the_oldest()
    verdict(page).to_have_text("Yellow to move")
    assert [game for game in games if api.read(game)["isGameOver"]] == games[1:3]
