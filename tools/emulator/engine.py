"""Starting rp2040js under Node.js, installed on first use."""

import shutil
import subprocess
from pathlib import Path

from connect4.install.downloads import cache_folder
from connect4.install.errors import InstallError

RP2040JS = "rp2040js@1.4.3"


def _program(name: str) -> str:
    found = shutil.which(name)
    if not found:
        raise InstallError(f"The emulator needs Node.js 18 or later, and `{name}` is not on PATH.")
    return found


def _library() -> Path:
    home = cache_folder() / RP2040JS
    entry = home / "node_modules" / "rp2040js" / "dist" / "esm" / "index.js"
    if not entry.exists():
        print(f"Installing {RP2040JS}", flush=True)
        home.mkdir(parents=True, exist_ok=True)
        quietly = ["--no-audit", "--no-fund", "--ignore-scripts", "--loglevel=error"]
        if subprocess.call([_program("npm"), "install", "--prefix", str(home), *quietly, RP2040JS]):
            raise InstallError(f"npm could not install {RP2040JS}, for the reason above.")
    return entry


def start() -> subprocess.Popen[str]:
    command = [_program("node"), str(Path(__file__).with_name("wiring.mjs")), str(_library())]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
