"""The manual names what the product has, and its examples and links work."""

import doctest
import re

import pytest

from connect4 import cli
from firmware.game import Games, errors
from firmware.settings.options import OPTIONS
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


def test_every_field_of_a_state_is_listed():
    table = page("api.md").split("## The state")[1].split("## ")[0]
    first_cells = " ".join(re.findall(r"^\| (.*?) \|", table, re.M))
    assert set(re.findall(r"`(\w+)`", first_cells)) == set(Games().create_game("a", "Ada", "red"))


def test_every_json_rpc_method_is_described(board):
    methods = set(board.chip._runtime.load("firmware.console.rpc").METHODS)
    assert methods - set(re.findall(r"`(\w+)\(", page("api.md") + page("console.md"))) == set()


def test_every_command_and_option_is_described(capsys):
    def help_of(*command):
        with pytest.raises(SystemExit):
            cli.main([*command, "--help"])
        return capsys.readouterr().out

    commands = re.findall(r"^    (\w+)  ", help_of(), re.M)
    usages = "".join(help_of(*name.split()).split("\n\n")[0] for name in ["", *commands])
    manual = "".join(page(path.name) for path in DOCS.glob("*.md"))
    words = commands + re.findall(r"--[a-z-]+", usages)
    assert [word for word in words if word not in manual] == []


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
