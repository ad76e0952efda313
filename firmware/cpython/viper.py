"""Viper's casts, so that viper functions run as plain Python.

Viper checks nothing. Here a pointer is a typed view that ends where its buffer does, so an index
past the end raises, and so does storing a value that the Pico would truncate, or a negative one,
which the unix port reads back differently. Negative indexes and overflow inside an expression go
unseen: the run as ARM code covers those.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any


def remembering(change: Callable[..., None]) -> Callable[..., None]:
    """For a function that changes one small buffer, by that and its numbers alone."""

    @lru_cache(256, typed=True)
    def after(before: bytes, *numbers: int) -> bytearray:
        buffer = bytearray(before)
        change(buffer, *numbers)
        return buffer

    def quick(buffer: Any, *numbers: int) -> None:
        view = memoryview(buffer).cast("B")
        view[:] = after(bytes(view), *numbers)

    return quick


class Address:
    """A pointer cast to `uint`: it can be moved, within its buffer, and cast back."""

    __slots__ = ("memory", "offset")

    def __init__(self, memory: memoryview, offset: int) -> None:
        if not 0 <= offset <= len(memory):
            raise IndexError(f"address {offset} is outside a buffer of {len(memory)} bytes")
        self.memory = memory
        self.offset = offset

    def __add__(self, distance: int) -> "Address":
        return Address(self.memory, self.offset + distance)

    def __sub__(self, distance: int) -> "Address":
        return Address(self.memory, self.offset - distance)


def _pointer(code: Any, size: int) -> Callable[[Any], memoryview]:
    def cast(target: Any) -> memoryview:
        if size == 1 and type(target) is bytearray:  # the commonest, and it needs no cast
            return memoryview(target)
        if type(target) is not Address:
            return memoryview(target).cast("B").cast(code)
        if target.offset % size:
            raise ValueError(f"address {target.offset} is unaligned, which faults a Cortex-M0+")
        return target.memory[target.offset :].cast(code)

    return cast


def _uint(value: Any) -> Any:
    if type(value) is memoryview:
        memory = memoryview(value.obj).cast("B")
        return Address(memory, memory.nbytes - value.nbytes)
    return value if type(value) is Address else value & 0xFFFFFFFF


BUILTINS: dict[str, Any] = {
    "ptr8": _pointer("B", 1),
    "ptr16": _pointer("H", 2),
    "ptr32": _pointer("I", 4),
    "uint": _uint,
}
