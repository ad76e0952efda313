"""Lays out frozen modules after a program, in the structures of MicroPython's mpy-tool.py."""

import array
import struct
from collections.abc import Iterable, Iterator

from connect4.install.errors import InstallError
from connect4.install.linker import layout, objects
from connect4.install.linker.interpreter import Interpreter
from connect4.install.linker.mpy import Constant, Function, Kind, Module, Special
from connect4.install.linker.objects import Pool, text_hash
from connect4.install.linker.rom import FLASH_AT, Rom, packed

_INTERNED_BYTES = 25  # a shorter string becomes a name, as in mpy-tool.py
_POOL_ALLOC = 10
_DRIVE = b"Board MSC"  # the USB interface of a build that shows as a drive


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _short_strings(constants: Iterable[Constant]) -> Iterator[bytes]:
    for value in constants:
        if isinstance(value, tuple):
            yield from _short_strings(value)
        elif isinstance(value, str) and "\0" not in value:  # a pool's search stops at a zero
            if len(text := _encoded(value)) < _INTERNED_BYTES:
                yield text


def _import_names(path: str, module: Module) -> list[bytes]:
    """What `import` would otherwise make in the heap at each start: `__file__` and `__name__`."""
    source = module.names[0]
    assert isinstance(source, bytes)
    name = source.removesuffix(b".py").removesuffix(b"/__init__").replace(b"/", b".")
    return [path.encode(), name, name.rpartition(b".")[2]]


class _Writer:
    """Each method appends a structure, and returns the word that stands for it."""

    def __init__(self, interpreter: Interpreter, program: bytes) -> None:
        self.flash = bytearray(program)
        self._interpreter = interpreter
        self._numbers = dict(interpreter.numbers)
        self._fun_table = interpreter.fun_table()
        self._placed: dict[tuple[bytes, int], int] = {}

    def data(self, data: bytes, align: int = 1) -> int:
        """Nothing here is ever written to, so what is equal is kept once."""
        if (data, align) not in self._placed:
            self.flash += bytes(-len(self.flash) % align)
            self._placed[data, align] = FLASH_AT + len(self.flash)
            self.flash += data
        return self._placed[data, align]

    def words(self, *words: int) -> int:
        return self.data(packed(*words), 4)

    def pool(self, modules: dict[str, Module]) -> int:
        """The names that the interpreter lacks. There is always one: a module's path."""
        wanted = set[bytes]()
        for path, module in modules.items():
            wanted.update(_import_names(path, module))
            wanted.update(name for name in module.names if isinstance(name, bytes))
            wanted.update(_short_strings(module.constants))
        names, first = sorted(wanted - self._numbers.keys()), len(self._interpreter.names)
        self._numbers.update({name: number for number, name in enumerate(names, first)})
        pool = Pool(
            previous=self._interpreter.last_pool,
            first=objects.SORTED | first,
            alloc=min(len(names), _POOL_ALLOC),  # with more, it would seem to have room
            size=len(names),
            hashes=self.data(bytes(map(text_hash, names))),
            lengths=self.data(bytes(map(len, names))),
        )
        return self.words(*pool, *(self.data(name + b"\0") for name in names))

    def module(self, module: Module) -> int:
        """mp_frozen_module_t"""
        numbers = [self._numbers[n] if isinstance(n, bytes) else n for n in module.names]
        names = self.data(struct.pack(f"<{len(numbers)}H", *numbers), 2)
        constants = self.words(*map(self._constant, module.constants)) if module.constants else 0
        return self.words(names, constants, self._function(module.body))

    def _function(self, function: Function) -> int:
        """mp_raw_code_t, or the bytecode itself if there are no functions inside it."""
        kind = function.kind
        code = self.data(function.code, 1 if kind == Kind.BYTECODE else 4)
        inner = [self._function(child) for child in function.children]
        if kind == Kind.BYTECODE and not inner:
            return code
        if kind == Kind.NATIVE:  # its prelude follows its children, or stands in for their table
            prelude = code + function.prelude_at
            children = self.words(*inner, prelude) if inner else prelude
        else:
            children = self.words(*inner) if inner else 0
        record = struct.pack("<2xB?II", kind, function.is_generator, code, children)
        if kind == Kind.ASSEMBLER:
            record += packed(function.types << 8 | function.arguments)
        return self.data(record, 4)

    def _constant(self, value: Constant) -> int:
        match value:
            case Special.FUN_TABLE:
                return self._fun_table
            case None:
                return objects.NONE
            case bool():
                return objects.TRUE if value else objects.FALSE
            case int() if value in objects.SMALL_INTS:
                return objects.small_int(value)
            case int():
                count = (value.bit_length() + 15) // 16
                digits = self.data(abs(value).to_bytes(2 * count, "little"), 2)
                flags = count << 2 | objects.FIXED_DIGITS | (value < 0)
                return self._object("int", packed(flags, count, digits))
            case float():
                return self._object("float", _single(value))
            case complex():
                return self._object("complex", _single(value.real) + _single(value.imag))
            case str() if _encoded(value) in self._numbers:
                return objects.qstr(self._numbers[_encoded(value)])
            case str():
                return self._text("str", _encoded(value))
            case bytes():
                return self._text("bytes", value)
            case tuple():
                return self._object("tuple", packed(len(value), *map(self._constant, value)))
            case _:
                return self._interpreter.builtin("Ellipsis")

    def _text(self, type_name: str, text: bytes) -> int:
        return self._object(type_name, packed(text_hash(text), len(text), self.data(text + b"\0")))

    def _object(self, type_name: str, fields: bytes) -> int:
        return self.data(packed(self._interpreter.builtin(type_name)) + fields, 4)


def _single(value: float) -> bytes:
    """As C rounds it: what is too large becomes infinite."""
    return array.array("f", [value]).tobytes()


def link(flash: bytes, modules: dict[str, Module]) -> bytes:
    """The program in `flash`, with modules frozen in at these paths. Its files are left out."""
    places = layout.read(Rom(flash))
    rom = Rom(flash[: places.files_at - FLASH_AT].rstrip(b"\xff"))
    layout.require_unsealed(rom)
    interpreter = Interpreter(rom)
    interpreter.require_known_formats()
    frozen, paths = interpreter.frozen(), [path.encode() for path in modules]
    if taken := sorted(set(paths) & set(frozen.paths)):
        raise InstallError(
            f"it has its own {taken[0].decode()} frozen in. Name an image of MicroPython alone"
        )
    if _DRIVE in rom.flash:
        raise InstallError(
            "it shows as a USB drive, so it would format the board as FAT, "
            "where a power cut can destroy any file"
        )
    size = places.program_end - FLASH_AT
    if rom.flash[size:].strip(b"\0"):
        raise InstallError("it holds data between its program and its filesystem")

    writer = _Writer(interpreter, flash[:size].ljust(size, b"\0"))
    moved = {interpreter.last_pool: writer.pool(modules)}
    moved[frozen.paths_at] = writer.data(b"\0".join(frozen.paths + paths) + b"\0\0")
    moved[frozen.modules_at] = writer.words(*frozen.modules, *map(writer.module, modules.values()))
    for old, new in moved.items():
        pointers = rom.find_words(old)
        if not pointers:
            raise InstallError(f"nothing in it points at its table at {old:#x}")
        for at in pointers:
            struct.pack_into("<I", writer.flash, at - FLASH_AT, new)
    excess = FLASH_AT + len(writer.flash) - places.room_end
    if excess > 0:
        raise InstallError(f"with the game, it would reach {excess:,} bytes into its filesystem")
    return bytes(writer.flash)
