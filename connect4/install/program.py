"""The program as the bytes that go on a board."""

import subprocess
import tempfile
from pathlib import Path

import mpy_cross

from connect4.install import manifest, rotary
from connect4.install.errors import InstallError


def compile_module(path: str, source: bytes) -> bytes:
    """`.mpy` code for the RP2040, which the RP2350's ARM cores run too."""
    with tempfile.TemporaryDirectory() as folder:
        given, made = Path(folder, "in.py"), Path(folder, "out.mpy")
        given.write_bytes(source)
        # Named as `import` will name it, which saves the board one interned name for each module.
        name = path.lstrip("/").removesuffix(".py") + ".mpy"
        options = ("-march=armv6m", "-s", name, "-o", str(made), str(given))
        compiler = mpy_cross.run(*options, stderr=subprocess.PIPE, text=True, errors="replace")
        complaint = compiler.communicate()[1]
        if compiler.returncode:
            complaint = complaint.replace(str(given), path.lstrip("/")).strip()
            raise InstallError(f"{path.lstrip('/')} does not compile:\n{complaint}")
        return made.read_bytes()


def build(rotary_folder: Path | None, editable: bool = False) -> dict[str, bytes]:
    """Every program file by its path on the board: compiled, or with `editable` as source."""
    try:
        sources = {path: source.read_bytes() for path, source in manifest.shipped().items()}
    except OSError as error:
        raise InstallError(f"Cannot read {error.filename}: {error.strerror}.") from None
    sources |= {f"/lib/{name}": data for name, data in rotary.sources(rotary_folder).items()}
    files = {}
    for path, data in sources.items():
        if editable or path in manifest.START_SCRIPTS or not path.endswith(".py"):
            files[path] = data
        else:
            files[path.removesuffix(".py") + ".mpy"] = compile_module(path, data)
    return files
