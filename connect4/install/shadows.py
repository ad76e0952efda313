"""Another project's files that `import` would find in place of a module that the game needs."""

import ast
import re
from collections.abc import Iterable
from functools import cache

from connect4.install import manifest

_FROZEN = {"asyncio", "neopixel"}  # `import` searches the root before these, and /lib after
_NEVER_SEARCHED = {"gc", "micropython", "sys", "vfs"}
_ROTARY = {"rotary", "rotary_irq_rp2"}
_BY_LIBRARIES = {"io", "machine", "select", "time"}  # what the frozen ones and rotary import


@cache
def _names() -> tuple[set[str], set[str]]:
    """The modules that a file can hide from the root, and from /lib."""
    names, taken_early = _ROTARY | _BY_LIBRARIES, set()
    for path, source in manifest.shipped().items():
        if not path.endswith(".py"):
            continue
        tree = ast.parse(source.read_bytes())
        tree.body = [one for one in tree.body if not isinstance(one, ast.If)]
        for node in ast.walk(tree):
            match node:
                case ast.Import(aliases):
                    names |= {alias.name.partition(".")[0] for alias in aliases}
                case ast.ImportFrom(str(module)):
                    names.add(module.partition(".")[0])
                case ast.Constant(str(name)) if path == "/boot.py":  # it imports them with no path
                    taken_early.add(name)
    names -= {"firmware", *_NEVER_SEARCHED}
    return names, names - _FROZEN - taken_early


def among(files: Iterable[str], folders: Iterable[str]) -> list[str]:
    """Those of the owner's files and folders that hide a module. Even an empty folder does."""
    in_root, in_lib = _names()
    hidden = {f"/{name}" for name in in_root} | {f"/lib/{name}" for name in in_lib}
    modules = (path for path in files if re.search(r"\.m?py$", path))
    found = [p for p in modules if p.rpartition(".")[0] in hidden and not manifest.is_program(p)]
    return sorted(found + [folder for folder in folders if folder in hidden])
