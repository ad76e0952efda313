"""The program as the bytes that go on a board."""

import hashlib
import importlib.util
import subprocess
import tempfile
from pathlib import Path

from connect4.install import manifest, names, pack, rotary
from connect4.install.errors import InstallError
from connect4.install.shrink import shrunk

_PACKAGE = "/firmware/__init__.py"
_MOUNT = "/firmware/__init__.mpy"
COMPILED = (pack.PATH, _MOUNT)  # all of the firmware's code, on a board
STAMP = "/firmware/stamp.bin"
NO_COMPILER = (
    "mpy-cross, which compiles the game, is not installed; it has no build for Windows on ARM. "
    "All else works without it. To install the game as source, flash with EDITABLE=1 (make) or "
    "--editable. Or use Python for x64, which also runs there, and `pip install mpy-cross`."
)


def has_compiler() -> bool:
    return importlib.util.find_spec("mpy_cross") is not None


def compile_module(path: str, source: bytes, name: str | None = None) -> bytes:
    """`.mpy` code for the RP2040, which the RP2350's ARM cores run too.

    Tracebacks show `name`. The path that `import` opens saves the board an interned name.
    """
    if not has_compiler():
        raise InstallError(NO_COMPILER)
    import mpy_cross

    with tempfile.TemporaryDirectory() as folder:
        given, made = Path(folder, "in.py"), Path(folder, "out.mpy")
        given.write_bytes(source)
        name = name or path.lstrip("/").removesuffix(".py") + ".mpy"
        # Bare names: on Windows it cannot open a path with a letter outside the code page.
        options = ("-march=armv6m", "-s", name, "-o", made.name, given.name)
        compiler = mpy_cross.run(
            *options, cwd=folder, stderr=subprocess.PIPE, text=True, errors="replace"
        )
        complaint = compiler.communicate()[1]
        if compiler.returncode:
            complaint = complaint.replace(f'"{given.name}"', f'"{path.lstrip("/")}"').strip()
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
    files[_MOUNT] = compile_module(_PACKAGE, given[_PACKAGE] + b"\n" + mount)
    files[STAMP] = stamp(given, [hashlib.sha256(files[path]).hexdigest() for path in COMPILED])
    return files


def stamp(given: dict[str, bytes], sha256s: list[str]) -> bytes:
    """Ties the COMPILED files, which have these sums, to the firmware's source.

    Compiling again would not tell: the code also depends on the library and on the compiler.
    """
    modules = {
        path: data.replace(b"\r\n", b"\n")  # as Git for Windows checks them out
        for path, data in sorted(given.items())
        if path.startswith("/firmware/") and path.endswith(".py")
    }
    return hashlib.sha256(repr((modules, sha256s)).encode()).digest()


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
