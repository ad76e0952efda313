"""Taking the machine code out of what mpy-cross makes of a module of native functions."""

import ast
import io
from typing import NamedTuple

from connect4.install.program import compile_module

_VIPER, _ASSEMBLER = 2, 3
_STR, _BYTES, _TUPLE = 5, 6, 10  # kinds of constant; those before _STR are one byte long


class Function(NamedTuple):
    code: bytes
    assembler: bool


class Module(NamedTuple):
    names: list[str]  # the code refers to a global by its place here
    constants: int  # how many there are; one is the table of MicroPython's helper functions
    functions: dict[str, Function]


class _Reader(io.BytesIO):
    def number(self) -> int:
        value = 0
        while True:
            (byte,) = self.read(1)
            value = value << 7 | byte & 0x7F
            if byte < 0x80:
                return value

    def name(self) -> str:
        size = self.number()
        return "" if size & 1 else self.read((size >> 1) + 1)[:-1].decode()  # odd: a built-in name

    def skip_constant(self) -> None:
        (kind,) = self.read(1)
        if kind == _TUPLE:
            for _ in range(self.number()):
                self.skip_constant()
        elif kind >= _STR:
            self.read(self.number() + (kind <= _BYTES))  # these end with a zero

    def function(self) -> Function:
        head = self.number()
        if head & 7 not in (_VIPER, _ASSEMBLER):
            raise ValueError("every function of the module must be viper or assembler")
        code = self.read(head >> 3)
        for _ in range(3 if head & 7 == _ASSEMBLER else 1):  # flags, then arguments and types
            self.number()
        return Function(code, head & 7 == _ASSEMBLER)


def compile_native(name: str, source: str) -> Module:
    """Compile as `make flash` does."""
    reader = _Reader(compile_module(name, source.encode()))
    if reader.read(4)[:2] != b"M\x06":
        raise ValueError("mpy-cross wrote a format other than .mpy 6")
    name_count, constants = reader.number(), reader.number()
    names = [reader.name() for _ in range(name_count)]
    for _ in range(constants):
        reader.skip_constant()
    reader.read(reader.number() >> 3)  # the module's own bytecode
    functions = [reader.function() for _ in range(reader.number())]
    defined = [node.name for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    return Module(names, constants, dict(zip(defined, functions, strict=True)))
