"""Viper modules as machine code, kept on disk from one run to the next.

Numba's own cache needs Numba loaded, which takes a second. An object file needs only its llvmlite.
"""

import contextlib
import ctypes
import hashlib
import importlib.util
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

_COMPILER = Path(__file__).with_name("numba_viper.py")
_DIGEST_BYTES = 32

_engines: list[Any] = []  # they own the code


class MachineCode:
    """Functions of the last of `sources`, by module name. Raises ImportError without Numba."""

    def __init__(self, sources: Mapping[str, Path], names: tuple[str, ...]) -> None:
        numba = importlib.util.find_spec("numba")
        if numba is None:
            raise ImportError("it is not installed")
        if os.getenv("NUMBA_DISABLE_JIT", "0") != "0":
            raise ImportError("NUMBA_DISABLE_JIT is set")
        import llvmlite.binding as llvm
        import platformdirs

        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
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
