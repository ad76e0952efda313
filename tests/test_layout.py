"""Imports run one way, as docs/architecture.md draws them."""

import ast

import pytest

from host_sim.paths import FIRMWARE, ROOT

# What each part of the firmware may import, besides itself. Imports for types alone are free.
PARTS = {
    "ai": set(),
    "game": {"ai"},
    "heap": set(),
    "storage": {"ai", "game", "heap"},
    "hardware": set(),
    "display": {"game", "storage"},
    "states": {"ai", "game", "storage", "display", "hardware", "heap"},
    "supervisor": set(),
    "console": {"ai", "game", "storage", "hardware", "heap", "supervisor"},
    "computer": {"ai", "game", "console", "heap"},
    "app": {
        "ai",
        "game",
        "storage",
        "display",
        "hardware",
        "states",
        "console",
        "computer",
        "heap",
        "supervisor",
    },
    "__init__": set(),
}
PURE = {"array", "binascii", "micropython", "struct", "sys"}
FILES = {"json", "os"}
RUNTIME = {"asyncio", "gc", "io", "random", "select", "time"}
PINS = {"machine", "neopixel", "rotary_irq_rp2"}


def imports(node):
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    for child in ast.iter_child_nodes(node):
        yield from imports(child)


def forbidden(path, source):
    part = path.split("/")[0].removesuffix(".py")
    outside = PURE | (FILES if part not in ("ai", "game") else set())
    outside |= RUNTIME if part not in ("ai", "game", "storage") else set()
    outside |= PINS if part == "hardware" or path == "display/panel.py" else set()
    for name in imports(ast.parse(source)):
        first, *rest = name.split(".")
        if rest[0] not in PARTS[part] | {part} if first == "firmware" else first not in outside:
            yield f"{path} imports {name}"


def test_the_firmware_imports_only_downwards():
    files = {
        p.relative_to(FIRMWARE).as_posix(): p.read_text("utf-8") for p in FIRMWARE.rglob("*.py")
    }
    assert [fault for path, source in files.items() for fault in forbidden(path, source)] == []


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("game/x.py", "import time"),
        ("game/x.py", "def f():\n from firmware.storage import files"),
        ("states/x.py", "from machine import Pin"),
        ("app.py", "import host_sim"),
    ],
)
def test_the_check_sees_an_import_the_wrong_way(path, source):
    assert len(list(forbidden(path, source))) == 1


def test_the_product_never_imports_the_referee():
    product = [*(ROOT / "host_sim").rglob("*.py"), *(ROOT / "connect4").rglob("*.py")]
    names = {name for path in product for name in imports(ast.parse(path.read_text("utf-8")))}
    assert [n for n in names if n.startswith(("bitbully", "tools.book", "tools.bench"))] == []
