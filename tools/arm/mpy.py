"""Taking the machine code out of what mpy-cross makes of a module of native functions."""

import ast
from typing import NamedTuple

from connect4.install.linker import mpy
from connect4.install.program import compile_module


class Function(NamedTuple):
    code: bytes
    assembler: bool


class Module(NamedTuple):
    names: list[str]  # the code refers to a global by its place here
    constants: int  # how many there are; one is the table of MicroPython's helper functions
    functions: dict[str, Function]


def _function(function: mpy.Function) -> Function:
    if function.kind not in (mpy.Kind.VIPER, mpy.Kind.ASSEMBLER) or function.children:
        raise ValueError("every function of the module must be viper or assembler")
    return Function(function.code, function.kind == mpy.Kind.ASSEMBLER)


def compile_native(name: str, source: str) -> Module:
    """Compile as `make flash` does."""
    module = mpy.parse(compile_module(name, source.encode()))
    names = [name.decode() if isinstance(name, bytes) else "" for name in module.names]
    functions = map(_function, module.body.children)
    defined = [node.name for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    return Module(names, len(module.constants), dict(zip(defined, functions, strict=True)))
