"""Runs the source that the owner has edited in place of the modules that are built in.

An editable install puts the source under /firmware, with a file of its sums: see docs/linker.md.
This runs before the rest of the firmware is imported, so it imports none of it.
"""

import io
import os
import sys
from binascii import crc32

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_SUMS = "/firmware/sums.txt"
_BUILD_MODULE = "connect4_build"
_FOLDER = const(0x4000)
_CHUNK_BYTES = const(4096)
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_STALE = (
    "the source in /firmware is from another version, so no edit runs. "
    "`make flash EDITABLE=1` keeps a copy of the edits and renews the source"
)


def apply() -> list[tuple[str, str]]:
    """Returns each reason why an edit does not run: a few letters for the panel, and the whole."""
    try:
        with open(_SUMS, "rb") as file:
            sums = file.read()
    except OSError:
        return []
    if not _is_this_build(sums):
        return [("", _STALE)]
    codes, faults, buffer = {}, [], memoryview(bytearray(_CHUNK_BYTES))
    for path in _sources("/firmware"):
        if _sum_line(path, buffer) not in sums:
            try:
                codes[path] = _compiled(path)
            except Exception as error:
                faults.append(_fault(path, error))
    # Every stand-in is in place before any code runs, since an edit may import another.
    stand_ins = [_StandIn(path, code) for path, code in codes.items()]
    for stand_in in stand_ins:
        package, _, leaf = stand_in.name.rpartition(".")
        package_path = "/" + package.replace(".", "/") + "/__init__.py"
        if package in sys.modules or _is_built_in(package_path, sums):
            __import__(package)
            setattr(sys.modules[package], leaf, stand_in.module)
    for stand_in in stand_ins:
        if _is_built_in(stand_in.path, sums):  # a new file waits until it is used
            stand_in.run()
    return faults


def _is_this_build(sums: bytes) -> bool:
    try:
        return sums.startswith(__import__(_BUILD_MODULE).ID.encode())
    except ImportError:  # frozen by MicroPython's own build
        return False


def _is_built_in(path: str, sums: bytes) -> bool:
    return f" {path}\n".encode() in sums


def _sources(folder: str) -> "Iterator[str]":
    for entry in os.ilistdir(folder):
        path = f"{folder}/{entry[0]}"
        if entry[0].startswith("."):  # an editor's or a Mac's own
            continue
        if entry[1] == _FOLDER:
            yield from _sources(path)
        elif path.endswith(".py"):
            yield path


def _sum_line(path: str, buffer: memoryview) -> bytes:
    checksum = 0
    with open(path, "rb") as file:
        while count := file.readinto(buffer):
            checksum = crc32(buffer[:count], checksum)
    return f"\n{checksum:08x} {path}\n".encode()


def _compiled(path: str) -> "Any":
    with open(path, "rb") as file:
        if file.read(len(_BYTE_ORDER_MARK)) != _BYTE_ORDER_MARK:
            file.seek(0)
        return compile(file.read(), path, "exec")


def _fault(path: str, error: Exception) -> tuple[str, str]:
    trace: Any = io.StringIO()
    sys.print_exception(error, trace)
    _, has_line, rest = trace.getvalue().partition(f'"{path}", line ')
    line = ":" + rest.split()[0].rstrip(",") if has_line else ""
    why = f"{type(error).__name__}: {error}"
    return path.rpartition("/")[2] + line, f"{path}{line} does not compile, and is left out: {why}"


def _empty_module(name: str) -> "Any":
    """MicroPython makes a module only by importing one."""
    module = __import__(_BUILD_MODULE)
    del sys.modules[_BUILD_MODULE]
    module.__dict__.clear()
    module.__name__ = name
    sys.modules[name] = module
    return module


class _StandIn:
    """A module that runs its code when it is first asked for a name."""

    def __init__(self, path: str, code: "Any") -> None:
        self.path, self._code = path, code
        stem = path[1 : -len(".py")]
        folder, _, leaf = stem.rpartition("/")
        self.name = (folder if leaf == "__init__" else stem).replace("/", ".")
        built_in: Any = sys.modules["firmware"].__path__
        self.module = _empty_module(self.name)
        self.module.__getattr__ = self._first_use
        if leaf == "__init__":
            self.module.__path__ = built_in + folder[len("firmware") :]

    def run(self) -> None:
        if self._code:
            code, self._code = self._code, None
            del self.module.__getattr__
            exec(code, self.module.__dict__)

    def _first_use(self, name: str) -> "Any":
        self.run()
        if hasattr(self.module, "__path__") and not hasattr(self.module, name):
            __import__(f"{self.name}.{name}")  # as `from package import module` would
        return getattr(self.module, name)
