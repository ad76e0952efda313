"""Collects garbage when a stall of 20 ms goes unnoticed, so that it comes at no other time."""

import gc
from time import ticks_diff, ticks_ms

from micropython import const

_LOOK_MS = const(400)  # between two looks at the heap, each of which takes 5 ms
_GAP_STEP_BYTES = const(256)

_looked_ms = 0
_low_bytes = 1 << 24  # with less than this free, a collection is due


def collect() -> None:
    global _looked_ms, _low_bytes
    gc.collect()
    _looked_ms, _low_bytes = ticks_ms(), gc.mem_free() * 2 // 3


def tidy() -> None:
    """Collect if garbage has taken a third of the free heap."""
    global _looked_ms
    if not 0 <= ticks_diff(ticks_ms(), _looked_ms) < _LOOK_MS:
        _looked_ms = ticks_ms()
        if gc.mem_free() < _low_bytes:
            collect()


def measure() -> tuple[int, int, int]:
    """The bytes that are free, those in use, and the largest gap."""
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
