"""Compiling C files, each once."""

import ctypes
import hashlib
import os
import shutil
import subprocess
from pathlib import Path

from host_sim.paths import ROOT

_BUILT = ROOT / "build" / "native"


class CompilerError(Exception):
    """A C compiler is missing, or refused the code."""


class NoCompiler(CompilerError):
    pass


def library(source: Path, *options: str) -> ctypes.CDLL:
    """A C file as a library, which is kept for as long as the source and options stay the same."""
    compiler = os.getenv("CC", "cc")
    digest = hashlib.sha256(repr((compiler, options)).encode() + source.read_bytes()).hexdigest()
    built = _BUILT / f"{source.stem}-{digest[:16]}.out"
    if not built.exists():
        _compile(compiler, source, options, built)
    return ctypes.CDLL(str(built))


def _compile(compiler: str, source: Path, options: tuple[str, ...], built: Path) -> None:
    if not shutil.which(compiler):
        raise NoCompiler(f"{source.name} needs a C compiler, and `{compiler}` is not on PATH.")
    _BUILT.mkdir(parents=True, exist_ok=True)
    draft = built.with_suffix(f".{os.getpid()}")  # tests run side by side
    command = [compiler, "-O2", "-Wall", "-shared", "-fPIC", source, "-o", draft, *options]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise CompilerError(f"{compiler} could not compile {source.name}:\n{result.stderr}")
    draft.replace(built)
