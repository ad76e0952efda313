import io
import json
import os
import subprocess
import sys
import urllib.request
import zipfile

import mpremote.main
from hatchling.builders.wheel import WheelBuilder

from connect4.install import flash, manifest, program, rotary
from host_sim.paths import ROOT
from tools import package_json as mip


def test_package_json_lists_todays_files():
    assert mip.PACKAGE_JSON.read_text("utf-8") == mip.package_json(), "run `make package-json`"


def test_mip_installs_the_game_and_flash_can_upgrade_it(pico, monkeypatch, rotary_folder):
    library = {name: (rotary_folder / name).read_bytes() for name in rotary.SHA256}
    urls = [[name, f"github:{manifest.ROTARY_REPOSITORY}/{name}"] for name in library]
    pages = library | {"package.json": json.dumps({"urls": urls}).encode()}
    github = {f"{rotary.SOURCE}/{name}": data for name, data in pages.items()}
    monkeypatch.setattr(urllib.request, "urlopen", lambda url: io.BytesIO(github[url]))
    with pico.plugged_in() as port:
        words = ["connect", port, "mip", "install", "--target", "/", str(mip.PACKAGE_JSON)]
        monkeypatch.setattr(sys, "argv", ["mpremote", *words])
        assert mpremote.main.main() == 0
    sources = program.build(rotary_folder, editable=True)
    assert pico.files() == {path.removeprefix("/lib"): data for path, data in sources.items()}

    assert pico.run(flash.main, "--rotary", rotary_folder) == 0
    kept = {"/" + name.replace(".", ".kept1."): data for name, data in library.items()}
    assert pico.files() == program.build(rotary_folder) | kept


def test_the_wheel_works_from_any_folder(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")

    def python(*words):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        return subprocess.check_output([sys.executable, *words], env=environment, text=True)

    assert "BBBBBBBB\n...Y...B" in python("-m", "host_sim", "run", "show")
    listing = (
        "from connect4.install.manifest import *; print(*map(str, shipped().values()), sep='\\n')"
    )
    packaged = python("-c", listing).splitlines()
    assert len(packaged) == len(manifest.shipped())
    assert all(os.path.isfile(path) and path.startswith(str(tmp_path)) for path in packaged)
    for page in (ROOT / "connect4").rglob("*.html"):
        assert (tmp_path / "site" / page.relative_to(ROOT)).is_file()
