"""The manual lists the routes that the server has."""

import re

from host_sim.paths import ROOT


def test_every_route_is_described(api):
    paths = {
        re.sub(r"{(\w+)}", lambda found: found[1].upper(), path): methods
        for path, methods in api.get("/openapi.json").json()["paths"].items()
    }
    routes = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    web = (ROOT / "docs" / "web.md").read_text("utf-8")
    assert set(re.findall(r"`([A-Z]+ /[\w/]+)`", web)) == routes
