"""The pack, imported from by MicroPython's unix port on littlefs."""

import os
import subprocess

import mpy_cross
import pytest

from connect4.install import filesystem, pack, program

SOURCES = {
    "/firmware/__init__.py": b"VERSION = 'compiled'",
    "/firmware/top.py": b"from firmware.game import rules\nVALUE = rules.WIDE + 1",
    "/firmware/game/__init__.py": b"",
    "/firmware/game/rules.py": b"WIDE = 7\nTEXT = '%b'\ndef fail():\n  1 / 0" % (b"x" * 5000),
}
MOUNT = """
import os, sys, vfs
class Flash:
    def readblocks(self, block, buffer, offset):
        buffer[:] = data[block * 4096 + offset :][: len(buffer)]
    def writeblocks(self, *_): pass
    def ioctl(self, request, _): return {4: 32, 5: 4096}.get(request, 0)
data = memoryview(open('flash.bin', 'rb').read())
vfs.umount('/')
vfs.mount(vfs.VfsLfs2(Flash(), progsize=256), '/')
os.chdir('/')
sys.path[:] = ['']
"""


@pytest.fixture
def run(micropython, tmp_path):
    pytest.importorskip("littlefs")

    def run(files, code):
        (tmp_path / "flash.bin").write_bytes(filesystem.pack(files, 32 * 4096))
        done = subprocess.run([micropython, "-c", MOUNT + code], capture_output=True, text=True)
        return done.stdout + done.stderr

    return run


@pytest.fixture
def files():
    return program.compiled(SOURCES)


def test_modules_come_from_the_pack_also_after_they_were_dropped(run, files):
    assert set(files) == {"/firmware/__init__.mpy", pack.PATH, program.STAMP}
    code = """
for _ in range(2):
    import firmware.top
    print(firmware.VERSION, firmware.top.VALUE, len(firmware.game.rules.TEXT))
    sys.modules.clear()
"""
    assert run(files, code) == "compiled 8 5000\n" * 2


def test_a_traceback_names_the_module_and_the_line(run, files):
    said = run(files, "from firmware.game.rules import fail; fail()")
    assert '.fw/game/rules.mpy", line 4, in fail' in said


def test_a_walk_of_the_board_sees_an_empty_folder(run, files):
    code = "import firmware; print(os.listdir(), os.listdir('.fw'), os.stat('.fw')[0])"
    assert run(files, code) == "['.fw', 'firmware'] [] 16384\n"


def test_mpremote_can_ask_for_its_size_and_remove_it_with_all_else(run, files):
    code = "import firmware; size = os.statvfs('/.fw'); os.rmdir('/.fw'); print(size[0] * size[2])"
    assert run(files, code) == "0\n"


def test_the_compiler_is_handed_no_path_of_this_computer(monkeypatch):
    handed, run = [], mpy_cross.run
    monkeypatch.setattr(mpy_cross, "run", lambda *a, **k: handed.extend(a) or run(*a, **k))
    assert program.compile_module("/bare.py", b"x = 1").startswith(b"M")
    assert handed and not any(map(os.path.isabs, handed))


def test_source_copied_over_a_pack_takes_its_place(run, files):
    newer = {"/firmware/__init__.py": b"", "/firmware/top.py": b"VALUE = 'source'"}
    assert run(files | newer, "from firmware.top import VALUE; print(VALUE)") == "source\n"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: None,
        lambda data: b"",
        lambda data: data[:3000],
        lambda data: data[:3000] + b"y" + data[3001:],
        lambda data: b"\xff" * 21 + data[21:],
    ],
)
def test_a_damaged_pack_says_so(run, files, spoil):
    spoilt = spoil(files.pop(pack.PATH))
    said = run(files | ({} if spoilt is None else {pack.PATH: spoilt}), "import firmware.top")
    assert "ImportError: install the game again: /firmware/modules.bin has no whole" in said
