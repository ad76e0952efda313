"""The yardsticks in C, compiled for the Pico at -O2 and run on the same model of its core."""

import struct
from typing import Any

from elftools.elf.elffile import ELFFile

from host_sim.paths import ROOT
from tools.arm.core import CODE_AT, Core
from tools.arm.kernel import Kernel
from tools.book.referee import bitboards
from tools.native.compiler import build

COMPILER = "arm-none-eabi-gcc"
_TASK = struct.Struct("<QQII")


def _load(core: Core, source: str, *options: str) -> dict[str, int]:
    """Put a program on the core. Returns the addresses of its functions."""
    built = build(
        COMPILER,
        ROOT / "tools" / "native" / source,
        *("-mcpu=cortex-m0plus", "-mthumb", "-ffreestanding", "-nostdlib", "-lgcc"),
        f"-Wl,--entry=0,-Ttext={CODE_AT:#x},--nmagic",
        *options,
    )
    with built.open("rb") as file:
        program = ELFFile(file)
        core.add_code(next(program.iter_segments("PT_LOAD")).data())
        symbols: Any = program.get_section_by_name(".symtab")
        return {symbol.name: symbol["st_value"] for symbol in symbols.iter_symbols()}


class ArmTwin(Kernel):
    """twin.c: the firmware's own search, in C."""

    def __init__(self) -> None:
        super().__init__()
        self._code = _load(self.core, "twin.c")

    def _call(self, name: str, words: list[int]) -> int:
        return self.core.call(self._code[name], *words)


class Baseline:
    """baseline.c: a plain solver."""

    def __init__(self, slot_bits: int) -> None:
        self.core = Core()
        self._solve = _load(self.core, "baseline.c", f"-DSLOT_BITS={slot_bits}")["solve"]
        self._empty_table = bytes(8 << slot_bits)
        self._task = self.core.reserve(_TASK.size + len(self._empty_table))

    def solve(self, moves: bytes) -> tuple[int, int]:
        """The outcome and the nodes. Clearing the table is not counted in its cycles."""
        mine, taken = bitboards(moves)
        self.core.write(self._task, _TASK.pack(mine, taken, 42 - len(moves), 0) + self._empty_table)
        outcome = self.core.call(self._solve, self._task)
        return outcome, _TASK.unpack(self.core.read(self._task, _TASK.size))[3]
