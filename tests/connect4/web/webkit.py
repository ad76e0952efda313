"""The page in WebKitGTK, which has Safari's engine: part of `make browsers`."""

import os
import shutil
import signal
import socket
import subprocess
from contextlib import suppress

import httpx
import pytest

from tests.connect4.web.rig import PATIENCE_S, Client, eventually, own_address
from tests.player import YELLOW_WINS


class WebDriver:
    """Playwright drives only its own build of WebKit, so this one is driven by WebDriver."""

    def __init__(self, client):
        self._client = client
        self._session = "/session"
        wishes = {"timeouts": {"implicit": PATIENCE_S * 500}, "proxy": {"proxyType": "direct"}}
        self._session += "/" + self.do("", capabilities={"alwaysMatch": wishes})["sessionId"]

    def do(self, command, **body):
        response = self._client.post(self._session + command, json=body)
        assert response.status_code == 200, response.text
        return response.json()["value"]

    def find(self, selector):
        (element,) = self.do("/element", using="css selector", value=selector).values()
        return f"/element/{element}"

    def click(self, selector):
        self.do(self.find(selector) + "/click")

    def evaluate(self, expression):
        return self.do("/execute/sync", script=f"return {expression}", args=[])

    def shows(self, selector, words):
        read = f"document.querySelector('{selector}')?.textContent ?? ''"
        eventually(lambda: words in self.evaluate(read))


def answers(client):
    with suppress(httpx.TransportError):
        return client.get("/status").status_code == 200


@pytest.fixture
def webkit(tmp_path):
    for program in ("WebKitWebDriver", "xvfb-run"):
        assert shutil.which(program), f"no {program}: `apt install webkit2gtk-driver xvfb xauth`"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
    environment = os.environ | {"HOME": str(tmp_path), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    with (
        subprocess.Popen(command, env=environment, start_new_session=True) as process,
        Client(f"http://127.0.0.1:{port}") as client,
    ):
        try:
            eventually(lambda: answers(client))
            yield WebDriver(client)
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def test_a_match_and_the_knob_in_webkit(launch, webkit):
    server, _ = launch("--lan", host=own_address() or "127.0.0.1")
    webkit.do("/url", url=server.address)
    webkit.click("label:has([value=friend])")
    webkit.click(".big")
    for n, digit in enumerate(YELLOW_WINS):
        webkit.shows(".verdict", ("Yellow to move", "Red to move")[n % 2])
        if n == 3:
            webkit.do("/refresh")
        webkit.click(f".open .column:nth-child({digit})")
    webkit.shows(".verdict", "Yellow wins!")
    grid, cell = (
        webkit.evaluate(f"document.querySelector('{part}').offsetWidth")
        for part in (".grid", ".cell")
    )
    assert grid == 7 * cell > 200
    webkit.click(".controls .primary")
    webkit.shows(".score", "Red 0 : 1 Yellow")

    webkit.click("nav [href='/board']")
    webkit.shows(".caption", "play the computer")
    webkit.click("[aria-label='Turn right']")
    webkit.click(".cap")
    webkit.shows(".caption", "Yellow to move")
    webkit.click(".long")
    webkit.shows(".caption", "Paused")
