"""Exact scores for the first twelve discs of 7x6, from the file of `bitbully-databases`."""

import mmap
from array import array
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from connect4.engine import kernels
from connect4.engine.search import kernel
from host_sim.runtime import Runtime

DISCS = 12

_WALK = Path(__file__).with_name("opening_walk.py")
_RECORD_BYTES = 5
_COMPILED_VISITS, _PLAIN_VISITS = 10_000, 400  # between two looks at whether to stop


@cache
def _plain_walk() -> Any:
    return Runtime(sources={_WALK.stem: _WALK}).load(_WALK.stem)


@cache
def _file() -> Path | None:
    try:
        from bitbully_databases import BitBullyDatabases
    except ImportError:  # `make play` goes without it
        return None
    return Path(BitBullyDatabases.get_database_path("12-ply-dist"))


def covers(cols: int, rows: int) -> bool:
    return (cols, rows) == (7, 6) and _file() is not None


class Opening:
    """For one thread at a time. It remembers what it has worked out, which changes no answer."""

    def __init__(self) -> None:
        self._walk = walk = _plain_walk()
        compiled = kernels.compiled(_WALK, ("reaches",))
        self._reaches = compiled.get("reaches", walk.reaches)
        self._visits = _COMPILED_VISITS if compiled else _PLAIN_VISITS
        with open(str(_file()), "rb") as file:
            self._book = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        self._memo = mmap.mmap(-1, 4 * walk.MEMO_WORDS, access=mmap.ACCESS_COPY)
        self._stack = array("I", bytes(4 * kernel().STACK_WORDS))
        kernel().rank_cells(self._stack, 7, 6, 0, 0)

    def reaches(self, moves: bytes, goal: int, on_pause: Callable[[], object]) -> bool:
        """Whether the side to move scores `goal` or more, in an unfinished game of up to DISCS."""
        path, records = bytearray(moves.ljust(DISCS)), len(self._book) // _RECORD_BYTES
        while True:
            answer = self._reaches(
                self._stack, self._memo, self._book, records, path, len(moves), goal, self._visits
            )
            if answer == self._walk.DAMAGED:
                raise OSError(f"{_file()} is damaged: install bitbully-databases again")
            if answer != self._walk.PAUSED:
                return answer == self._walk.YES
            on_pause()
