"""`make package-json`: writes the list of files that `mpremote mip install` reads."""

import json
import tomllib

from connect4.install import manifest
from host_sim.paths import ROOT

PACKAGE_JSON = ROOT / "package.json"


def package_json() -> str:
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    # mip copies in this order. With main.py last, a first install that is cut short never runs.
    paths = sorted(manifest.shipped(), key=lambda path: path in manifest.START_SCRIPTS)
    urls = ",\n".join(f"    {json.dumps([path[1:], path[1:]])}" for path in paths)
    rotary = json.dumps([f"github:{manifest.ROTARY_REPOSITORY}", manifest.ROTARY_COMMIT])
    return f'{{\n  "version": "{version}",\n  "deps": [{rotary}],\n  "urls": [\n{urls}\n  ]\n}}\n'


if __name__ == "__main__":
    PACKAGE_JSON.write_text(package_json(), "utf-8", newline="\n")
    print(f"Wrote {PACKAGE_JSON}")
