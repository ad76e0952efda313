import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from connect4.web.cable import SerialWire
from connect4.web.simulated import SimulatedWire
from host_sim.paths import FIRMWARE, ROOT
from tests.connect4.web.rig import LOCAL_NAME, PATIENCE_S, Client, Pico, Relay, own_address
from tools.serving import serving

CALM = {"reduced_motion": "reduce"}
TOUCH = {"has_touch": True, "is_mobile": True}
SCREENS = {
    "desktop": {"viewport": {"width": 1024, "height": 720}, **CALM},
    "laptop": {"viewport": {"width": 900, "height": 720}, **CALM},
    "phone": {"viewport": {"width": 360, "height": 740}, **TOUCH, **CALM},
}
# The command with 256 open files. It prints one host, and listens on one address of this machine.
COMMAND = """
import os, pathlib, resource, socket, sys
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
from host_sim import paths
paths.FIRMWARE = pathlib.Path(os.environ["FIRMWARE"])
from connect4 import cli
from connect4.web import command, connections

command._network_addresses = lambda: [os.environ["PRINTED_HOST"]]
socket.gethostname = lambda: os.environ["MACHINE_NAME"]

def listen(host, port):
    assert host == ("0.0.0.0" if "--lan" in sys.argv else "127.0.0.1")
    return connections.Listener(os.environ["LISTEN_ON"], port)

command.Listener = listen
sys.exit(cli.main())
"""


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
def launch(tmp_path):
    """Runs the command as a user does, with a home of its own. Returns it and a client."""
    processes = []

    def start(*options, host="127.0.0.1", firmware=FIRMWARE):
        """`host` is an address of this machine, or LOCAL_NAME."""
        listen_on = "127.0.0.1" if host == LOCAL_NAME else host
        wishes = {
            "FIRMWARE": str(firmware),
            "PRINTED_HOST": host,
            "LISTEN_ON": listen_on,
            "MACHINE_NAME": LOCAL_NAME.removesuffix(".local"),
        }
        process = subprocess.Popen(
            [sys.executable, "-c", COMMAND, "web", "--port", "0", *map(str, options)],
            cwd=ROOT,
            env=os.environ | wishes | {"XDG_DATA_HOME": str(tmp_path), "HOME": str(tmp_path)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        processes.append(process)
        printed = re.search(r"(http://.+)/(?:\?token=(.+))?", process.stdout.readline())
        process.address, address, token = printed[0], *printed.groups()
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        client = Client(address.replace(host, listen_on), headers=headers)
        client.wait_for_board()
        return process, client

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture
def relay(api):
    with Relay(api.address) as relay:
        yield relay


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


def pytest_collection_modifyitems(items):
    """The browser's tests come last: Playwright keeps a loop running that others would trip on."""
    items.sort(key=lambda item: "playwright" in item.fixturenames)


@pytest.fixture(scope="session")
def playwright():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_S * 1000)
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def devices(playwright):
    """For each screen, a device: a window and its spare tabs. Each takes long to open."""
    from tools.pictures.page import chromium_options

    if not shutil.which("chromium"):
        pytest.skip("no browser: put `chromium` on PATH, as `apt install chromium` does")
    options = chromium_options()
    reachable = ", ".join(f"EXCLUDE {host}" for host in ("127.0.0.1", own_address()) if host)
    rules = f"--host-resolver-rules=MAP {LOCAL_NAME} 127.0.0.1, MAP * ~NOTFOUND, {reachable}"
    options["args"] = [*options["args"], rules, "--no-proxy-server"]  # the later rules count
    with closing(playwright.chromium.launch(**options)) as browser:
        yield {name: (browser.new_context(**screen), []) for name, screen in SCREENS.items()}


@pytest.fixture
def tab(devices):
    """Opens an address, with nothing remembered. Afterwards, no script may have failed."""
    faults = []

    def note_error(error):
        faults.append(error)

    def note_violation(said):
        if "Security Policy" in said.text:
            faults.append(said)

    def put_away(page, screen, is_plain):
        if page.is_closed():
            return
        page.remove_listener("pageerror", note_error)
        page.remove_listener("console", note_violation)
        page.evaluate("try { localStorage.clear(); sessionStorage.clear() } catch {}")
        page.context.clear_cookies()
        if is_plain and page.viewport_size == SCREENS[screen]["viewport"]:
            page.goto("about:blank")
            devices[screen][1].append(page)
        else:
            page.close()

    def open_tab(address, screen="desktop", motion=False, script="", clock=False):
        """With `clock`, the page's time can be moved on, and its window is a new one."""
        window, spare = devices[screen]
        if clock:
            window = stack.enter_context(window.browser.new_context(**SCREENS[screen]))
            window.clock.install()
        is_plain = not (motion or script or clock)
        page = spare.pop() if is_plain and spare else window.new_page()
        page.bring_to_front()  # behind another tab, it would draw one frame a second
        stack.callback(put_away, page, screen, is_plain)
        if motion:
            page.emulate_media(reduced_motion="no-preference")
        if script:
            page.add_init_script(script)
        page.on("pageerror", note_error)
        page.on("console", note_violation)
        page.goto(address)
        return page

    with ExitStack() as stack:
        yield open_tab
    assert faults == []
