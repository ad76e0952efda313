"""Loads rare code on demand, drops it again, and decides when to collect garbage.

No other file knows of the heap. MicroPython keeps code there, and never moves an object. So what
lives long must be made just after a collection, or it is strewn about until no large gap is left.
"""

import gc
import sys

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_START_GARBAGE_BYTES = const(32_000)
_MAX_GARBAGE_BYTES = const(3000)
# What the search's table must leave free: for a host's calls, the names in code that is yet to be
# loaded (MicroPython keeps those for good), and 24 KiB to work in.
_HEADROOM_BYTES = const(50_000)
_RESERVE_BYTES = const(768)

_kept: "tuple[str, ...]" = ()  # the modules that are never dropped
_loads = 0  # since the last drop
_max_loads = 12
_used = 0  # after the last collection
_reserve = None  # given up when the heap runs out, so that the caller can be told


def begin_start() -> None:
    gc.threshold(_START_GARBAGE_BYTES)


def end_start() -> None:
    """From here on, garbage is collected at chosen moments."""
    gc.threshold(-1)
    _collect()


def keep() -> None:
    """The modules that are loaded now stay for good."""
    global _kept, _loads
    _kept, _loads = tuple(sys.modules), 0


def buffer_bytes(most: int, least: int) -> int:
    """The size for the one large buffer: `most`, halved until this board's heap can spare it."""
    global _max_loads
    gc.collect()
    free = gc.mem_free()  # 0 in the simulator, which has no heap
    while free and most > least and free - most < _HEADROOM_BYTES:
        most //= 2
        _max_loads = 2
    return most


def load(name: str, for_good: bool = False) -> "Any":
    """The module `firmware.NAME`. Unless it is `for_good`, it may be dropped at a later lull."""
    global _loads
    name = "firmware." + name
    if name not in sys.modules:
        if for_good:
            drop()
            if _reserve:  # at the start, the next collection is never far off
                gc.collect()
        _loads += 1
        try:
            __import__(name)
        except MemoryError:
            drop()
            _loads = 1
            __import__(name)
        if for_good:
            keep()
    return sys.modules[name]


def drop() -> None:
    """Forget the code that was loaded on demand. What is still in use lives until it is not."""
    global _loads
    if _kept and len(sys.modules) > len(_kept):
        for name in [name for name in sys.modules if name not in _kept]:
            package, _, leaf = name.rpartition(".")
            if package.startswith("firmware."):
                del sys.modules[name]
                delattr(sys.modules[package], leaf)
            elif name == "rp2":  # for its assembler
                del sys.modules[name]
    _loads = 0


def lull() -> None:
    """Call this at a moment when a stall of 30 ms will go unnoticed."""
    if _loads > _max_loads:
        drop()
    elif _reserve and gc.mem_alloc() - _used <= _MAX_GARBAGE_BYTES:
        return
    _collect()


def recover() -> None:
    """Call this after a MemoryError. It never raises one."""
    global _reserve
    _reserve = None
    try:
        drop()
    except MemoryError:
        pass
    gc.collect()


def measure() -> tuple[int, int]:
    """The bytes that are free, and those in use."""
    drop()
    _collect()
    return gc.mem_free(), _used


def _collect() -> None:
    global _reserve, _used
    gc.collect()
    if _reserve is None:
        try:
            _reserve = bytearray(_RESERVE_BYTES)
        except MemoryError:
            pass
    _used = gc.mem_alloc()
