"""`make browsers`: Firefox, the page in front of the emulated Pico, webkit.py and thorough.py."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect

from tests.connect4.web.hands import button, discs, drop, fits, verdict, visit
from tests.connect4.web.rig import PATIENCE_S, eventually
from tests.connect4.web.test_page_serial import play_through_a_pulled_cable
from tests.player import YELLOW_WINS
from tools.emulator import board, terminal

# It keeps to loopback, and takes any free port for Marionette.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "marionette.port": 0}


@pytest.fixture
def firefox(tmp_path):
    """Playwright drives only its own build of Firefox, so this one is driven by Marionette."""
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    assert path, "put Firefox on PATH, as `apt install firefox-esr` does"
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items()]
    (tmp_path / "user.js").write_text("".join(lines))
    command = [path, "--headless", "--marionette", "--no-remote", "--profile", tmp_path]
    with subprocess.Popen(command) as process:
        try:
            port = tmp_path / "MarionetteActivePort"
            Wait(None, timeout=120).until(lambda _: port.exists() and port.read_text())
            driver = Marionette("127.0.0.1", int(port.read_text()))
            driver.start_session()
            driver.timeout.implicit = PATIENCE_S
            yield driver
            driver.delete_session()
        finally:
            process.terminate()


def play_and_replay(page):
    page.get_by_label("Friend").check()
    button(page, "Start").click()
    drop(page, YELLOW_WINS[:3])
    page.reload()
    discs(page).to_have_count(3)
    drop(page, YELLOW_WINS[3:], "key")
    verdict(page).to_have_text("Yellow wins!")
    assert fits(page)
    page.get_by_role("link", name="Replay").click()
    page.get_by_role("slider").press("End")
    expect(page.locator(".winning")).to_have_count(4)


def play_the_computer(page):
    page.get_by_role("link", name="Games", exact=True).click()
    page.get_by_label("Computer", exact=True).check()
    page.get_by_label("Easy").check()
    button(page, "Start").click()
    drop(page, "4")
    discs(page).to_have_count(2)
    button(page, "Hint").click()
    expect(page.locator("[data-mark]")).to_have_count(1)
    button(page, "Undo").click()
    discs(page).to_have_count(0)


def ask_the_coach(page):
    visit(page, "/analyse?moves=12121&cols=5&rows=4")
    expect(page.get_by_label("Column 5, loss")).to_be_visible()
    visit(page, "/puzzles")
    expect(page.locator(".advice")).to_have_text("Win with this disc.")


def test_the_main_game_in_firefox(api, firefox):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def shows(words):
        read = "return document.querySelector('.verdict')?.textContent"
        eventually(lambda: firefox.execute_script(read) == words)

    firefox.navigate(api.address)
    find("[value=friend]").click()
    find(".big").click()
    for n, digit in enumerate(YELLOW_WINS):
        shows(("Yellow to move", "Red to move")[n % 2])
        if n < 3:
            find(f".column:nth-child({digit})").click()
        else:
            firefox.actions.sequence("key", "keys").send_keys(digit).perform()
        if n == 3:
            shows("Yellow to move")
            firefox.refresh()
    shows("Yellow wins!")
    grid, cell = find(".grid").rect, find(".cell").rect
    assert grid["width"] == 7 * cell["width"] == 7 * cell["height"] > 200
    find("[href^='/replay']").click()
    find("[type=range]").send_keys(Keys.END)
    find(".winning")

    find(".logo").click()
    find("[name=opponent][value=computer]").click()
    find(".big").click()
    find(".open .column").click()
    find(".disc[data-colour=red]")
    shows("Yellow to move")


class EmulatedPico:
    """As the rig's Pico, but the real image on the emulated chip."""

    def __init__(self, pico, folder):
        self.port = str(folder / "tty")
        self._pico = pico
        self._cable = ExitStack()

    def plug_in(self):
        pulled = threading.Event()
        self._pico.wait(2000)
        near, far = self._cable.enter_context(terminal.pseudo_terminal())
        os.symlink(far, self.port)
        self._cable.callback(os.remove, self.port)
        pool = self._cable.enter_context(ThreadPoolExecutor(1))
        self._cable.callback(pool.submit(terminal.relay, self._pico, near, pulled.is_set).result)
        self._cable.callback(pulled.set)

    def unplug(self):
        self._cable.close()
        self._pico.cut()


@pytest.fixture
def emulated(request, tmp_path):
    with board.EmulatedBoard(board.game_image(request.config.emulator)) as pico:
        cabled = EmulatedPico(pico, tmp_path)
        cabled.plug_in()
        yield cabled, pico
        cabled.unplug()


def test_the_emulated_pico_s_cable_is_pulled_in_a_game(emulated, launch, tab):
    cabled, pico = emulated
    play_through_a_pulled_cable(cabled, launch, tab)
    assert b"Traceback" not in pico.usb


def test_a_browser_plays_on_the_emulated_pico(emulated, launch, tab):
    cabled, pico = emulated
    _, client = launch("--serial", cabled.port)
    page = tab(client.address, "phone")
    expect(page.get_by_text("Your Pico, live")).to_be_visible()
    play_and_replay(page)
    play_the_computer(page)
    ask_the_coach(page)
    notes = client.read("/review?moves=1212131&cols=5&rows=4")["notes"]
    assert (notes[0]["move"], notes[0]["why"]) == (6, "missed_block")
    assert not client.post(client.start(rules="pop_out", moves="45") + "/hint").json()["proven"]
    page.get_by_role("link", name="Board").click()
    for name in ("Turn right", "Press the knob"):
        button(page, name).click()
    expect(page.get_by_role("link", name="Join this game")).to_be_visible()
    assert client.patch("/game/knob", json={"column": 0}).status_code == 200
    expect(page.locator(".leds i").nth(56)).to_have_class("lit")
    assert pico.resets == [] and b"Traceback" not in pico.usb


def main(argv):
    parser = argparse.ArgumentParser(description=__doc__)
    board.add_options(parser)
    given, rest = parser.parse_known_args(argv)

    class Options:
        def pytest_configure(self, config):
            config.emulator = given

    others = [str(Path(__file__).with_name(name)) for name in ("webkit.py", "thorough.py")]
    return pytest.main([__file__, *others, *rest], [Options()])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
