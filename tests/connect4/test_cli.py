import subprocess
import sys

import pytest

from connect4 import cli
from host_sim.paths import ROOT
from tools import bootstrap

PACKAGES = {*bootstrap.PLAY, *bootstrap.WEB, *bootstrap.UF2}
MODULES = {"pyserial": "serial", "littlefs-python": "littlefs"}


def run_without(packages, code):
    blocked = [MODULES.get(name, name.replace("-", "_")) for name in packages]
    script = f"import sys; sys.modules.update(dict.fromkeys({blocked})); {code}"
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


def test_it_names_its_version(run):
    assert run("--version") == (0, [f"connect4 {bootstrap.project()['version']}"], "")


def test_help_needs_no_package():
    run_without(PACKAGES, "from connect4 import cli; cli.main(['web', '--help'])")


@pytest.mark.parametrize("needs", ["PLAY", "FLASH", "UF2"])
def test_a_task_needs_only_the_packages_that_it_installs(needs):
    packages, modules = getattr(bootstrap, needs), []
    for task, (wanted, command, _) in bootstrap.TASKS.items():
        if wanted == packages:
            file = ["x"] if task in ("bot", "restore") else []
            function = cli.parse(command.split()[1:] + file).function
            modules.append("connect4." + function.partition(":")[0])
    run_without(PACKAGES - set(packages), "import " + ", ".join(modules))


@pytest.mark.parametrize("line", ["--seed 7 run", "run --seed 7", "--seed 1 match easy --seed 7"])
def test_a_seed_may_come_before_or_after_the_command(line):
    assert cli.parse(line.split()).seed == 7


def test_a_list_may_stand_on_both_sides_of_an_option():
    assert cli.parse("analyse 4 --json 44 445".split()).moves == ["4", "44", "445"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--clean web", "the options of web go after it"),
        ("--flash x flash", "the options of flash go after it"),
        ("--clean run --flash x", "rule each other out"),
        ("doctor now", "unrecognized arguments: now"),
    ],
)
def test_a_wrong_line_is_refused(line, cause, capsys):
    with pytest.raises(SystemExit, match="2"):
        cli.parse(line.split())
    assert cause in capsys.readouterr().err
