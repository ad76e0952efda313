"""One search for an exact score at a time, to the end of the game or to the opening's file."""

import contextlib
import ctypes
import mmap
from functools import cache
from pathlib import Path
from typing import Any

from connect4.engine import kernels
from host_sim.runtime import Runtime

_SOURCE = Path(__file__).with_name("proof_kernel.py")
_PLAIN: Any = Runtime(sources={_SOURCE.stem: _SOURCE}).load(_SOURCE.stem)
_WORD_BYTES = 8
_DAMAGED = "{} is damaged: install bitbully-databases again"

OPENING_DISCS: int = _PLAIN.DISCS


@cache
def opening_file(cols: int, rows: int) -> Path | None:
    """The exact scores at twelve discs, which `bitbully-databases` has for 7x6."""
    if (cols, rows) != (7, 6):
        return None
    try:
        from bitbully_databases import BitBullyDatabases
    except ImportError:  # `make play` goes without it
        return None
    return Path(BitBullyDatabases.get_database_path("12-ply-dist"))


@cache
def _function(name: str) -> Any:
    """Either kind takes integers, bytes and arrays of ctypes, which are the quickest to pass."""
    plain = getattr(_PLAIN, name)
    compiled: Any = kernels.c_functions(_SOURCE, ("load", "advance")).get(name)
    if compiled is None:
        return plain
    compiled.argtypes = [ctypes.c_void_p] * plain.__code__.co_argcount
    return compiled


@cache
def _read(opening: Path | None) -> tuple[Any, bytes]:
    """The file, and its index: the first four bytes of each block."""
    if opening is None:
        return b"", b""
    block_bytes = _PLAIN.BLOCK * _PLAIN.RECORD_BYTES
    if opening.stat().st_size < block_bytes:
        raise OSError(_DAMAGED.format(opening))
    with opening.open("rb") as file:
        records = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    words = memoryview(records)[: len(records) // 4 * 4].cast("I")
    index = words[:: block_bytes // 4].tobytes()
    return (ctypes.c_uint8 * len(records)).from_buffer(records), index


class Proof:
    """For one thread at a time. Its table keeps what it has worked out."""

    def __init__(self, cols: int, rows: int, slot_bits: int, opening: Path | None = None) -> None:
        """With an opening, it takes only positions of up to OPENING_DISCS."""
        self._load, self._advance = _function("load"), _function("advance")
        self._size, self._opening = (cols, rows), opening
        self._records, self._index = _read(opening)
        table = mmap.mmap(-1, _WORD_BYTES << slot_bits, access=mmap.ACCESS_COPY)
        with contextlib.suppress(AttributeError, OSError):  # only Linux takes this advice
            table.madvise(mmap.MADV_HUGEPAGE)
        self._table = (ctypes.c_int64 * (1 << slot_bits)).from_buffer(table)
        self._stack = (ctypes.c_int64 * _PLAIN.STACK_WORDS)()
        self._stack[_PLAIN.SLOT_BITS] = slot_bits
        self._stack[_PLAIN.RECORDS] = len(self._records) // _PLAIN.RECORD_BYTES

    def start(self, moves: bytes, low: int, high: int) -> None:
        """Ask for the score of the side to move, or the nearer bound if it lies outside them."""
        self._stack[_PLAIN.LOW], self._stack[_PLAIN.HIGH] = low, high
        self._load(self._stack, moves, len(moves), *self._size)

    def step(self, quota: int) -> int:
        """Search at most so many nodes, and return how many it took."""
        nodes = self._advance(self._stack, self._table, self._records, self._index, quota)
        if nodes == _PLAIN.DAMAGED:
            raise OSError(_DAMAGED.format(self._opening))
        return nodes

    @property
    def score(self) -> int | None:
        """None while there is more to search."""
        low = self._stack[_PLAIN.LOW]
        return low if low == self._stack[_PLAIN.HIGH] else None
