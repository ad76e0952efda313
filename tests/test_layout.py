"""Imports run one way, as docs/architecture.md draws them. Those for types count too."""

import ast
import graphlib

import pytest

from host_sim.paths import FIRMWARE, ROOT

# A part may import those that come before it.
PARTS = (
    "__init__ system hardware ai game storage settings display coach screens console chores app "
    "trial"
).split()
TYPES = {"collections", "typing"}
PURE = TYPES | {"array", "binascii", "micropython", "struct", "sys"}
FILES = {"json", "os"}
RUNTIME = {"asyncio", "io", "random", "select", "time"}
PINS = {"machine", "neopixel", "rp2", "rotary_irq_rp2"}
ALL = {p.relative_to(FIRMWARE).as_posix(): p.read_text("utf-8") for p in FIRMWARE.rglob("*.py")}
SOURCES = {path: text for path, text in ALL.items() if not path.startswith("cpython/")}
# The same for the desktop.
_CONNECT4 = """
__init__ home notation engine arena analysis memory puzzles options install terminal web stage
export cli __main__
"""
ROOMS = ["host_sim", *(f"connect4.{name}" for name in _CONNECT4.split())]
DESKTOP = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for top in ("host_sim", "connect4")
    for path in (ROOT / top).rglob("*.py")
}


def imports(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def forbidden(path, source):
    part = path.split("/")[0].removesuffix(".py")
    below = PARTS[: PARTS.index(part) + 1] + ["VERSION"]
    below += ["cpython"] if path in ("__init__.py", "game/games.py") else []
    outside = PURE | (FILES if part not in ("ai", "game") else set())
    outside |= RUNTIME if part not in ("ai", "game", "storage", "settings") else set()
    outside |= PINS if part == "hardware" else set()
    outside |= {"gc"} if part == "system" or path == "screens/ui.py" else set()
    outside |= {"builtins"} if path == "coach/meanwhile.py" else set()
    for name in imports(source):
        first, *rest = name.split(".")
        if rest[0] not in below if first == "firmware" else first not in outside:
            yield f"{path} imports {name}"


def in_order(sources):
    """Raises CycleError if the modules import each other in a circle."""
    modules = {"firmware." + path[:-3].replace("/", "."): text for path, text in sources.items()}
    needs = {
        module: {
            m for name in imports(text) for m in (name, name.rpartition(".")[0]) if m in modules
        }
        for module, text in modules.items()
    }
    return list(graphlib.TopologicalSorter(needs).static_order())


def test_the_firmware_imports_only_downwards():
    assert [fault for path, source in SOURCES.items() for fault in forbidden(path, source)] == []


def test_imports_stand_at_the_top_of_their_file():
    inside = {
        path
        for path, text in SOURCES.items()
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        and any(isinstance(inner, ast.Import | ast.ImportFrom) for inner in ast.walk(node))
    }
    inside.remove("game/games.py")  # `Games()` on a desktop; the board never runs that line
    assert inside == {"app.py", "screens/ui.py"}  # for the first picture


def test_no_modules_import_each_other_in_a_circle():
    assert len(in_order(SOURCES)) == len(SOURCES)
    with pytest.raises(graphlib.CycleError):
        in_order(
            {"a.py": "if TYPE_CHECKING:\n from firmware.b import B", "b.py": "import firmware.a"}
        )


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("game/x.py", "import time"),
        ("game/x.py", "def f():\n from firmware.storage import files"),
        ("game/x.py", "if TYPE_CHECKING:\n from firmware.storage.store import FlashStore"),
        ("screens/x.py", "from firmware.console import calls"),
        ("screens/x.py", "from machine import Pin"),
        ("app.py", "import gc"),
        ("app.py", "import host_sim"),
    ],
)
def test_the_check_sees_an_import_the_wrong_way(path, source):
    assert len(list(forbidden(path, source))) == 1


def upward(path, source):
    """The desktop's imports that run the wrong way."""

    def floor(name):
        return next((at for at, room in enumerate(ROOMS) if f"{name}.".startswith(f"{room}.")), -1)

    own = floor(path.removesuffix(".py").replace("/", "."))
    assert own >= 0, f"{path} is in no room"
    return [f"{path} imports {name}" for name in imports(source) if floor(name) > own]


def test_the_desktop_imports_only_downwards():
    found = [fault for path, source in DESKTOP.items() for fault in upward(path, source)]
    assert found == ["host_sim/__main__.py imports connect4.cli.main"]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("host_sim/x.py", "from connect4.notation import move_strings"),
        ("connect4/engine/x.py", "def f():\n from connect4 import analysis"),
        ("connect4/install/x.py", "import connect4.web.link"),
    ],
)
def test_the_check_sees_an_import_from_a_room_above(path, source):
    assert len(upward(path, source)) == 1


def test_the_product_imports_neither_the_tools_nor_the_referee():
    names = {name for source in DESKTOP.values() for name in imports(source)}
    assert [name for name in names if name.split(".")[0] in ("bitbully", "tools")] == []


def test_the_firmware_imports_nothing_of_the_desktop():
    names = {name.split(".")[0] for text in ALL.values() for name in imports(text)}
    assert names & {"connect4", "host_sim", "tools"} == set()
