"""Drops rare code again, and looks after the heap, for the tops of the tasks and for the files.

MicroPython keeps code in the heap, and never moves an object. So what lives long must be made at
the start or among little garbage, or it is strewn about until no large gap is left.
"""

import gc
import sys
from time import ticks_diff, ticks_ms

from micropython import const

_START_GARBAGE_BYTES = const(32_000)
# What the search's table leaves free: for the search's stack, a screen, a host's job and its work.
_HEADROOM_BYTES = const(50_000)
_RESERVE_BYTES = const(1216)  # an open file fits in it
_MAX_RARE_MODULES = const(12)  # at one time
_MODULES_BYTES = const(15_000)  # what a scope counts as: enough to collect on a small heap
_GAP_STEP_BYTES = const(256)
_FRESH_MS = const(15)  # so soon after a collection, there is next to no garbage

_lasting: "list[Scope]" = []  # the scopes that hold modules
_settled = 0  # the length of `sys.modules` while it has no module to drop
_has_dropped = False  # modules, which `tidy` does not know of yet
_collected_ms = 0
_is_small = False  # the heap
_garbage_bytes = 0  # since the last collection, as `tidy` was told
_most_garbage_bytes = _START_GARBAGE_BYTES
_reserve = None  # given up when the heap runs out, so that the fault can be recorded


class Scope:
    """The firmware's modules that are imported inside `with scope:` are dropped at its end.

    A `lasting` scope holds them until `close`. Its block must not wait, or it would hold what other
    tasks import meanwhile. Code that is dropped while in use lives on until it is not.
    """

    def __init__(self, lasting: bool = False) -> None:
        self._is_lasting = lasting
        self._held: tuple[str, ...] = ()

    def __enter__(self) -> None:
        if self._is_lasting:
            _drop()

    def __exit__(self, failure: object, error: object, trace: object) -> None:
        if not self._is_lasting:
            _drop_and_collect()
        elif not failure and len(sys.modules) != _settled:
            self._hold()

    def close(self) -> None:
        global _settled
        if self in _lasting:
            _lasting.remove(self)
            self._held, _settled = (), 0
        _drop_and_collect()

    def _hold(self) -> None:
        global _settled
        if self not in _lasting:
            _lasting.append(self)
        self._held += _loose_modules()
        _settled = len(sys.modules)


def begin_start() -> Scope:
    """Returns a lasting scope that holds all that is loaded so far."""
    gc.threshold(_START_GARBAGE_BYTES)
    scope = Scope(True)
    scope._hold()
    return scope


def buffer_bytes(most: int, least: int) -> int:
    """The size for the one large buffer: `most`, halved until this board's heap can spare it."""
    global _is_small
    gc.collect()
    free = gc.mem_free()  # 0 in the simulator, which has no heap
    while free and most > least and free - most < _HEADROOM_BYTES:
        most //= 2
        _is_small = True
    return most


def end_start() -> None:
    """Make now what rare code would otherwise leave behind in the middle of the free heap."""
    global _most_garbage_bytes
    spare_names = dir(str)[-_MAX_RARE_MODULES:]
    packages = [module for module in sys.modules.values() if hasattr(module, "__path__")]
    for name in spare_names:  # a dictionary that has grown never shrinks
        sys.modules[name] = sys
    for name in spare_names:
        del sys.modules[name]
    for package in packages:
        for name in spare_names[: _MAX_RARE_MODULES // 3]:
            setattr(package, name, None)
        for name in spare_names[: _MAX_RARE_MODULES // 3]:
            delattr(package, name)
    tidy_by_itself(False)
    collect()
    _most_garbage_bytes = gc.mem_free() // 3 or _START_GARBAGE_BYTES


def collect() -> None:
    """Call this when a stall of 30 ms will go unnoticed, so that none comes at a worse time."""
    global _collected_ms, _garbage_bytes, _has_dropped, _reserve
    gc.collect()
    _collected_ms, _has_dropped, _garbage_bytes = ticks_ms(), False, 0
    if _reserve is None:
        try:
            _reserve = bytearray(_RESERVE_BYTES)
        except MemoryError:
            pass


def tidy(made_bytes: int) -> None:
    """Collect before garbage reaches the far end of the free heap, which then stays one large gap.

    The caller estimates the garbage that it has made, since measuring takes 6 ms.
    """
    global _garbage_bytes
    _garbage_bytes += made_bytes
    if _garbage_bytes > _most_garbage_bytes:
        collect()


def tidy_by_itself(is_on: bool) -> None:
    """Have MicroPython do as `tidy` does on a small heap, for garbage that nobody can estimate.

    It also counts the frames of calls, which are no garbage: 1 KB for each picture that is drawn.
    So it then collects several times a second, and everything takes twice as long.
    """
    gc.threshold(_most_garbage_bytes if is_on and _is_small else -1)


def is_short_of(wanted_bytes: int) -> bool:
    """On a small heap this collects, so that code which is loaded next lies together."""
    if not _is_small:
        return False
    if not 0 <= ticks_diff(ticks_ms(), _collected_ms) < _FRESH_MS:
        collect()
    return gc.mem_free() < wanted_bytes


def recover() -> None:
    """Call this after a MemoryError. It never raises one."""
    global _reserve
    _reserve = None
    try:
        _drop()
    except MemoryError:
        pass
    gc.collect()


def measure() -> tuple[int, int, int]:
    """The bytes that are free, those in use, and the largest gap."""
    _drop()
    collect()
    free, used = gc.mem_free(), gc.mem_alloc()
    fits, too_large = 0, free
    while too_large - fits > _GAP_STEP_BYTES:
        size = (fits + too_large) // 2
        try:
            fits = len(bytearray(size))
        except MemoryError:
            too_large = size
    return free, used, fits


def _loose_modules() -> tuple[str, ...]:
    """The firmware's modules that no scope holds."""
    names = [name for name in sys.modules if name.startswith("firmware.")]
    for scope in _lasting:
        names = [name for name in names if name not in scope._held]
    return tuple(names)


def _drop() -> None:
    global _has_dropped, _settled
    if len(sys.modules) == _settled:
        return
    for name in _loose_modules():
        package, _, leaf = name.rpartition(".")
        sys.modules.pop(name, None)  # an import that ran out of heap can leave a key with no value
        if hasattr(sys.modules.get(package), leaf):
            delattr(sys.modules[package], leaf)
        _has_dropped = True
    _settled = len(sys.modules)


def _drop_and_collect() -> None:
    global _has_dropped
    _drop()
    if _has_dropped:
        _has_dropped = False
        tidy(_MODULES_BYTES)
