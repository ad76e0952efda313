"""A bot's file and the files beside it that it imports, as they go on a board."""

import ast
import tokenize
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from connect4.install import program
from connect4.install.errors import InstallError

MAIN = "bot.py"


def gather(file: Path) -> dict[str, bytes]:
    """By their paths from the bot's folder. The bot itself is `MAIN`, and the others are compiled.

    The board compiles the bot a piece at a time, but an import needs the heap for a whole file.
    """
    file = file.expanduser()
    found, unread = {MAIN: _checked_source(file, file.name)}, [MAIN]
    while unread:
        importer = unread.pop()
        for name in _imports(found[importer], PurePosixPath(importer).parent):
            beside = file.parent / name
            if name == MAIN and beside.is_file() and beside != file:
                raise InstallError(f"{file} imports {beside}, whose name it needs. Rename that.")
            if name not in found and beside.is_file():
                found[name] = _checked_source(beside, name)
                unread.append(name)
    main = {MAIN: found.pop(MAIN)}
    return main | {
        name.removesuffix(".py") + ".mpy": program.compile_module(name, source)
        for name, source in found.items()
    }


def _checked_source(file: Path, name: str) -> bytes:
    """As plain UTF-8, once MicroPython's compiler has taken it."""
    try:
        with tokenize.open(file) as text:
            source = text.read().encode()
    except OSError as error:
        raise InstallError(f"Cannot read {file}: {error.strerror}.") from None
    except (SyntaxError, UnicodeError):
        raise InstallError(f"{file} is not UTF-8 text. Save it as that.") from None
    program.compile_module(name, source)
    try:
        ast.parse(source.decode(), name)
    except SyntaxError as error:
        raise InstallError(f"{name} does not compile: {error}") from None
    return source


def _imports(source: bytes, folder: PurePosixPath) -> Iterator[str]:
    """Every file that an import in this source could mean."""
    for node in ast.walk(ast.parse(source.decode())):
        if isinstance(node, ast.Import):
            modules = [alias.name.split(".") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            package = folder.parts[: len(folder.parts) + 1 - node.level] if node.level else ()
            within = node.module.split(".") if node.module else []
            modules = [[*package, *within, alias.name] for alias in node.names]
        else:
            continue
        for parts in modules:
            for count in range(1, len(parts) + 1):
                stem = "/".join(parts[:count])
                yield from (f"{stem}.py", f"{stem}/__init__.py")
