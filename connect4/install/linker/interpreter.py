"""Finds MicroPython's own tables in an image. It goes by their content, and knows no addresses."""

import itertools
import math
import re
import struct
from collections.abc import Iterator
from typing import NamedTuple

from connect4.install.errors import InstallError
from connect4.install.linker import mpy, objects
from connect4.install.linker.objects import Pool, qstr
from connect4.install.linker.rom import FLASH_AT, Rom, only

_POOL_WORDS = len(Pool._fields)
_FIRST_NAMES = [b"", b"", b"__dir__"]  # part of the `.mpy` format; number 0 stands for no name
_FROZEN_PATHS = re.compile(rb"(?<![\w/.-])(?:[\w/.-]+\.py\0){2,}\0")
_THUMBS = range(4, 9)  # the MP_NATIVE_ARCH_* that run code for armv6m
_RAM_AT = 0x20000000


class Frozen(NamedTuple):
    """mp_frozen_names and mp_frozen_mpy_content of py/frozenmod.c."""

    paths_at: int
    paths: list[bytes]
    modules_at: int
    modules: tuple[int, ...]


class Interpreter:
    def __init__(self, rom: Rom) -> None:
        self.rom = rom
        self.names: list[bytes] = []
        self.last_pool = self._read_pools()
        self.numbers = {name: number for number, name in enumerate(self.names) if number}
        self.builtins = self._read_builtins()
        self.version, self.machine, self._mpy = self._read_implementation()

    def _pool(self, at: int) -> Pool:
        return Pool(*self.rom.words(at, _POOL_WORDS))

    def _names_in(self, at: int) -> Iterator[bytes]:
        pool = self._pool(at)
        for index in range(pool.size):
            text = self.rom.word(at + 4 * (_POOL_WORDS + index))
            yield self.rom.read(text, self.rom.read(pool.lengths + index, 1)[0])

    def _read_pools(self) -> int:
        """Each pool points at the one before it, and at its names' hashes and lengths."""
        rom = self.rom
        pools = [
            at
            for at in rom.find_words(0, 0, 10)
            if list(itertools.islice(self._names_in(at), len(_FIRST_NAMES))) == _FIRST_NAMES
        ]
        while True:
            at = only(pools, "names with hashes and lengths of one byte")
            pool, names = self._pool(at), list(self._names_in(at))
            if rom.read(pool.hashes, pool.size)[1:] != bytes(map(objects.text_hash, names[1:])):
                raise InstallError("the hashes of its names are not of one byte")
            self.names += names
            pools = rom.find_words(at, objects.SORTED | len(self.names))
            if not pools:
                return at

    def _name(self, text: str) -> int:
        if text.encode() not in self.numbers:
            raise InstallError(f"it was built without `{text}`")
        return qstr(self.numbers[text.encode()])

    def _read_builtins(self) -> dict[bytes, int]:
        """Only this table tells the types apart: two are called `tuple`."""
        start = self.rom.find_words(self._name("__name__"), self._name("builtins"))
        at = only(start, "builtins, in object representation A,")
        names = {qstr(number): name for name, number in self.numbers.items()}
        found = {}
        while (name := names.get(self.rom.word(at))) and name not in found:
            found[name] = self.rom.word(at + 4)
            at += 8
        return found

    def builtin(self, name: str) -> int:
        if name.encode() not in self.builtins:
            raise InstallError(f"it was built without `{name}`")
        return self.builtins[name.encode()]

    def _read_implementation(self) -> tuple[tuple[int, ...], str, int]:
        """The fields of sys.implementation: `version`, `_machine` and `_mpy`."""
        rom, types = self.rom, [self.builtin("tuple"), self.builtin("str")]
        fields = (rom.words(at + 4, 3) for at in rom.find_words(self._name("micropython")))
        version, machine, mpy_word = only(
            (one for one in fields if [rom.word(one[0]), rom.word(one[1])] == types),
            "sys.implementation",
        )
        size, text = rom.words(machine + 8, 2)
        numbers = tuple(word >> 1 for word in rom.words(version + 8, 3))
        return numbers, rom.read(text, size & 0xFF).decode(errors="replace"), mpy_word >> 1

    def require_known_formats(self) -> None:
        """The options of a build that change what frozen code looks like, or whether it runs."""
        version = (self._mpy & 0xFF, self._mpy >> 8 & 3)
        if version != mpy.VERSION:
            raise InstallError("it runs .mpy {}.{}, not {}.{}".format(*version, *mpy.VERSION))
        if self._mpy >> 10 & 15 not in _THUMBS:
            raise InstallError("it runs no machine code for ARM")
        self._name("asm_thumb")
        if not any(self.rom.find(struct.pack("<If", self.builtin("float"), math.pi), 4)):
            raise InstallError("its floats are not of 32 bits")
        # sys.maxsize has 31 bits.
        if not self.rom.find_words(self.builtin("int"), 2 << 2 | objects.FIXED_DIGITS, 2):
            raise InstallError("its long integers do not have digits of 16 bits")
        if not any(map(self._has_bare_function, self.frozen().modules)):
            raise InstallError("it was built with sys.settrace or MICROPY_PERSISTENT_CODE_SAVE")

    def _has_bare_function(self, module: int) -> bool:
        """Those options give each function a longer record. Without them, a leaf has none."""
        rom, function = self.rom, self.rom.word(module + 8)
        for _ in range(4):
            if rom.read(function, 2) != b"\0\0":
                return True
            function = rom.word(rom.word(function + 8))
        return False

    def fun_table(self) -> int:
        """mp_fun_table: three objects, then Thumb functions in flash or in RAM."""
        tables = self.rom.find_words(objects.NONE, objects.FALSE, objects.TRUE)
        return only(
            (at for at in tables if all(map(_is_function, self.rom.words(at + 12, 4)))),
            "table of helpers for machine code",
        )

    def frozen(self) -> Frozen:
        return only(self._frozen_lists(), "list of frozen modules")

    def _frozen_lists(self) -> Iterator[Frozen]:
        """Paths that the code points at, with a table of the modules that have those paths."""
        rom = self.rom
        for run in _FROZEN_PATHS.finditer(rom.flash):
            # What comes before the list may look like a part of it.
            for start in range(run.start(), run.end()):
                paths = rom.flash[start : run.end() - 2].split(b"\0")
                are_names = len(paths) > 1 and all(path in self.numbers for path in paths)
                if are_names and rom.find_words(FLASH_AT + start):
                    for table in self._tables(paths):
                        yield Frozen(FLASH_AT + start, paths, table, rom.words(table, len(paths)))

    def _tables(self, paths: list[bytes]) -> Iterator[int]:
        """A table points at modules, a module at its names, and its first name is its path."""
        rom = self.rom
        wanted = [struct.pack("<H", self.numbers[path]) for path in paths]
        modules = (at for names in rom.find(wanted[0], 2) for at in rom.find_words(names))
        for table in (at for module in modules for at in rom.find_words(module)):
            found = [rom.read(rom.word(module), 2) for module in rom.words(table, len(paths))]
            if found == wanted and rom.find_words(table):
                yield table


def _is_function(word: int) -> bool:
    return bool(word & 1) and word & 0xFF000000 in (FLASH_AT, _RAM_AT)
