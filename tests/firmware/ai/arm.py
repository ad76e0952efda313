"""The firmware's engine, with its kernel compiled for the Pico and run on a bare Cortex-M0.

Viper checks no bounds. Here unmapped memory follows each buffer, so an access past its end faults.
"""

import ast
import ctypes
import struct
from functools import partial
from typing import NamedTuple

import unicorn
from unicorn import arm_const

from connect4.engine.kernels import ENTRY_POINTS, runtime_with
from connect4.install.linker import mpy
from connect4.install.program import compile_module
from host_sim import paths
from tools.native.engines import TABLE_BYTES

_CODE_AT, _CODE_BYTES = 0x1000_0000, 0x10000
_RETURN_TO = _CODE_AT + _CODE_BYTES - 4
_PAGE = 4096
_C_STACK_BYTES = 8192  # the Pico's
_ARGUMENTS = [getattr(arm_const, f"UC_ARM_REG_R{number}") for number in range(4)]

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
# By their places in MicroPython's table of helpers.
_HELPER_TABLE = {
    3: "unchanged",  # object to integer or pointer
    4: "unchanged",  # integer to object
    5: "unchanged",  # change of globals; 0 comes back, which skips catching exceptions
    7: "load_global",
    16: "unchanged",  # truth of an object
    27: "call",
}
_PUSH_BYTES = 2  # mpy-cross starts each function with a push, which the stand-ins do without


class Module(NamedTuple):
    names: list  # the code refers to a global by its place here
    constants: int  # how many there are; one is the table of MicroPython's helper functions
    functions: dict


def compile_native(name, source):
    """A module of viper and assembler functions, compiled as `make flash` does."""
    module = mpy.parse(compile_module(name, source.encode()))
    names = [name.decode() if isinstance(name, bytes) else "" for name in module.names]
    defined = [node.name for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    functions = dict(zip(defined, module.body.children, strict=True))
    return Module(names, len(module.constants), functions)


def compiled(name):
    source = paths.FIRMWARE / "ai" / f"{name}.py"
    return compile_native(source.name, source.read_text("utf-8"))


class Core:
    def __init__(self):
        self.cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
        self.cpu.ctl_set_cpu_model(arm_const.UC_CPU_ARM_CORTEX_M0)
        self.cpu.mem_map(_CODE_AT, _CODE_BYTES, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        self._code_end = _CODE_AT
        self._data_end = 0x2000_0000
        self._stack_top = self.reserve(_C_STACK_BYTES) + _C_STACK_BYTES

    def add_code(self, code):
        address = self._code_end
        self._code_end += len(code) + -len(code) % 4
        assert self._code_end <= _RETURN_TO
        self.cpu.mem_write(address, code)
        return address

    def reserve(self, size):
        """The address of new memory, beyond whose last word any access faults."""
        pages = size + -size % _PAGE
        self.cpu.mem_map(self._data_end, pages, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
        self._data_end += pages + _PAGE
        return self._data_end - _PAGE - size & ~3

    def call(self, address, *arguments):
        """Run a function, and return its signed result."""
        for number, value in enumerate(arguments):
            self.cpu.reg_write(_ARGUMENTS[number], value)
        self.cpu.reg_write(arm_const.UC_ARM_REG_SP, self._stack_top)
        self.cpu.reg_write(arm_const.UC_ARM_REG_LR, _RETURN_TO | 1)
        self.cpu.emu_start(address | 1, _RETURN_TO)
        return ctypes.c_int32(self.cpu.reg_read(_ARGUMENTS[0])).value


class ArmKernel(Core):
    """Without `assembler`, it runs the plain `advance` and `examine`."""

    def __init__(self, assembler=True):
        super().__init__()
        self._buffers = {}
        self._free = self.reserve(4096)
        self._arguments = self._place(bytes(32))
        modules = [compiled("kernel")]
        if assembler:
            modules.append(compiled("kernel_thumb"))  # linked last, so its functions are called
        self._objects = {name: self._place(bytes(12)) for m in modules for name in m.functions}
        self._code = {}
        self._is_assembler = {}
        helpers = self._helpers()
        for module in modules:
            self._link(module, helpers)

    def engine(self, table_bytes=TABLE_BYTES):
        runtime = runtime_with({name: partial(self._run, name) for name in ENTRY_POINTS})
        return runtime.load("firmware.ai.engine").Engine(str(paths.BOOK), table_bytes)

    def _run(self, name, *arguments):
        """Call a function of the kernel. Buffers are copied to the core's memory and back."""
        buffers = [memoryview(a).cast("B") for a in arguments if not isinstance(a, int)]
        for buffer in buffers:
            self.cpu.mem_write(self._address(buffer), bytes(buffer))
        words = [a if isinstance(a, int) else self._address(memoryview(a)) for a in arguments]
        if not self._is_assembler[name]:
            self.cpu.mem_write(self._arguments, _words(*words))
            words = [self._objects[name], len(words), 0, self._arguments]
        result = self.call(self._code[name], *words)
        for buffer in buffers:
            buffer[:] = self.cpu.mem_read(self._address(buffer), buffer.nbytes)
        return result

    def _address(self, buffer):
        """The kernel's buffers all differ in size."""
        if buffer.nbytes not in self._buffers:
            self._buffers[buffer.nbytes] = self.reserve(buffer.nbytes)
        return self._buffers[buffer.nbytes]

    def _place(self, data):
        address = self._free
        self._free += len(data) + -len(data) % 4
        self.cpu.mem_write(address, data)
        return address

    def _helpers(self):
        """A table in which any helper without a stand-in is a jump to 0, and so a fault."""
        stand_ins = compile_native("helpers.py", _HELPERS).functions
        table = [0] * 96
        for index, name in _HELPER_TABLE.items():
            table[index] = self.add_code(stand_ins[name].code[_PUSH_BYTES:]) | 1
        return self._place(_words(*table))

    def _link(self, module, helpers):
        numbers = [self._objects.get(name, 0) & 0xFFFF for name in module.names]
        names = self._place(struct.pack(f"<{len(numbers)}H", *numbers))
        constants = self._place(_words(*[helpers] * module.constants))
        context = self._place(_words(0, 0, names, constants))
        for name, function in module.functions.items():
            self._code[name] = code = self.add_code(function.code)
            self._is_assembler[name] = is_assembler = function.kind == mpy.Kind.ASSEMBLER
            self.cpu.mem_write(self._objects[name], _words(code | 1, context, is_assembler))


def _words(*values):
    return struct.pack(f"<{len(values)}I", *values)
