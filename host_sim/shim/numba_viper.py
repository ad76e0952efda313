"""Viper functions as this computer's machine code, compiled by Numba from their own source.

As on the Pico, a pointer checks no bounds. Integers have 64 bits here, so a function must mask
whatever may pass 32, as it must for plain Python.
"""

# Numba's decorators and types carry no annotations that pyright could follow.
# pyright: reportCallIssue=false, reportAttributeAccessIssue=false

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numba
from numba import types
from numba.core import event
from numba.extending import intrinsic

_BUFFER = types.MemoryView(types.uint8, 1, "C")
_OPTIONS = {"error_model": "numpy", "nogil": True, "no_cfunc_wrapper": True}


def _cast_to(target: Any) -> Any:
    @intrinsic
    def cast(_: Any, source: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            value, wanted = arguments[0], context.get_value_type(target)
            if isinstance(source, types.Buffer):
                value = context.make_array(source)(context, builder, value).data
            if isinstance(source, types.Integer):
                return builder.inttoptr(value, wanted)
            if isinstance(target, types.Integer):
                return builder.ptrtoint(value, wanted)
            return builder.bitcast(value, wanted)

        return target(source), generate

    return cast


# Signed words, since Numba makes a float of a variable that is signed here and unsigned there.
CASTS = {
    "ptr8": _cast_to(types.CPointer(types.uint8)),
    "ptr32": _cast_to(types.CPointer(types.int32)),
    "uint": _cast_to(types.intp),
}


def _viper(function: Callable[..., Any]) -> Any:
    function.__module__ = __name__  # Numba imports this with its cache; the firmware's cannot be
    return numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)


MICROPYTHON = SimpleNamespace(const=lambda value: value, viper=_viper)


class _Announcer(event.Listener):
    def __init__(self, announce: Callable[[], object]) -> None:
        self._announce = announce

    def on_start(self, event: Any) -> None:
        self._announce()

    def on_end(self, event: Any) -> None:
        pass


def entry_point(
    function: Any, sources: Iterable[Path], announce: Callable[[], object]
) -> Callable[..., Any]:
    """A function of `MICROPYTHON.viper`, for Python to call with buffers as its pointers.

    Its code is kept on disk until one of `sources` changes. Without it, `announce` is called.
    """
    plain = function.py_func
    kinds = [kind for name, kind in plain.__annotations__.items() if name != "return"]
    pointers = [place for place, kind in enumerate(kinds) if kind.startswith("ptr")]
    # Numba watches only the function's own file, and names the cache's files after the function.
    texts = b"".join(path.read_bytes() for path in (*sources, Path(__file__)))
    plain.__qualname__ += "_" + hashlib.sha256(texts).hexdigest()[:12]
    try:
        compiled = numba.njit(cache=True, **_OPTIONS)(plain)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        compiled = numba.njit(**_OPTIONS)(plain)
    signature = tuple(_BUFFER if kind.startswith("ptr") else types.int64 for kind in kinds)
    with event.install_listener("numba:compile", _Announcer(announce)):
        native = compiled.compile(signature)

    def call(*arguments: Any) -> Any:
        given = list(arguments)
        for place in pointers:
            given[place] = memoryview(given[place]).cast("B")
        return native(*given)

    call.__dict__["owner"] = compiled  # the machine code lives as long as this does
    return call
