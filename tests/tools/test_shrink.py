"""The whole firmware also runs shrunk, in tests/micropython."""

import ast
import subprocess
import sys
import traceback
import types

import pytest

from connect4.install import manifest
from connect4.install.shrink import shrunk

BASE = b'''
"""Words."""
from micropython import const
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
SIZE = const(8)
class Base:
    def __init__(self, first, named=0):
        self._own, self._shared = first, named

    def own(self):
        return self._own
'''
USER = b"""
from firmware.base import SIZE, Base
class User(Base):
    def __init__(self, second):
        super().__init__(1, named=2)
        self._mine = second

    def say(self):
        return f"{{{self.own()} {self._shared!r} {self._mine:03d} {SIZE}" + str(bytes((65, 66)))


    def fail(self):
        raise KeyError
"""


def test_shrunk_code_does_the_same_on_the_same_lines_with_fewer_names(monkeypatch):
    sources = shrunk({"/firmware/base.py": BASE, "/firmware/user.py": USER})
    for path, source in sources.items():
        module = types.ModuleType(path[1:-3].replace("/", "."))
        monkeypatch.setitem(sys.modules, module.__name__, module)
        exec(compile(source, path, "exec"), vars(module))
    assert module.User(3).say() == "{1 2 003 8b'AB'"
    with pytest.raises(KeyError) as raised:
        module.User(3).fail()
    assert traceback.extract_tb(raised.tb)[-1].lineno == 13
    gone = (b"_own", b"_mine", b"first", b"second", b"SIZE", b"typing", b"Words")
    assert [name for name in gone if name in b"".join(sources.values())] == []


def test_no_class_inherits_over_three_modules():
    """The short names come in two series: one for bases, and one for what inherits from them."""
    trees = [ast.parse(p.read_bytes()) for p in manifest.shipped().values() if p.suffix == ".py"]
    heirs, inherited = set(), set()
    for tree in trees:
        classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
        names = {node.name for node in classes}
        bases = {ast.unparse(base) for node in classes for base in node.bases} - names
        if bases - {"Exception", "ValueError"}:
            heirs, inherited = heirs | names, inherited | bases
    assert "State" in inherited and not heirs & inherited


def test_a_swap_still_needs_no_heap(micropython):
    source = b"def swap(a, b):\n    a, b = b, a\n    return a\n"
    code = shrunk({"/firmware/m.py": source})["/firmware/m.py"].decode()
    code += "import micropython\nx = 0\nmicropython.heap_lock()\nx = swap(1, 2)\nprint(x)"
    assert subprocess.check_output([micropython, "-c", code]).strip() == b"2"
