"""The program as the bytes that go on a board."""

import hashlib
import importlib.util
import re
import subprocess
import tempfile
import zlib
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from connect4.install import manifest, rotary
from connect4.install.boards import newer_than_tested
from connect4.install.errors import InstallError
from connect4.install.image import Image
from connect4.install.linker import link, mpy

# A module that only a linked image has. Its `ID` is the `build_id()` of the source that went in.
BUILD_MODULE = "connect4_build"
# Makes a board editable. A line with the build's ID; then for each source file "CRC-32 path", which
# is quick enough for the board's start; then "SHA-256 path", for the installer.
SUMS = "/firmware/sums.txt"
_PACKAGE = "firmware/__init__.py"
NO_COMPILER = (
    "mpy-cross, which compiles the game, is not installed; it has no build for Windows on ARM. "
    "All else works without it. To install the game, use Python for x64, which also runs there, "
    "and `pip install mpy-cross`."
)


def has_compiler() -> bool:
    return importlib.util.find_spec("mpy_cross") is not None


@cache
def compile_module(path: str, source: bytes, arch: str = "armv6m") -> bytes:
    """`.mpy` code, by default for the RP2040, which the RP2350's ARM cores run too."""
    if not has_compiler():
        raise InstallError(NO_COMPILER)
    import mpy_cross

    name = path.lstrip("/")
    with tempfile.TemporaryDirectory() as folder:
        given, made = Path(folder, "in.py"), Path(folder, "out.mpy")
        given.write_bytes(source)
        # Bare names: on Windows it cannot open a path with a letter outside the code page.
        options = (f"-march={arch}", "-s", name, "-o", made.name, given.name)
        compiler = mpy_cross.run(
            *options, cwd=folder, stderr=subprocess.PIPE, text=True, errors="replace"
        )
        complaint = compiler.communicate()[1]
        if compiler.returncode:
            complaint = complaint.replace(f'"{given.name}"', f'"{name}"').strip()
            raise InstallError(f"{name} does not compile:\n{complaint}")
        return made.read_bytes()


def sources() -> dict[str, bytes]:
    """This project's files by their path on the board."""
    return {path: source.read_bytes() for path, source in manifest.shipped().items()}


def data_files() -> dict[str, bytes]:
    """The program's files that are not in the image, by their path on the board."""
    return {path: data for path, data in sources().items() if not path.endswith(".py")}


def _modules() -> dict[str, bytes]:
    """With one kind of line end, though Git for Windows checks them out with another."""
    files = sources().items()
    return {path: data.replace(b"\r\n", b"\n") for path, data in files if path.endswith(".py")}


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def build_id() -> str:
    """Differs whenever the source does."""
    return _sha256(repr(_modules()).encode())[:16]


def editable_files() -> dict[str, bytes]:
    """What an editable install adds to `data_files`. Write them in this order: SUMS is last."""
    files = {path: data for path, data in _modules().items() if path not in manifest.START_SCRIPTS}
    lines = [build_id(), *(f"{zlib.crc32(data):08x} {path}" for path, data in files.items())]
    lines += [f"{_sha256(data)} {path}" for path, data in files.items()]
    return files | {SUMS: "".join(line + "\n" for line in lines).encode()}


def edited(sha256s: Mapping[str, str], sums: bytes | None) -> list[str]:
    """Which of a board's files, given by path, are source that the owner changed or added.

    `sums` is the board's SUMS. Earlier releases wrote none, so there every source file counts
    that is not the same as this computer's.
    """
    installed = set((sums or b"").decode(errors="replace").splitlines())
    installed |= set(editable_files()[SUMS].decode().splitlines())
    paths = (p for p in sha256s if p.endswith(".py") and p.startswith("/firmware/"))
    return sorted(path for path in paths if f"{sha256s[path]} {path}" not in installed)


def frozen_sources(rotary_folder: Path | None) -> dict[str, bytes]:
    """Every module that goes into the image, by its path there."""
    modules = {path[1:]: data for path, data in _modules().items()}
    modules |= rotary.sources(rotary_folder)
    modules[f"{BUILD_MODULE}.py"] = f"ID = {build_id()!r}".encode()
    return modules


def linked(stock: Image, rotary_folder: Path | None) -> Image:
    """That MicroPython with the program frozen into it, and no files."""
    if warning := newer_than_tested(stock.version):
        print(warning)
    return with_frozen(stock, frozen_sources(rotary_folder))


def _listed(path: str) -> str:
    """Each import reads through all frozen paths, up to three times, so short ones start sooner."""
    return path if path == _PACKAGE else re.sub(r"^firmware/", "./", path)


def with_frozen(stock: Image, modules: dict[str, bytes]) -> Image:
    # On its first line, so that the others keep their numbers.
    modules = modules | {_PACKAGE: b'__path__ = ".frozen/."; ' + modules[_PACKAGE]}
    with ThreadPoolExecutor() as pool:
        codes = pool.map(compile_module, modules, modules.values())
        parsed = dict(zip(map(_listed, modules), map(mpy.parse, codes), strict=True))
    try:
        if BUILD_MODULE.encode() in stock.flash:
            raise InstallError("it already holds the game. Name an image of MicroPython alone")
        return stock._replace(flash=link.link(stock.flash, parsed))
    except InstallError as error:
        raise InstallError(f"Cannot use the image for the {stock.model.banner}: {error}.") from None
