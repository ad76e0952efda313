"""The whole firmware also runs shrunk, in tests/micropython."""

import re
import subprocess
import sys
import textwrap
import traceback
import types

import pytest

from connect4.install.errors import InstallError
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


def test_a_swap_still_needs_no_heap(micropython):
    source = b"def swap(a, b):\n    a, b = b, a\n    return a\n"
    code = shrunk({"/firmware/m.py": source})["/firmware/m.py"].decode()
    code += "import micropython\nx = 0\nmicropython.heap_lock()\nx = swap(1, 2)\nprint(x)"
    assert subprocess.check_output([micropython, "-c", code]).strip() == b"2"


def files_of(text):
    """A program in which a line `# path` starts each file."""
    parts = re.split(r"^# (\S+)\n", textwrap.dedent(text), flags=re.M)[1:]
    files = {path: code.encode() for path, code in zip(parts[::2], parts[1::2], strict=True)}
    return {"/firmware/__init__.py": b""} | files


def output_of(micropython, files, folder):
    for path, code in files.items():
        (folder / path[1:]).parent.mkdir(parents=True, exist_ok=True)
        (folder / path[1:]).write_bytes(code)
    command = [micropython, "-c", "import firmware.m"]
    return subprocess.check_output(command, cwd=folder, text=True).strip()


# Each with what it prints, the names that shrinking must still get rid of, and its files.
PROGRAMS = {
    "three modules of inheritance": ("1 2 3", "_one _two _three", """
        # /firmware/a.py
        class A:
            def set_a(self): self._one = 1
            def a(self): return self._one
        # /firmware/b.py
        from firmware.a import A as Old
        class B(Old):
            def set_b(self): self._two = 2
            def b(self): return self._two
        # /firmware/m.py
        from firmware import b
        class C(b.B):
            def show(self):
                self.set_a(); self.set_b(); self._three = 3
                print(self.a(), self.b(), self._three)
        C().show()
    """),
    "two mixins, and a private method that is overridden": ("1 2", "_one _two _hook", """
        # /firmware/a.py
        class A:
            _one = 1
            def a(self): return self._one
        # /firmware/b.py
        class B:
            _two = 2
            def b(self): return self._hook()
        # /firmware/m.py
        from .a import A
        from .b import B
        class C(A, B):
            def _hook(self): return self._two
        print(C().a(), C().b())
    """),
    "a method that is borrowed": ("1", "_one _two", """
        # /firmware/a.py
        class A:
            def mark(self): self._two = 2
        # /firmware/m.py
        from firmware.a import A
        class C:
            def show(self):
                self._one = 1
                A.mark(self)
                print(self._one)
        C().show()
    """),
    "a private name on another object": ("1 2 3", "_own", """
        # /firmware/a.py
        class A:
            def __init__(self): self._own = 1
            def own(self): return self._own
        # /firmware/m.py
        from firmware.a import A
        def tag(self): self._tag = 2
        class C:
            def tag(self, other):
                self = other
                self._mark = 3
        a = A()
        tag(a); C().tag(a)
        print(a.own(), a._tag, a._mark)
    """),
    "a default that is read in a class's body": ("5", "_step _usual", """
        # /firmware/m.py
        _usual = 5
        class C:
            def _step(self): pass
            def show(self, size=_usual): print(size)
        C().show()
    """),
    "getattr, with a name that is given or built": ("1 2 3 4", "", """
        # /firmware/a.py
        from micropython import const
        UP = const(4)
        # /firmware/m.py
        from firmware import a
        class C:
            _one = 1
            def _on_turn(self): return 2
            def _draw2(self): return 3
        c = C()
        print(getattr(c, "_one"), getattr(c, "_on_" + "TURN".lower())(), end=" ")
        print(getattr(c, f"_draw{1 + 1}")(), getattr(a, "up".upper()))
    """),
    "keywords, and parameters that are closed over": ("6 7 9", "first later", """
        # /firmware/a.py
        def add(first, second, third=0):
            def inner(later):
                nonlocal first
                first += later
                return first
            return inner(second + third)
        # /firmware/m.py
        from firmware.a import add
        second = 9
        def same(second=second): return second
        print(add(1, third=3, second=2), add(1, 2, **{"third": 4}), same())
    """),
    "a constant that is shadowed": ("1 2 3 8", "", """
        # /firmware/a.py
        from micropython import const
        SIZE = const(8)
        # /firmware/m.py
        from firmware.a import SIZE
        from firmware import a
        def given(SIZE): return SIZE
        def local():
            SIZE = 2
            return SIZE
        class Other: SIZE = 3
        def hidden(a): return a.SIZE
        print(given(1), local(), hidden(Other), SIZE)
    """),
    "a private constant whose name is a variable elsewhere": ("1 2 3", "", """
        # /firmware/a.py
        _shared = 3
        def three(): return _shared
        # /firmware/m.py
        from micropython import const
        from firmware.a import three
        _shared = const(1)
        _other = 2
        print(_shared, _other, three())
    """),
    "constants of every form": ("9 17 17 5 5", "LOW HIGH OWN", """
        # /firmware/p/__init__.py
        from micropython import const
        from firmware.p.a import HIGH
        OWN = const(5)
        # /firmware/p/a.py
        from micropython import const
        _BASE = const(4)
        LOW = const(-3)
        HIGH = const(_BASE * 5 + LOW)
        # /firmware/m.py
        import firmware.p.a
        def early(): return OWN
        def inside():
            from firmware.p.a import LOW as MINUS
            return MINUS**2
        from firmware.p import HIGH, OWN
        print(inside(), HIGH, firmware.p.a.HIGH, OWN, early())
    """),
    "constants that are reached in other ways": ("loaded\n1 2 3", "", """
        # /firmware/a.py
        from micropython import const
        ONE = const(1)
        # /firmware/b.py
        from micropython import const
        TWO = const(2)
        # /firmware/c.py
        from micropython import const
        THREE = const(3)
        print("loaded")
        # /firmware/star.py
        from firmware.a import *
        def one(): return ONE
        # /firmware/m.py
        import sys
        from firmware.star import one
        from firmware.c import THREE
        __import__("firmware.b")
        print(one(), sys.modules["firmware.b"].TWO, THREE)
    """),
    "a user's module outside the firmware": ("8 1 2", "", """
        # /firmware/a.py
        from micropython import const
        SIZE = const(8)
        class A:
            def __init__(self, start): self._start = start
            def step(self): return self._choose()
            def _choose(self): return 0
        # /bot.py
        from firmware.a import A, SIZE
        class Bot(A):
            def _choose(self): return 2
        print(SIZE, Bot(start=1)._start, Bot(1).step())
        # /firmware/m.py
        import bot
    """),
    "the names in a built-in type": ("True", "", """
        # /firmware/m.py
        print("split" in dir(str))
    """),
    "what runs where types are not checked": ("1 2", "typing", """
        # /firmware/m.py
        TYPE_CHECKING = False
        if TYPE_CHECKING:
            from typing import Any
        else:
            one = 1
        if not TYPE_CHECKING:
            print(one, 2)
    """),
}  # fmt: skip


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_shrunk_program_prints_what_its_source_does(micropython, tmp_path, name):
    expected, gone, text = PROGRAMS[name]
    source = files_of(text)
    small = shrunk(source)
    assert output_of(micropython, source, tmp_path / "source") == expected
    assert output_of(micropython, small, tmp_path / "small") == expected
    assert not set(gone.split()) & set(re.findall(r"\w+", b" ".join(small.values()).decode()))


def test_a_program_may_name_the_parameters_of_the_game_api():
    source = files_of("""
        # /firmware/a.py
        class Games:
            def undo(self, which): return which
        # /firmware/m.py
        from firmware.a import Games
        class More(Games):
            def redo(self, steps): return steps
    """)
    code = b"".join(shrunk(source).values())
    assert b"(self, which)" in code and b"(self, steps)" in code


def test_a_class_keeps_the_private_names_of_a_base_that_cannot_be_read():
    source = b"from library import Base\nclass Mine(Base):\n    def _hook(self): pass\n"
    assert b"_hook" in shrunk({"/firmware/m.py": source})["/firmware/m.py"]


@pytest.mark.parametrize(
    "line",
    [
        "class Mine(choose()): pass",
        "class Mine(Chosen): pass",
        "Mine = type('Mine', (Chosen,), {})",
        "print(Chosen().__dict__)",
        "print(dir(Chosen))",
        "print(f'{1:{2}}')",
        "TYPE_CHECKING = True",
    ],
)
def test_what_cannot_be_shrunk_safely_is_refused_with_its_file_and_line(line):
    with pytest.raises(InstallError, match="^firmware/bot.py, line 2: "):
        shrunk({"/firmware/bot.py": f"Chosen = choose()\n{line}\n".encode()})
