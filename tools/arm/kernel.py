"""The firmware's engine, with its kernel compiled for the Pico and run as ARM code."""

import struct
from abc import ABC, abstractmethod
from functools import partial
from pathlib import Path
from typing import Any

from connect4.engine.kernels import ENTRY_POINTS, runtime_with
from host_sim import paths
from tools.arm.core import Core
from tools.arm.mpy import Module, compile_native
from tools.native.engines import TABLE_BYTES

# Stand-ins for the parts of MicroPython that viper code calls. An object is just its value. A
# function object is three words: its code, its module, and whether it is assembler.
_HELPERS = """
@micropython.asm_thumb
def unchanged():
    bx(lr)

@micropython.asm_thumb
def load_global():  # a name's number is where in RAM its function object is
    mov(r1, 1)
    lsl(r1, r1, 29)
    add(r0, r0, r1)
    bx(lr)

@micropython.asm_thumb
def call():
    ldr(r3, [r0, 0])
    mov(r12, r3)
    ldr(r3, [r0, 8])
    cmp(r3, 0)
    beq(viper)
    ldr(r0, [r2, 0])
    ldr(r1, [r2, 4])
    ldr(r3, [r2, 12])
    ldr(r2, [r2, 8])
    bx(r12)
    label(viper)
    mov(r3, r2)
    mov(r2, 0)
    bx(r12)
"""
# Place in MicroPython's table of helpers: the stand-in, and the cycles that the real one takes on
# top of it, timed on MicroPython 1.28 in the RP2040 emulator.
_HELPER_TABLE = {
    3: ("unchanged", 36),  # object to integer or pointer
    4: ("unchanged", 30),  # integer to object
    5: ("unchanged", 0),  # change of globals; 0 comes back, which skips catching exceptions
    7: ("load_global", 115),
    16: ("unchanged", 0),  # truth of an object
    27: ("call", 241),
}
_PUSH_BYTES = 2  # mpy-cross starts each function with a push, which the stand-ins do without


class Kernel(ABC):
    """The kernel's functions on a core, under the firmware's engine."""

    def __init__(self) -> None:
        self.core = Core()
        self._buffers: dict[int, int] = {}

    def engine(self, book: Path = paths.BOOK, table_bytes: int = TABLE_BYTES) -> Any:
        runtime = runtime_with({name: partial(self.call, name) for name in ENTRY_POINTS})
        return runtime.load("firmware.ai.engine").Engine(str(book), table_bytes)

    def call(self, name: str, *arguments: Any) -> int:
        """Call a function of the kernel. Buffers are copied to the core's memory and back."""
        buffers = [memoryview(a).cast("B") for a in arguments if not isinstance(a, int)]
        for buffer in buffers:
            self.core.write(self._address(buffer), bytes(buffer))
        words = [a if isinstance(a, int) else self._address(memoryview(a)) for a in arguments]
        result = self._call(name, words)
        for buffer in buffers:
            buffer[:] = self.core.read(self._address(buffer), buffer.nbytes)
        return result

    def _address(self, buffer: memoryview) -> int:
        """The kernel's buffers all differ in size."""
        if buffer.nbytes not in self._buffers:
            self._buffers[buffer.nbytes] = self.core.reserve(buffer.nbytes)
        return self._buffers[buffer.nbytes]

    @abstractmethod
    def _call(self, name: str, words: list[int]) -> int: ...


class ArmKernel(Kernel):
    """Without `assembler`, it runs the plain `advance` and `examine`."""

    def __init__(self, assembler: bool = True) -> None:
        super().__init__()
        self._free = self.core.reserve(4096)
        self._arguments = self._place(bytes(32))
        modules = [_compiled("kernel")]
        if assembler:
            modules.append(_compiled("kernel_thumb"))  # linked last, so its functions are called
        self._objects = {name: self._place(bytes(12)) for m in modules for name in m.functions}
        self._code: dict[str, int] = {}
        self._assembled = {name for name, f in modules[-1].functions.items() if f.assembler}
        helpers = self._helpers()
        for module in modules:
            self._link(module, helpers)

    def _call(self, name: str, words: list[int]) -> int:
        if name in self._assembled:
            return self.core.call(self._code[name], *words)
        self.core.write(self._arguments, _words(*words))
        return self.core.call(self._code[name], self._objects[name], len(words), 0, self._arguments)

    def _place(self, data: bytes) -> int:
        address = self._free
        self._free += len(data) + -len(data) % 4
        self.core.write(address, data)
        return address

    def _helpers(self) -> int:
        """A table in which any helper without a stand-in is a jump to 0, and so a fault."""
        stand_ins = compile_native("helpers.py", _HELPERS).functions
        table = [0] * 96
        for index, (name, cycles) in _HELPER_TABLE.items():
            table[index] = self.core.add_code(stand_ins[name].code[_PUSH_BYTES:], cycles) | 1
        return self._place(_words(*table))

    def _link(self, module: Module, helpers: int) -> None:
        numbers = [self._objects.get(name, 0) & 0xFFFF for name in module.names]
        names = self._place(struct.pack(f"<{len(numbers)}H", *numbers))
        constants = self._place(_words(*[helpers] * module.constants))
        context = self._place(_words(0, 0, names, constants))
        for name, function in module.functions.items():
            self._code[name] = code = self.core.add_code(function.code)
            self.core.write(self._objects[name], _words(code | 1, context, function.assembler))


def _compiled(name: str) -> Module:
    source = paths.FIRMWARE / "ai" / f"{name}.py"
    return compile_native(source.name, source.read_text("utf-8"))


def _words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}I", *values)
