"""Redraws docs/pictures/web.png: the start page on a desktop, beside a won game on a phone."""

import contextlib
import io
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import httpx
from PIL import Image
from playwright.sync_api import Browser, sync_playwright

from connect4.web.simulated import SimulatedWire
from tools.serving import serving

_HEIGHT, _DESKTOP, _PHONE, _GAP = 850, 1040, 390, 12
_FLAGS = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # Without a screen, these only cost time: a GPU in software, and pages for the window's parts.
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-site-isolation-trials",
    "--disable-features=SpareRendererForSitePerProcess,InitialWebUI,WebUIReloadButton,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,BackForwardCache,RenderDocument,"
    # That list replaces Playwright's own, from which these come.
    "PaintHolding,HttpsUpgrades,LensOverlay,MediaRouter,OptimizationHints,"
    "NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch",
]


def chromium_options() -> dict[str, Any]:
    """For the Chromium on PATH."""
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return {
        "executable_path": shutil.which("chromium"),
        "args": _FLAGS,
        "chromium_sandbox": not as_root,
    }


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        with contextlib.closing(playwright.chromium.launch(**chromium_options())) as browser:
            yield browser


def _play(client: httpx.Client, moves: str) -> str:
    game = client.post("/game", json={"playerNames": {"1": "Chick", "2": "Crab"}}).json()["id"]
    for digit in moves:
        client.patch(f"/game/{game}", json={"column": int(digit) - 1}).raise_for_status()
    return game


def _shoot(browser: Browser, address: str, width: int, awaited: list[str]) -> Image.Image:
    page = browser.new_page(viewport={"width": width, "height": _HEIGHT}, reduced_motion="reduce")
    page.goto(address)
    for selector in awaited:
        page.wait_for_selector(selector)
    return Image.open(io.BytesIO(page.screenshot()))


def save(target: Path) -> int:
    if not shutil.which("chromium"):
        print("The page's picture needs `chromium` on PATH.", file=sys.stderr)
        return 2
    with (
        tempfile.TemporaryDirectory() as flash,
        serving(SimulatedWire(Path(flash), seed=1)) as address,
        httpx.Client(base_url=address, trust_env=False) as client,
        chromium() as browser,
    ):
        _play(client, "44352")
        won = _play(client, "76654554344")
        start = _shoot(browser, address, _DESKTOP, [".lit", ".totals dt", "[href^='/play']"])
        game = _shoot(browser, f"{address}/play/{won}?seat=both", _PHONE, ["text=You play"])
    sheet = Image.new("RGB", (_DESKTOP + _GAP + _PHONE, _HEIGHT), "white")
    sheet.paste(start, (0, 0))
    sheet.paste(game, (_DESKTOP + _GAP, 0))
    sheet.quantize(255, Image.Quantize.FASTOCTREE).save(target, optimize=True)
    return 0
