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
_FORBIDDEN = (
    "The search is over 100 times slower, since this system forbids a program to run machine code "
    "of its own making. SELinux or a like policy may be the cause."
)
_UNUSABLE = (ImportError, OSError)  # the second is a library of Numba's that cannot be loaded

_compiling = threading.Lock()
_engines: list[Any] = []  # they own the code


class _Forbidden(Exception):
    """The system lets no program run machine code that it has made itself."""


def compiled() -> Functions:
    """The kernel's functions, which take integers and any writable buffers. Or none."""
    return _for_buffers(c_functions(_KERNEL_FILE, ENTRY_POINTS))


def c_functions(source: Path, names: tuple[str, ...]) -> Functions:
    """A viper file's functions, as ctypes has them. Where there can be none, one line says why."""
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
        return machine_code.load(code)
    except _Forbidden:
        _say_once(_FORBIDDEN)
    except _UNUSABLE as error:
        _say_once(_SLOW.format(str(error).partition("\n")[0].rstrip(".")))
    return {}


@cache
def _cached() -> Functions:
    try:
        machine_code = MachineCode(_KERNEL_FILE, ENTRY_POINTS)
    except _Forbidden:
        _say_once(_FORBIDDEN)
        return {}
    except _UNUSABLE:
        return {}
    code = machine_code.cached()
    return _for_buffers(machine_code.load(code)) if code else {}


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

        try:
            llvm.check_jit_execution()  # as Numba does on import, which cached code goes without
        except OSError as error:
            raise _Forbidden from error
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        self._llvm, self._source, self._names = llvm, source, names
        self._cpu = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
        texts = [path.read_bytes() for path in (source, _COMPILER)]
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

        code = numba_viper.object_code(self._source, self._names, self._machine())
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
        return {name: function(engine.get_function_address(name)) for name in self._names}

    def _machine(self) -> Any:
        target = self._llvm.Target.from_triple(self._llvm.get_process_triple())
        return target.create_target_machine(*self._cpu, opt=3, jit=True)


def _for_buffers(functions: Functions) -> Functions:
    def wrapped(function: Callable[..., int]) -> Callable[..., int]:
        return lambda *arguments: function(*map(_as_c, arguments))

    return {name: wrapped(function) for name, function in functions.items()}


def _as_c(value: Any) -> Any:
    if isinstance(value, int):
        return ctypes.c_int64(value)
    return (ctypes.c_char * 0).from_buffer(value)
