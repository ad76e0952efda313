"""tools/native/baseline.c, compiled for the Pico at -O2 and run on the same model of its core."""

import struct

from elftools.elf.elffile import ELFFile

from host_sim.paths import ROOT
from tools.arm.core import CODE_AT, Core
from tools.book.referee import bitboards
from tools.native.compiler import build

COMPILER = "arm-none-eabi-gcc"
_TASK = struct.Struct("<QQII")


class Baseline:
    def __init__(self, slot_bits: int) -> None:
        built = build(
            COMPILER,
            ROOT / "tools" / "native" / "baseline.c",
            *("-mcpu=cortex-m0plus", "-mthumb", "-ffreestanding", "-nostdlib", "-lgcc"),
            f"-DSLOT_BITS={slot_bits}",
            f"-Wl,--entry=solve,-Ttext={CODE_AT:#x},--nmagic",
        )
        self.core = Core()
        with built.open("rb") as file:
            program = ELFFile(file)
            self._solve = program["e_entry"]
            self.core.add_code(next(program.iter_segments("PT_LOAD")).data())
        self._empty_table = bytes(8 << slot_bits)
        self._task = self.core.reserve(_TASK.size + len(self._empty_table))

    def solve(self, moves: bytes) -> tuple[int, int]:
        """The outcome and the nodes. Clearing the table is not counted in its cycles."""
        mine, taken = bitboards(moves)
        self.core.write(self._task, _TASK.pack(mine, taken, 42 - len(moves), 0) + self._empty_table)
        outcome = self.core.call(self._solve, self._task)
        return outcome, _TASK.unpack(self.core.read(self._task, _TASK.size))[3]
