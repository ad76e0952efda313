"""Says when to collect garbage, so that the stall of 25 ms can come where it goes unnoticed."""

import gc
from time import ticks_diff, ticks_ms

from micropython import const

_LOOK_MS = const(400)  # between two looks at the heap, each of which takes 5 ms
_LOW_BYTES = const(40_000)
_ROOMY_BYTES = const(80_000)  # with this much, the collections at good moments keep a gap
_CLEAR_BYTES = const(20_000)
_GAP_STEP_BYTES = const(256)

_looked_ms = 0


def keep_a_gap() -> None:
    """Have MicroPython collect before it reaches the heap's end.

    It always takes the first gap that fits. So nothing settles at the end, which stays in one piece
    for a long line or a file.
    """
    gc.collect()
    free = gc.mem_free()
    if free < _ROOMY_BYTES:
        gc.threshold(max(free - _CLEAR_BYTES, _CLEAR_BYTES))


def is_due() -> bool:
    """Whether MicroPython might collect by itself before the next good moment."""
    global _looked_ms
    if 0 <= ticks_diff(ticks_ms(), _looked_ms) < _LOOK_MS:
        return False
    _looked_ms = ticks_ms()
    return gc.mem_free() < _LOW_BYTES


def free() -> int:
    gc.collect()
    return gc.mem_free()


def has(size: int) -> bool:
    """Whether so many bytes are free. It collects only if it must."""
    return gc.mem_free() >= size or free() >= size


def measure() -> tuple[int, int, int]:
    """The bytes that are free, those in use, and the largest gap."""
    gc.collect()
    unused, used = gc.mem_free(), gc.mem_alloc()
    fits, too_large = 0, unused
    while too_large - fits > _GAP_STEP_BYTES:
        size = (fits + too_large) // 2
        try:
            fits = len(bytearray(size))
        except MemoryError:
            too_large = size
    return unused, used, fits
