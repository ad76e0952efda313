"""A bot's file as one game has run it: its variables, its modules and the function that plays."""

import sys
from binascii import crc32

import micropython
from micropython import const

from firmware.coach import kaggle
from firmware.coach.lent import copy, random
from firmware.storage import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from firmware.game.position import Position

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_CHUNK_BYTES = const(512)
_PIECE_BYTES = const(1500)


class BotFile:
    function: "Callable[..., Any] | None" = None  # once it is loaded
    agent: str | None = None  # its name, if it is Kaggle's kind

    def __init__(self, path: str, slot: int) -> None:
        self.path = path
        self.slot = slot  # of its game
        self.moves = b""  # up to and with its last answer
        self._checksum = 0
        self._modules: dict[str, Any] = {"copy": copy, "random": random}
        # Kaggle's rule needs the names in their order. `exec` refuses an OrderedDict, but a copy
        # of a built-in module's names is a plain dict that keeps its order.
        self._names: dict[str, Any] = micropython.__dict__.copy()
        self._names.clear()

    def can_go_on(self, moves: bytes) -> bool:
        """Whether nothing was taken back that it has seen, and the file is as it was."""
        is_same_game = moves.startswith(self.moves) or moves == self.moves[:-1]
        return is_same_game and files.exists(self.path) and self._checksum == _checksum(self.path)

    def enter(self, folder: str) -> None:
        """Until `leave`, `import` finds its own modules, and the files in that folder."""
        self._outside = sys.modules.copy(), sys.path
        sys.modules.update(self._modules)
        sys.path = [folder] + sys.path

    def leave(self) -> None:
        modules, sys.path = self._outside
        del self._outside
        for name in [name for name in sys.modules if sys.modules[name] is not modules.get(name)]:
            self._modules[name] = sys.modules.pop(name)
        sys.modules.update(modules)

    def clear(self) -> None:
        """Give its heap back, even if a stale word on the C stack still points here."""
        self._names.clear()
        self._modules.clear()
        self.function = None

    def load(self) -> "Callable[..., Any]":
        path, names = self.path, self._names
        if not files.exists(path):
            raise OSError("there is no " + path)
        self._checksum = _checksum(path)
        names["__name__"] = "bot"
        if not _ran_whole(path, names):
            for code in _pieces(path):
                exec(code, names)
        self.agent = kaggle.agent_in(names, path)
        self.function = function = names[self.agent or "play"]
        self._count = kaggle.argument_count(function) if self.agent else 1
        return function

    def arguments(self, position: "Position") -> tuple:
        return kaggle.arguments(position)[: self._count] if self.agent else (position,)


def _ran_whole(path: str, names: "dict[str, Any]") -> bool:
    """This needs no gap for the text, but up to five times its size to compile it."""
    if files.start_of(path, 3) == _BYTE_ORDER_MARK:  # which MicroPython would take for a name
        return False
    try:
        execfile(path, names)  # noqa: F821  # pyright: ignore[reportUndefinedVariable]
    except MemoryError:
        if len(names) > 1:  # it had begun to run
            raise
        return False
    return True


def _pieces(path: str) -> "Iterator[Any]":
    """Compiled one by one. Empty lines lead each, so that a traceback has the file's numbers."""
    with open(path, "rb") as file:
        start = 3 if file.read(3) == _BYTE_ORDER_MARK else 0
        end, lines, lines_before = file.seek(start), 0, 0
        while True:
            line = file.readline()
            is_border = line.startswith(b"def ") or line.startswith(b"class ")
            if not line or (is_border and end - start > _PIECE_BYTES):
                file.seek(start)
                try:
                    yield compile(b"\n" * lines_before + file.read(end - start), path, "exec")
                    start, lines_before = end, lines
                except SyntaxError:  # it may end in a text, or with a decorator
                    if not line:
                        raise
                file.seek(end + len(line))
            if not line:
                return
            end, lines = end + len(line), lines + 1


def _checksum(path: str) -> int:
    checksum = 0
    with open(path, "rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            checksum = crc32(chunk, checksum)
    return checksum
