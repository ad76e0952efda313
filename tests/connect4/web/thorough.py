"""Checks of the page and the API that are too long for every run: part of `make browsers`."""

import json
import re
import subprocess
import sys

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.connect4.web.hands import address_of, button, discs, drop, game_on, verdict, visit, you
from tests.connect4.web.rig import DRAW_4X4, LOCAL_NAME
from tests.connect4.web.test_files import CLUB
from tests.connect4.web.test_page_files import choose_file
from tests.connect4.web.test_page_lan import play_over_the_network
from tests.connect4.web.test_page_seats import walk
from tests.player import YELLOW_WINS
from tools.pictures.page import chromium_options

# Keeps the pitch of every note that is started.
EAR = """
    window.notes = [];
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) {
      notes.push(Math.round(this.frequency.value));
      start.call(this, at);
    };
"""
# On a full board, the search would take most of the time.
SMALL_BOARDS = """
[[operations]]
include-path = ["/analysis", "/review"]
parameters = { cols = 4, rows = 4 }

[[operations]]
include-path = "/game/{id}/hint"
parameters = { id = "SMALL" }
"""


def heard(page):
    return page.evaluate("notes.splice(0)")


def test_the_keyboard_alone_plays_the_computer_to_the_end(api, tab):
    page = tab(api.address)
    page.get_by_label("Player 1's name").wait_for()
    for key in ["Tab"] * 8 + ["ArrowRight", "Tab", "Tab", "Tab", "4", "Tab", "4", "Tab", "Enter"]:
        page.keyboard.press(key)
    verdict(page).to_have_text("Yellow to move")
    game = game_on(page)
    assert [api.read(game)[key] for key in ("level", "cols", "rows")] == ["beginner", 4, 4]
    while not (record := api.read(game))["isGameOver"]:
        page.keyboard.press("ArrowRight")
        label = page.locator(".column:focus").get_attribute("aria-label")
        if len(re.findall("yellow|red", label)) < 4:
            page.keyboard.press("Enter")
            page.locator(".disc").nth(len(record["moves"])).wait_for()
            verdict(page).to_have_text(re.compile("to move|wins|draw"))
    expect(button(page, "Play again")).to_be_visible()
    discs(page).to_have_count(len(record["moves"]))


def test_two_devices_play_and_each_keeps_to_its_seat(api, tab):
    game = api.start(rows=4, cols=4)
    api.play(game, DRAW_4X4[:-4])
    yellow = tab(address_of(api, game), script=EAR)
    you(yellow).to_have_text("You play both sides")
    red = tab(address_of(api, game, 2), "phone")
    you(red).to_have_text("You play red")
    red.locator(".column").first.tap(force=True)
    expect(red.get_by_role("alert")).to_have_text("Yellow to move")
    sounds = []
    for count, page in enumerate([yellow, red] * 2, 13):
        drop(page, DRAW_4X4[count - 1])
        discs(yellow).to_have_count(count)
        discs(red).to_have_count(count)
        sounds.append(heard(yellow))
    verdict(yellow).to_have_text("It's a draw")
    expect(red.locator("[data-mood=draw]")).to_have_count(2)
    assert [] != sounds[0] == sounds[2] != sounds[1] != []
    assert len(sounds[3]) > len(sounds[1])


def test_a_win_is_celebrated_and_the_switches_work(api, tab):
    game = api.start()
    api.play(game, YELLOW_WINS[:-1])
    page = tab(address_of(api, game), motion=True, script=EAR)
    discs(page).to_have_count(6)
    drop(page, "1", "key")
    page.locator(".confetti").wait_for()
    assert len(heard(page)) > 10
    page.get_by_role("switch", name="Music").click()
    assert len(heard(page)) > 40
    page.get_by_role("switch", name="Sounds").click()
    page.get_by_role("switch", name="Music").click()
    button(page, "Play again").click()
    verdict(page).to_have_text("Red to move")
    drop(page, "4", "key")
    verdict(page).to_have_text("Yellow to move")
    assert heard(page) == []


@pytest.mark.parametrize("seed", [2, 3, 4])
def test_seats_hold_over_a_long_walk(tab, tmp_path, seed):
    walk(tab, tmp_path, seed, rounds=4)


def test_axe_finds_nothing(api, tab):
    def check():
        found = page.evaluate("axe.run({ resultTypes: ['violations'] })")
        assert found["passes"] and found["violations"] == []

    game = api.start(moves="445", rules="pop_out", playerNames={"1": "Sam", "2": "Sam"})
    api.patch(game, json={"column": 0})
    api.patch("/player/frog", json={"name": "Sam"})
    number = api.play(api.start(moves="121213", cols=5, rows=4), "1")["number"]
    page = tab(api.address)
    page.evaluate(Axe().axe_script)
    for path, awaited in [
        ("/", ".progress meter"),
        (f"/replay/{number}", ".notes button"),
        ("/analyse?moves=12121&cols=5&rows=4", "[data-mark]"),
        ("/puzzles", ".disc"),
        ("/board", "select"),
        ("/players", ".free"),
        ("/results", ".plot"),
        (address_of(api, game, None), ".question button"),
        (address_of(api, game), ".other"),
    ]:
        visit(page, path)
        page.wait_for_selector(awaited)
        page.locator("details").evaluate_all("all => all.forEach(one => one.open = true)")
        check()
    button(page, "Invite").click()
    check()
    visit(page, "/files")
    choose_file(page, CLUB)
    page.wait_for_selector(".problem")
    page.locator("summary").click()
    check()


def test_without_site_data_the_printed_address_still_plays(launch, playwright, tmp_path):
    server, _ = launch("--lan")
    profile = tmp_path / "profile" / "Default"
    profile.mkdir(parents=True)
    blocked = {"profile": {"default_content_setting_values": {"cookies": 2}}}
    (profile / "Preferences").write_text(json.dumps(blocked))
    with playwright.chromium.launch_persistent_context(
        profile.parent, **chromium_options()
    ) as window:
        page = window.pages[0]
        page.goto(server.address)
        assert page.locator(".qr").evaluate("image => image.decode().then(() => true)")
        page.get_by_label("Friend").check()
        button(page, "Start").click()
        drop(page, "45")
        page.reload()
        discs(page).to_have_count(2)
        verdict(page).to_have_text("Yellow to move")
        assert window.cookies() == []


def test_the_machine_s_local_name_serves_as_its_address_does(launch, tab):
    play_over_the_network(launch, tab, LOCAL_NAME)


def test_schemathesis_finds_no_5xx_and_no_answer_outside_the_description(own_api, tmp_path):
    own_api.play(own_api.start(), "44")
    small = own_api.read(own_api.start(cols=4, rows=4))["id"]
    (tmp_path / "schemathesis.toml").write_text(SMALL_BOARDS.replace("SMALL", small))
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", own_api.address + "/openapi.json"]
    options = ["--checks", checks, "--seed", "1", "--no-color"]
    options += ["--phases", "coverage,fuzzing", "--max-examples", "20"]
    done = subprocess.run(command + options, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Tested: 28" in done.stdout
