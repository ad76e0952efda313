"""Runs firmware modules on CPython, each power-up in a world of its own.

The firmware gets its own `import`, which finds firmware modules and the stand-ins that it was
given and nothing else. So an import that MicroPython lacks fails here too, and several boards
can share one process.
"""

import array
import binascii
import builtins
import json
import struct
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

from firmware.cpython import viper
from host_sim import paths

# MicroPython parses annotations and drops them; this flag has CPython do the same.
DROP_ANNOTATIONS = __import__("__future__").annotations.compiler_flag


@cache
def _compiled(path: Path) -> CodeType:
    return compile(path.read_text("utf-8"), str(path), "exec", DROP_ANNOTATIONS, True)


@cache
def _source_of(name: str) -> Path | None:
    first, *rest = name.split(".")
    if first != "firmware":
        return None
    base = paths.FIRMWARE.joinpath(*rest)
    return next((p for p in (base / "__init__.py", base.with_suffix(".py")) if p.is_file()), None)


def _package_of(names: Mapping[str, Any]) -> str:
    is_package = names.get("__file__", "").endswith("/__init__.py")
    return names["__name__"] if is_package else names["__name__"].rpartition(".")[0]


def _unchanged(value: Any) -> Any:
    return value


def _dumps(value: object, separators: tuple[str, str] | None = None) -> str:
    return json.dumps(value, separators=separators, ensure_ascii=False)


JSON = SimpleNamespace(loads=json.loads, dumps=_dumps)  # MicroPython's escapes only ASCII


class Runtime:
    """One interpreter's worth of modules."""

    def __init__(
        self,
        modules: Mapping[str, Any] | None = None,
        names: Mapping[str, Any] | None = None,
        sources: Mapping[str, Path] | None = None,
    ) -> None:
        """`modules` and `sources` can be imported; `names` replace built-ins such as `open`."""
        self.on_load: Callable[[str, Any], None] = lambda name, module: None
        self.find_on_flash: Callable[[str], CodeType | None] = lambda name: None
        self._sources = sources or {}
        self.modules: dict[str, Any] = {
            "array": array,
            "binascii": binascii,
            "struct": struct,
            "sys": SimpleNamespace(platform="desktop"),
            "micropython": SimpleNamespace(
                const=_unchanged,
                native=_unchanged,
                viper=_unchanged,
                alloc_emergency_exception_buf=_unchanged,
            ),
            **(modules or {}),
        }
        own = ModuleType("builtins")
        self._builtins = vars(own)
        self._builtins.update(vars(builtins), **viper.BUILTINS, const=_unchanged)
        self._builtins.update(names or {}, __import__=self._import)
        self.modules["builtins"] = own
        self._built_in = dict(self.modules)  # can be imported again after being dropped

    def load(self, name: str) -> Any:
        """Import a module by its full name."""
        if name in self.modules:
            return self.modules[name]
        if name in self._built_in:
            return self.modules.setdefault(name, self._built_in[name])
        source = self._sources.get(name) or _source_of(name) or self.find_on_flash(name)
        if source is None:
            raise ImportError(f"no module named '{name}'")
        package, _, leaf = name.rpartition(".")
        parent = self.load(package) if package else None
        if name in self.modules:  # its package imported it
            return self.modules[name]
        module = self.modules[name] = ModuleType(name)
        if isinstance(source, CodeType):
            module.__file__ = source.co_filename
        try:
            self.run(source, vars(module))
        except BaseException:
            del self.modules[name]
            raise
        if parent:
            setattr(parent, leaf, module)
        self.on_load(name, module)
        return module

    def run(self, code: Path | CodeType, namespace: dict[str, Any]) -> None:
        namespace["__builtins__"] = self._builtins
        exec(_compiled(code) if isinstance(code, Path) else code, namespace)

    def _import(
        self,
        name: str,
        importer: Mapping[str, Any] | None = None,
        _locals: object = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        if level:
            name = resolve_name("." * level + name, _package_of(importer or {}))
        module = self.load(name)
        for item in fromlist or ():
            inner = f"{name}.{item}"
            if not hasattr(module, item) and (_source_of(inner) or self.find_on_flash(inner)):
                self.load(inner)
        return module if fromlist else self.modules[name.partition(".")[0]]


@cache
def _pure_runtime() -> Runtime:
    return Runtime()


def load_pure(name: str) -> Any:
    """Import a firmware module that needs no pins or clock, such as the search."""
    return _pure_runtime().load(name)
