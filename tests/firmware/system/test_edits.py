"""On MicroPython's unix port, with a small firmware around the real boot.py and edits.py."""

import ast
import hashlib
import subprocess

import pytest

from connect4.install import manifest, program
from host_sim import paths

EDITS = "/firmware/system/edits.py"
SOURCES = {
    "/firmware/__init__.py": b"VERSION = 1",
    "/firmware/app.py": b"from firmware.game import rules\nfrom firmware.game.words import WORD\n",
    "/firmware/game/__init__.py": b"NAME = 'built in'",
    "/firmware/game/rules.py": b"ROW = 4\nGONE = 1",
    "/firmware/game/words.py": b"from firmware.game.rules import ROW\nWORD = f'row of {ROW}'",
    "/firmware/system/__init__.py": b"",
    EDITS: (paths.FIRMWARE / "system" / "edits.py").read_bytes(),
}
START = """
import os, sys, vfs
vfs.umount("/")
vfs.mount(vfs.VfsPosix(sys.argv[1]), "/")
os.chdir("/")
sys.path[:] = ["/built_in", "", "/lib"]
class micropython:  # the unix port's has no buffer for exceptions
    const = __import__("micropython").const
    alloc_emergency_exception_buf = int
sys.modules["micropython"] = micropython
import boot
from firmware.system import edits
faults = edits.apply()
from firmware import app
print(repr(eval(sys.argv[2])))
"""


@pytest.fixture
def start(micropython, tmp_path, monkeypatch):
    """Starts an editable board with these files changed, and evaluates an expression."""
    monkeypatch.setattr(program, "sources", lambda: SOURCES)

    def run(changes, expression, build=None):
        build = f"ID = {build or program.build_id()!r}".encode()
        built_in = SOURCES | {f"/{program.BUILD_MODULE}.py": build}
        built_in["/boot.py"] = paths.start_script("boot.py").read_bytes()
        files = {"/built_in" + path: data for path, data in built_in.items()}
        for path, data in (files | program.editable_files() | changes).items():
            if data is not None:
                (tmp_path / path[1:]).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / path[1:]).write_bytes(data)
        command = [micropython, "-c", START, tmp_path, expression]
        return ast.literal_eval(subprocess.check_output(command, cwd="/").decode())

    return run


def test_unchanged_source_is_not_run(start):
    assert start({}, "app.rules.__file__, faults") == ("/built_in/firmware/game/rules.py", [])


@pytest.mark.parametrize("source", [b"ROW = 5", b"\xef\xbb\xbf# gr\xc3\xbcn\r\nROW = 5\r\n"])
def test_an_edit_replaces_the_module_for_all_that_import_it(start, source):
    seen = start(
        {"/firmware/game/rules.py": source}, "app.WORD, hasattr(app.rules, 'GONE'), faults"
    )
    assert seen == ("row of 5", False, [])


def test_edits_may_import_each_other_and_new_files(start):
    changes = {
        "/firmware/__init__.py": b"VERSION = 2",
        "/firmware/app.py": SOURCES["/firmware/app.py"] + b"import firmware.game.rules",
        "/firmware/game/__init__.py": b"from firmware import VERSION",
        "/firmware/game/rules.py": b"from firmware.mine.sizes import ROW",
        "/firmware/mine/__init__.py": b"",
        "/firmware/mine/sizes.py": b"ROW = 6",
    }
    seen = start(changes, "app.WORD, app.firmware.game.VERSION, app.firmware.game.rules.ROW")
    assert seen == ("row of 6", 2, 6)


def test_an_edited_package_still_has_its_built_in_modules(start):
    changes = {
        "/firmware/__init__.py": b"from firmware.game import words",
        "/firmware/game/__init__.py": b"",
    }
    assert start(changes, "app.WORD, faults") == ("row of 4", [])


def test_a_copy_that_nothing_imports_is_not_run(start):
    changes = {
        "/firmware/game/rules copy.py": b"1 / 0",
        "/firmware/old/rules.py": b"1 / 0",
        "/firmware/game/._rules.py": b"\x00\x05\x16",
    }
    assert start(changes, "app.WORD, faults") == ("row of 4", [])


def test_a_deleted_file_leaves_the_built_in_module(start):
    assert start({"/firmware/game/rules.py": None}, "app.WORD") == "row of 4"


def test_an_edit_that_does_not_compile_is_named_and_left_out(start):
    changes = {
        "/firmware/game/rules.py": b"ROW = 5\n\ndef (",
        "/firmware/game/words.py": b"from firmware.game.rules import ROW\nWORD = str(ROW)",
    }
    word, [(label, why)] = start(changes, "app.WORD, faults")
    assert (word, label) == ("4", "rules.py:3")
    assert why.startswith("/firmware/game/rules.py:3 does not compile") and "SyntaxError" in why


def test_source_from_before_an_update_is_not_run(start):
    word, [(label, why)] = start({"/firmware/game/rules.py": b"ROW = 5"}, "app.WORD, faults", "new")
    assert (word, label) == ("row of 4", "") and "another version" in why


def test_source_from_an_earlier_release_is_not_run(start):
    changes = {"/firmware/game/rules.py": b"ROW = 5", program.SUMS: None}
    assert start(changes, "app.WORD, faults") == ("row of 4", [])


def test_no_file_hides_a_module_that_the_firmware_imports(start):
    sources = manifest.shipped().values()
    trees = [ast.parse(path.read_bytes()) for path in sources if path.suffix == ".py"]
    nodes = [node for tree in trees for node in tree.body]
    names = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    names |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    names = {name for name in names if not name.startswith("firmware")}
    names -= {"neopixel", "rotary_irq_rp2", "rp2"}  # frozen as asyncio is, but only on a Pico
    assert {"asyncio", "json"} <= names
    theirs = {f"{folder}/{name}.py": b"1 / 0" for name in names for folder in ("", "/lib")}
    theirs["/beside_the_bot.py"] = b"NAME = 'mine'"
    expression = f"[__import__(name) for name in {names}] and __import__('beside_the_bot').NAME"
    assert start(theirs, expression) == "mine"


def test_the_installer_tells_edits_from_what_an_install_left(monkeypatch):
    monkeypatch.setattr(program, "sources", lambda: SOURCES)
    board = program.editable_files() | {"/bot.py": b"", "/firmware/ai/book.bin": b""}
    board |= {"/firmware/app.py": b"edited", "/firmware/mine.py": b"new"}
    sha256s = {path: hashlib.sha256(data).hexdigest() for path, data in board.items()}
    monkeypatch.setattr(program, "sources", lambda: SOURCES | {"/firmware/__init__.py": b"newer"})
    edits = ["/firmware/app.py", "/firmware/mine.py"]
    assert program.edited(sha256s, board[program.SUMS]) == edits
    assert program.edited(sha256s, None) == ["/firmware/__init__.py", *edits]
