"""The page in Firefox, and in front of the emulated Pico: `make browsers`."""

import argparse
import shutil
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx
import pytest
from playwright.sync_api import expect

from tests.player import YELLOW_WINS
from tests.web.hands import button, discs, drop, fits, verdict
from tests.web.rig import Client, eventually
from tools.emulator import board, terminal

OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0}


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


def test_the_main_game_in_firefox(api, playwright):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    assert path, "put Firefox on PATH, as `apt install firefox-esr` does"
    options = {"channel": "moz-firefox", "executable_path": path, "firefox_user_prefs": OFFLINE}
    with closing(playwright.firefox.launch(**options)) as firefox:
        page, faults = firefox.new_page(), []
        page.on("pageerror", faults.append)
        page.goto(api.address)
        play_and_replay(page)
        play_the_computer(page)
        assert faults == []


def is_ready(client):
    with suppress(httpx.TransportError):
        return client.get("/totals").status_code == 200


def test_a_browser_plays_on_the_emulated_pico(tab, request):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "connect4", "web", "--port", str(port)]
    done = threading.Event()
    with (
        board.EmulatedBoard(board.game_image(request.config.emulator)) as pico,
        ThreadPoolExecutor(1) as pool,
        Client(f"http://127.0.0.1:{port}") as client,
    ):
        pico.wait(2000)
        pool.submit(
            terminal.run_with_port, pico, [*command, "--serial", terminal.PORT], done.is_set
        )
        try:
            eventually(lambda: is_ready(client))
            page = tab(client.address, "phone")
            expect(page.get_by_text("Your Pico, live")).to_be_visible()
            play_and_replay(page)
            play_the_computer(page)
            page.get_by_role("link", name="Board").click()
            for name in ("Turn right", "Press the knob"):
                button(page, name).click()
            expect(page.get_by_role("link", name="Join this game")).to_be_visible()
            assert client.patch("/game/knob", json={"column": 0}).status_code == 200
            expect(page.locator(".leds i").nth(56)).to_have_class("lit")
            assert pico.resets == [] and b"Traceback" not in pico.usb
        finally:
            done.set()


def main(argv):
    parser = argparse.ArgumentParser(description=__doc__)
    board.add_options(parser)
    given, rest = parser.parse_known_args(argv)

    class Options:
        def pytest_configure(self, config):
            config.emulator = given

    return pytest.main([__file__, *rest], [Options()])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
