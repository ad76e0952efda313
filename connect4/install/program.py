"""The program as the bytes that go on a board."""

import subprocess
import tempfile
from pathlib import Path

import mpy_cross

from connect4.install import manifest, names, pack, rotary
from connect4.install.errors import InstallError
from connect4.install.shrink import shrunk

_PACKAGE = "/firmware/__init__.py"


def compile_module(path: str, source: bytes, name: str | None = None) -> bytes:
    """`.mpy` code for the RP2040, which the RP2350's ARM cores run too.

    Tracebacks show `name`. The path that `import` opens saves the board an interned name.
    """
    with tempfile.TemporaryDirectory() as folder:
        given, made = Path(folder, "in.py"), Path(folder, "out.mpy")
        given.write_bytes(source)
        name = name or path.lstrip("/").removesuffix(".py") + ".mpy"
        options = ("-march=armv6m", "-s", name, "-o", str(made), str(given))
        compiler = mpy_cross.run(*options, stderr=subprocess.PIPE, text=True, errors="replace")
        complaint = compiler.communicate()[1]
        if compiler.returncode:
            complaint = complaint.replace(str(given), path.lstrip("/")).strip()
            raise InstallError(f"{path.lstrip('/')} does not compile:\n{complaint}")
        return made.read_bytes()


def mpy_version() -> tuple[int, int]:
    """The version and sub-version of the `.mpy` files that this mpy-cross writes."""
    # Only a module with machine code inside has the sub-version in its header.
    header = compile_module("/header.py", b"@micropython.viper\ndef f(): pass")
    return header[1], header[2] & 3


def compiled(given: dict[str, bytes]) -> dict[str, bytes]:
    """The same program with its modules compiled, and the firmware's in one pack."""
    files, codes = {}, {}
    for path, data in _shrunk(given).items():
        target = path.removesuffix(".py") + ".mpy"
        if path in manifest.START_SCRIPTS or not path.endswith(".py"):
            files[path] = data
        elif not path.startswith("/firmware/"):
            files[target] = compile_module(path, data)
        elif path != _PACKAGE:
            codes[path] = compile_module(path, data, pack.MOUNT_POINT + _path_in_pack(path))
    codes = names.with_rare_names(codes, given)
    modules = {_path_in_pack(path): code for path, code in codes.items()}
    files[pack.PATH], mount = pack.build(modules)
    files["/firmware/__init__.mpy"] = compile_module(_PACKAGE, given[_PACKAGE] + b"\n" + mount)
    return files


def _path_in_pack(path: str) -> str:
    return path.removeprefix("/firmware").removesuffix(".py") + ".mpy"


def _shrunk(given: dict[str, bytes]) -> dict[str, bytes]:
    try:
        return shrunk(given)
    except SyntaxError as error:
        where = f"{error.filename}, line {error.lineno},".lstrip("/")
        raise InstallError(f"{where} does not compile:\nSyntaxError: {error.msg}") from None


def sources() -> dict[str, bytes]:
    """This project's files by their path on the board."""
    try:
        return {path: source.read_bytes() for path, source in manifest.shipped().items()}
    except OSError as error:
        raise InstallError(f"Cannot read {error.filename}: {error.strerror}.") from None


def build(rotary_folder: Path | None, editable: bool = False) -> dict[str, bytes]:
    """Every program file by its path on the board: compiled, or with `editable` as source."""
    library = {f"/lib/{name}": data for name, data in rotary.sources(rotary_folder).items()}
    return sources() | library if editable else compiled(sources() | library)
