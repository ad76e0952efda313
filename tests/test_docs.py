"""The manual names what the product has, and its examples and links work."""

import doctest
import re

import pytest

from firmware.game import errors
from firmware.storage.options import OPTIONS
from host_sim.paths import ROOT

DOCS = ROOT / "docs"


def page(name):
    return (DOCS / name).read_text("utf-8")


def test_every_setting_is_listed_with_its_default():
    listed = dict(re.findall(r"^\| `(\w+)` \| `?(\w+)`? \|", page("settings.md"), re.M))
    assert listed == {key: str(option[0]).lower() for key, option in OPTIONS.items()}


def test_every_command_is_listed(board):
    names = {line.split()[0] for line in board.ask("help").splitlines()[1:-1]}
    table = page("console.md").split("## Commands")[1].split("## ")[0]
    first_cells = " ".join(re.findall(r"^\| (.*?) \|", table, re.M))
    assert set(re.findall(r"`([a-z]+)", first_cells)) == names


def test_every_error_is_listed_with_its_code():
    listed = {name: int(code) for code, name in re.findall(r"(\d+) \| `(\w+)`", page("api.md"))}
    assert listed == {kind.__name__: kind.code for kind in errors.GameError.__subclasses__()}


def test_the_api_example_runs():
    result = doctest.testfile(str(DOCS / "api.md"), module_relative=False, encoding="utf-8")
    assert (result.failed, result.attempted) == (0, 6)


@pytest.mark.parametrize(
    "path", [ROOT / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda p: p.name
)
def test_every_link_leads_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
