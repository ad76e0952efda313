"""Viper functions as this computer's machine code, compiled by Numba from their own source.

As on the Pico, a pointer checks no bounds. Integers have 64 bits here, so a function for the board
must mask whatever may pass 32, as it must for plain Python. Only a desktop has `ptr64`.
"""

# Numba's decorators and types carry no annotations that pyright could follow.
# pyright: reportCallIssue=false, reportAttributeAccessIssue=false

from collections.abc import Collection
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import llvmlite.binding as llvm
import numba
from numba import types
from numba.extending import intrinsic

from host_sim.runtime import Runtime

_OPTIONS: dict[str, Any] = {"error_model": "numpy"}  # no checks that could raise
# Words are signed, since Numba makes a float of a variable that is signed here and unsigned there.
_TYPES = {
    "ptr8": types.CPointer(types.uint8),
    "ptr32": types.CPointer(types.int32),
    "ptr64": types.CPointer(types.int64),
    "uint": types.int64,
    "int": types.int64,
    "None": types.void,
}


def _cast_to(target: Any) -> Any:
    @intrinsic
    def cast(_: Any, source: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            value, wanted = arguments[0], context.get_value_type(target)
            if isinstance(source, types.Integer):
                return builder.inttoptr(value, wanted)
            if isinstance(target, types.Integer):
                return builder.ptrtoint(value, wanted)
            return builder.bitcast(value, wanted)

        return target(source), generate

    return cast


_CASTS = {name: _cast_to(_TYPES[name]) for name in ("ptr8", "ptr32", "uint")}
_MICROPYTHON = SimpleNamespace(
    const=lambda value: value,
    viper=numba.njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS),
)


def object_code(source: Path, names: Collection[str], machine: Any) -> bytes:
    """An object file with the named functions of a viper file, as C functions."""
    module = Runtime({"micropython": _MICROPYTHON}, sources={source.stem: source}).load(source.stem)
    vars(module).update(_CASTS)  # Numba sees no built-ins but CPython's
    whole = llvm.parse_assembly("")
    for name in names:
        function = _c_function(getattr(module, name).py_func)
        whole.link_in(llvm.parse_assembly(function.inspect_llvm()))
        whole.get_function(function.native_name).name = name
    for each in whole.functions:
        if not each.is_declaration and each.name not in names:
            each.linkage = "internal"
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(whole, passes)
    # Code that could raise or allocate would call into Numba, which the loader goes without.
    calls = [each.name for each in whole.functions if each.is_declaration]
    if calls := [name for name in calls if not name.startswith("llvm.")]:
        raise TypeError(f"viper code cannot call {', '.join(calls)}")
    return machine.emit_object(whole)


def _c_function(plain: Any) -> Any:
    kinds = {name: _TYPES[kind] for name, kind in plain.__annotations__.items()}
    returned = kinds.pop("return", types.void)
    return numba.cfunc(returned(*kinds.values()), **_OPTIONS)(plain)
