"""The search's kernel on this computer: compiled where Numba is installed, else plain Python.

The code is kept on disk as an object file, which needs only llvmlite. Numba's own cache needs Numba
loaded, which takes a second.
"""

import contextlib
import ctypes
import hashlib
import importlib.util
import os
import sys
import threading
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from host_sim import paths
from host_sim.runtime import Runtime

KERNEL = "firmware.ai.kernel"
ENTRY_POINTS = ("rank_cells", "load", "set_question", "advance", "wipe")

Functions = Mapping[str, Callable[..., Any]]

_KERNEL_FILE = paths.FIRMWARE / "ai" / "kernel.py"
_COMPILER = Path(__file__).with_name("numba_viper.py")
_DIGEST_BYTES = 32
_COMPILING = "Compiling the search for this computer. That takes some seconds, and is done once."
_SLOW = "The search is over 100 times slower without Numba (pip install numba): {}."
_UNUSABLE = (ImportError, OSError)  # the second is a library of Numba's that cannot be loaded

_compiling = threading.Lock()
_engines: list[Any] = []  # they own the code


def compiled(source: Path = _KERNEL_FILE, names: tuple[str, ...] = ENTRY_POINTS) -> Functions:
    """Functions of the kernel, or of a viper file that imports it. Without Numba there are none."""
    with _compiling:
        return _compiled(source, names)


def runtime_with(functions: Functions) -> Runtime:
    """An interpreter whose kernel has these functions in place of its own."""
    runtime = Runtime()
    vars(runtime.load(KERNEL)).update(functions)
    return runtime


def speed_up(kernel: Any) -> None:
    """Have a simulated board's kernel use machine code if some is cached, from its first search."""

    def either(name: str, plain: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *arguments: _cached().get(name, plain)(*arguments)

    for name in ENTRY_POINTS:
        setattr(kernel, name, either(name, getattr(kernel, name)))


@cache
def _compiled(source: Path, names: tuple[str, ...]) -> Functions:
    try:
        machine_code = MachineCode(source, names)
        code = machine_code.cached()
        if code is None:
            _say_once(_COMPILING)
            code = machine_code.compile()
    except _UNUSABLE as error:
        _say_once(_SLOW.format(str(error).partition("\n")[0].rstrip(".")))
        return {}
    return machine_code.load(code)


@cache
def _cached() -> Functions:
    try:
        machine_code = MachineCode(_KERNEL_FILE, ENTRY_POINTS)
    except _UNUSABLE:
        return {}
    code = machine_code.cached()
    return machine_code.load(code) if code else {}


@cache
def _say_once(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


class MachineCode:
    """Functions of a viper file. Raises ImportError without Numba."""

    def __init__(self, source: Path, names: tuple[str, ...]) -> None:
        numba = importlib.util.find_spec("numba")
        if numba is None:
            raise ImportError("it is not installed")
        if os.getenv("NUMBA_DISABLE_JIT", "0") != "0":
            raise ImportError("NUMBA_DISABLE_JIT is set")
        import llvmlite.binding as llvm
        import platformdirs

        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        sources = {KERNEL: _KERNEL_FILE}
        if source != _KERNEL_FILE:
            sources[source.stem] = source
        self._llvm, self._sources, self._names = llvm, sources, names
        self._cpu = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
        texts = [path.read_bytes() for path in (*sources.values(), _COMPILER)]
        installed = os.path.realpath(numba.origin or "")
        key = repr((texts, names, installed, llvm.llvm_version_info, self._cpu)).encode()
        name = f"viper-{hashlib.sha256(key).hexdigest()[:24]}.bin"
        folders = (
            Path(__file__).parent / "__pycache__",
            platformdirs.user_cache_path("connect4-led"),
        )
        self._files = [folder / name for folder in folders]

    def cached(self) -> bytes | None:
        """The object file, if a whole one was kept."""
        for file in self._files:
            with contextlib.suppress(OSError):
                kept = file.read_bytes()
                digest, code = kept[:_DIGEST_BYTES], kept[_DIGEST_BYTES:]
                if hashlib.sha256(code).digest() == digest:
                    return code
        return None

    def compile(self) -> bytes:
        """The object file, which is also kept beside this one or else in the user's cache."""
        from connect4.engine import numba_viper

        code = numba_viper.object_code(self._sources, self._names, self._machine())
        for file in self._files:
            with contextlib.suppress(OSError):
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(hashlib.sha256(code).digest() + code)
                break
        return code

    def load(self, code: bytes) -> dict[str, Callable[..., int]]:
        """The functions in an object file. They run without the GIL."""
        llvm = self._llvm
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), self._machine())
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        _engines.append(engine)
        function = ctypes.CFUNCTYPE(ctypes.c_int64)
        return {name: from_c(function(engine.get_function_address(name))) for name in self._names}

    def _machine(self) -> Any:
        target = self._llvm.Target.from_triple(self._llvm.get_process_triple())
        return target.create_target_machine(*self._cpu, opt=3, jit=True)


def from_c(function: Callable[..., int]) -> Callable[..., int]:
    """A function of ctypes, to be called with integers and writable buffers."""
    return lambda *arguments: function(*map(_as_c, arguments))


def _as_c(value: Any) -> Any:
    if isinstance(value, int):
        return ctypes.c_int64(value)
    return (ctypes.c_char * 0).from_buffer(value)
