"""Loads rare code on demand, drops it again, and decides when to collect garbage.

No other file knows of the heap. MicroPython keeps code there, and never moves an object. So what
lives long must be made just after a collection, or it is strewn about until no large gap is left.
"""

import gc
import sys

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_START_GARBAGE_BYTES = const(32_000)
_MAX_GARBAGE_BYTES = const(3000)
# What the search's table must leave free: for a host's calls, the names in code that is yet to be
# loaded (MicroPython keeps those for good), and 24 KiB to work in.
_HEADROOM_BYTES = const(60_000)
_RESERVE_BYTES = const(1216)  # an open file fits in it

_kept: "tuple[str, ...]" = ()  # the modules that are never dropped
_held: "tuple[str, ...]" = ()  # nor are these, while the screen that uses them is shown
_loads = 0  # since the last drop
_is_small = False  # the heap
_size = 0  # of the heap
_used = 0  # after the last collection
_reserve = None  # given up when the heap runs out, so that the caller can be told


def begin_start() -> None:
    gc.threshold(_START_GARBAGE_BYTES)


def end_start() -> None:
    """From here on, garbage is collected at chosen moments."""
    global _reserve
    gc.threshold(-1)
    _reserve = bytearray(_RESERVE_BYTES)


def keep() -> None:
    """The modules that are loaded now stay for good."""
    global _kept, _loads
    _kept, _loads = tuple(name for name in sys.modules if name in _kept or name not in _held), 0


def buffer_bytes(most: int, least: int) -> int:
    """The size for the one large buffer: `most`, halved until this board's heap can spare it."""
    global _is_small, _size
    gc.collect()
    free = gc.mem_free()  # 0 in the simulator, which has no heap
    _size = free + gc.mem_alloc()
    while free and most > least and free - most < _HEADROOM_BYTES:
        most //= 2
        _is_small = True
    return most


def load(name: str, for_good: bool = False) -> "Any":
    """The module `firmware.NAME`. Unless it is `for_good`, it may be dropped at a later lull."""
    global _loads
    name = "firmware." + name
    if name not in sys.modules:
        if for_good:
            drop()
        # New names stay for good, so they must not land among garbage.
        # At the start there is no reserve yet, and the next collection is never far off.
        if _reserve and (for_good or _garbage() > _MAX_GARBAGE_BYTES):
            _collect()
        retrying(__import__, name)
        _loads += 1
        if for_good:
            keep()
    return sys.modules[name]


def load_screen(name: str) -> "Any":
    """As `load`. On a small heap all other code makes way, and the screen's then stays: were it
    dropped while in use, the next import would make a second copy."""
    global _held
    _held = ()
    is_rare = _is_small and "firmware." + name not in _kept
    if _is_small:
        drop()
    if is_rare:
        _collect()
    module = load(name)
    _held = tuple(sys.modules) if is_rare else ()
    return module


def drop() -> None:
    """Forget the code that was loaded on demand. What is still in use lives until it is not."""
    global _loads
    if _kept and len(sys.modules) > len(_kept):
        for name in [name for name in sys.modules if name not in _kept and name not in _held]:
            package, _, leaf = name.rpartition(".")
            if package.startswith("firmware."):
                del sys.modules[name]
                delattr(sys.modules[package], leaf)
            elif name == "rp2":  # for its assembler
                del sys.modules[name]
    _loads = 0


def lull() -> None:
    """Call this at a moment when a stall of 45 ms will go unnoticed."""
    if _loads > (2 if _is_small else 6):
        drop()
    elif _reserve and _garbage() <= _MAX_GARBAGE_BYTES:
        return
    _collect()


def brief_lull() -> None:
    """Where every millisecond counts. Measuring the garbage would take half as long again."""
    gc.collect()


def tidy() -> None:
    """Call this in a loop that makes garbage. If that fills a small heap, whatever is made
    meanwhile is strewn over the last large gap."""
    if _is_small and _garbage() > (_size - _used) // 3:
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


def retrying(call: "Callable[..., Any]", *arguments: object) -> "Any":
    """For a call that needs a large gap, and is safe to repeat: it gets the reserve if need be."""
    try:
        return call(*arguments)
    except MemoryError:
        recover()
        return call(*arguments)


def measure() -> tuple[int, int]:
    """The bytes that are free, and those in use."""
    drop()
    _collect()
    return gc.mem_free(), _used


def _garbage() -> int:
    return gc.mem_alloc() - _used


def _collect() -> None:
    global _reserve, _used
    gc.collect()
    if _reserve is None:
        try:
            _reserve = bytearray(_RESERVE_BYTES)
        except MemoryError:
            pass
    _used = gc.mem_alloc()
