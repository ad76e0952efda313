import os
import subprocess
import sys
import zipfile
from importlib import metadata

from hatchling.builders.wheel import WheelBuilder

from connect4.install import manifest
from host_sim.paths import ROOT
from tools import bootstrap


def test_make_flash_installs_every_package_that_it_imports():
    needs, command, _ = bootstrap.TASKS["flash"]
    module, *words = command.split()
    command = [sys.executable, "-X", "importtime", "-m", module, *words, "--image", "no.uf2"]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stderr
    assert "no.uf2" in said
    imported = {line.split()[-1] for line in said.partition(" site\n")[2].splitlines()}
    packages = metadata.packages_distributions()
    used = {name.replace("_", "-") for top in imported for name in packages.get(top, ())}
    assert "mpremote" in used and used <= {*needs, "connect4-led"}


def test_the_wheel_works_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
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
