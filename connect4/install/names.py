"""Fills the compiled `firmware/system/names.py` with the names that only rare code has.

A `.mpy` file starts with four bytes, the lengths of its two tables, and the table of its names.
`import` makes a name of each entry, whether the code uses it or not.
"""

import ast
import io
from collections.abc import Iterator

from connect4.install.shrink import is_for_types

_HOLDER = "firmware.system.names"
_RESIDENT_SCOPE = "app.resident"  # in firmware/start.py


def module_name(path: str) -> str:
    """`firmware.game` for `/firmware/game/__init__.py`."""
    return path[1:].removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def name_table(mpy: bytes) -> list[str]:
    """The names that a `.mpy` file spells out. The first is its source's path."""
    return list(_entries(io.BytesIO(mpy[4:])))


def with_rare_names(codes: dict[str, bytes], sources: dict[str, bytes]) -> dict[str, bytes]:
    """`codes` are the compiled modules, by their sources' paths on the board."""
    paths = {module_name(path): path for path in codes}
    if _HOLDER not in paths:
        return codes
    resident = _resident({name: ast.parse(sources[path]) for name, path in paths.items()})
    met, rare = set[str](), set[str]()
    for name, path in paths.items():
        names = met if name in resident else rare
        names.update(name_table(codes[path]), (name, name.rpartition(".")[2]))
    holder = paths[_HOLDER]
    return codes | {holder: _with_names(codes[holder], sorted(rare - met))}


def _resident(trees: dict[str, ast.Module]) -> set[str]:
    """The modules that the start has loaded for good. A wrong guess costs only a little heap."""
    found, waiting = set[str](), ["firmware.app", "firmware.start"]
    while waiting:
        name = waiting.pop()
        if name in trees and name not in found:
            found.add(name)
            waiting += [name.rpartition(".")[0], *_imports_for_good(trees[name], True)]
    return found


def _imports_for_good(node: ast.AST, counts: bool) -> Iterator[str]:
    if isinstance(node, ast.ImportFrom) and counts:
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
        yield str(node.module)
    elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        counts = False
    elif isinstance(node, ast.With):
        counts = ast.unparse(node.items[0]) == _RESIDENT_SCOPE
    if not is_for_types(node):
        for child in ast.iter_child_nodes(node):
            yield from _imports_for_good(child, counts)


def _with_names(mpy: bytes, names: list[str]) -> bytes:
    code = io.BytesIO(mpy[4:])
    count = _read_number(code)
    start = code.tell()
    code.seek(0)
    list(_entries(code))
    table = code.getvalue()[start : code.tell()]
    added = b"".join(_number(2 * len(name.encode())) + name.encode() + b"\0" for name in names)
    return mpy[:4] + _number(count + len(names)) + table + added + code.read()


def _entries(code: io.BytesIO) -> Iterator[str]:
    count, _objects = _read_number(code), _read_number(code)
    for _ in range(count):
        length, is_in_every_rom = divmod(_read_number(code), 2)
        if not is_in_every_rom:
            yield code.read(length + 1)[:-1].decode()


def _read_number(code: io.BytesIO) -> int:
    """Seven bits a byte, with the top bit set in all but the last."""
    value = 0
    while (byte := code.read(1)[0]) & 0x80:
        value = (value | byte & 0x7F) << 7
    return value | byte


def _number(value: int) -> bytes:
    digits = [value & 0x7F]
    while value := value >> 7:
        digits.insert(0, value & 0x7F | 0x80)
    return bytes(digits)
