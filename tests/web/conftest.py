import os
import shutil
from contextlib import ExitStack

import pytest

from connect4.web.background import serving
from connect4.web.cable import SerialWire
from connect4.web.simulated import SimulatedWire
from tests.web.rig import PATIENCE_S, Client, Pico

SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True},
}


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    with serving(SimulatedWire(tmp_path_factory.mktemp("flash"), seed=1)) as address:
        yield address


@pytest.fixture
def api(shared_server):
    """A client of a simulated board that has no active game."""
    with Client(shared_server) as client:
        yield client
        client.end_all()


@pytest.fixture
def own_api(tmp_path):
    """Likewise, of a board that is new."""
    with serving(SimulatedWire(tmp_path, seed=1)) as address, Client(address) as client:
        yield client


@pytest.fixture
def pico(tmp_path):
    if not hasattr(os, "openpty"):
        pytest.skip("this system has no pseudo-terminals")
    pico = Pico(tmp_path)
    yield pico
    pico.unplug()


@pytest.fixture
def unplugged(pico):
    """A client of a server for the port where `pico` will be."""
    with serving(SerialWire(pico.port), wait=False) as address, Client(address) as client:
        yield client


@pytest.fixture
def cabled(pico):
    pico.plug_in()
    with serving(SerialWire(pico.port)) as address, Client(address) as client:
        yield client


# By module, since Playwright keeps an event loop running that other tests would trip over.
@pytest.fixture(scope="module")
def devices():
    """A browser window for each screen. They are kept, since each takes long to open."""
    from playwright.sync_api import expect

    from tools.pictures.page import chromium

    if not shutil.which("chromium"):
        pytest.skip("no browser: put `chromium` on PATH, as `apt install chromium` does")
    expect.set_options(timeout=PATIENCE_S * 1000)
    with chromium() as browser:
        windows = {name: browser.new_context(**screen) for name, screen in SCREENS.items()}
        for window in windows.values():
            window.new_page()
        yield windows


@pytest.fixture
def tab(devices):
    """Opens an address, with nothing remembered. Afterwards, no script may have failed."""
    faults = []

    def open_tab(address, screen="desktop", motion="reduce", script=""):
        page = devices[screen].new_page()
        stack.callback(page.close)
        stack.callback(page.context.clear_cookies)
        stack.callback(page.evaluate, "localStorage.clear()")
        page.emulate_media(reduced_motion=motion)
        page.add_init_script(script)
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said))
        page.goto(address)
        return page

    with ExitStack() as stack:
        yield open_tab
    assert faults == []
