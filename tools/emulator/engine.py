"""Starting the emulator under Node.js. Its two libraries are installed on first use."""

import contextlib
import shutil
import subprocess
import tempfile
from pathlib import Path

from connect4.install.downloads import cache_folder
from connect4.install.errors import InstallError

_LIBRARIES = ("rp2040js@1.4.3", "rp2350js@2.0.1")  # the second has both chips' boot ROMs


def _program(name: str) -> str:
    found = shutil.which(name)
    if not found:
        raise InstallError(f"The emulator needs Node.js 18 or later, and `{name}` is not on PATH.")
    return found


def libraries_folder() -> Path:
    home = cache_folder() / "+".join(_LIBRARIES)
    if home.exists():
        return home
    names = " and ".join(_LIBRARIES)
    print(f"Installing {names}", flush=True)
    home.parent.mkdir(parents=True, exist_ok=True)
    # Moved into place when whole, so that an interrupted or a simultaneous run does no harm.
    with tempfile.TemporaryDirectory(dir=home.parent) as temporary:
        fresh = Path(temporary, "libraries")
        fresh.mkdir()
        quietly = ["--no-audit", "--no-fund", "--ignore-scripts", "--loglevel=error"]
        if subprocess.call([_program("npm"), "install", "--prefix", fresh, *quietly, *_LIBRARIES]):
            raise InstallError(f"npm could not install {names}, for the reason above.")
        with contextlib.suppress(OSError):
            fresh.rename(home)
    return home


def start(chip: str) -> subprocess.Popen[str]:
    """`chip` is "rp2040" or "rp2350"."""
    command = [_program("node"), Path(__file__).with_name("wiring.mjs"), libraries_folder(), chip]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
