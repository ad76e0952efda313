"""Reads `.mpy` files, as MicroPython's py/persistentcode.c writes them."""

import io
from enum import Enum, IntEnum
from types import EllipsisType
from typing import NamedTuple

from connect4.install.errors import InstallError

VERSION = (6, 3)  # the second number counts only for machine code


class Kind(IntEnum):
    """mp_raw_code_kind_t"""

    BYTECODE = 2
    NATIVE = 3
    VIPER = 4
    ASSEMBLER = 5


class Special(Enum):
    FUN_TABLE = 0  # MicroPython's helper functions, which machine code calls


Plain = Special | None | bool | EllipsisType | str | bytes | int | float | complex
Constant = Plain | tuple["Constant", ...]

# MP_PERSISTENT_OBJ_*
_SINGLETONS = (Special.FUN_TABLE, None, False, True, ...)
_STR, _BYTES, _TUPLE = 5, 6, 10
_NUMBERS = {7: int, 8: float, 9: complex}


class Function(NamedTuple):
    kind: Kind
    code: bytes
    children: list["Function"]
    prelude_at: int = 0  # within `code`, of a native function
    arguments: int = 0  # their number and their types, of an assembler function
    types: int = 0

    @property
    def is_generator(self) -> bool:
        """The prelude starts xSSSSEAA, and if x is set goes on xFSSKAED. That F is the flag."""
        if self.kind not in (Kind.BYTECODE, Kind.NATIVE):
            return False
        first, second = self.code[self.prelude_at : self.prelude_at + 2]
        return bool(first & 0x80 and second & 0x40)


class Module(NamedTuple):
    names: list[bytes | int]  # a number stands for a name that every MicroPython has
    constants: list[Constant]
    body: Function


class _Reader(io.BytesIO):
    def number(self) -> int:
        """Seven bits a byte, the highest first."""
        value, byte = 0, 0x80
        while byte & 0x80:
            (byte,) = self.read(1)
            value = value << 7 | byte & 0x7F
        return value

    def text(self, size: int) -> bytes:
        """A zero follows it."""
        return self.read(size + 1)[:-1]

    def name(self) -> bytes | int:
        value, is_built_in = divmod(self.number(), 2)
        return value if is_built_in else self.text(value)

    def constant(self) -> Constant:
        (kind,) = self.read(1)
        if kind < len(_SINGLETONS):
            return _SINGLETONS[kind]
        size = self.number()
        if kind == _TUPLE:
            return tuple(self.constant() for _ in range(size))
        if kind == _STR:
            return self.text(size).decode(errors="surrogateescape")
        if kind == _BYTES:
            return self.text(size)
        return _NUMBERS[kind](self.read(size).decode())

    def function(self) -> Function:
        head = self.number()
        kind, has_children, code = Kind(Kind.BYTECODE + (head & 3)), head & 4, self.read(head >> 3)
        prelude_at = self.number() if kind == Kind.NATIVE else 0
        if kind in (Kind.VIPER, Kind.ASSEMBLER):
            self.number()  # flags, which ask for relocation only in a module written in C
        signature = (self.number(), self.number()) if kind == Kind.ASSEMBLER else ()
        children = [self.function() for _ in range(self.number() if has_children else 0)]
        return Function(kind, code, children, prelude_at, *signature)


def parse(data: bytes) -> Module:
    """`data` is from mpy-cross."""
    reader = _Reader(data)
    _, version, features, _ = reader.read(4)
    architecture, sub_version = divmod(features, 4)
    if version != VERSION[0] or architecture and sub_version != VERSION[1]:
        raise InstallError(
            f"This mpy-cross writes .mpy {version}.{sub_version}, which the linker does not read. "
            "Install an older one: pip install 'mpy-cross==1.28.*'"
        )
    name_count, constant_count = reader.number(), reader.number()
    names = [reader.name() for _ in range(name_count)]
    constants = [reader.constant() for _ in range(constant_count)]
    return Module(names, constants, reader.function())
