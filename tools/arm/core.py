"""A Cortex-M0+ that runs functions and counts their cycles."""

import ctypes
import struct
from pathlib import Path

import unicorn
from unicorn import arm_const
from unicorn.unicorn_py3.unicorn import Uc, UcError, uclib

from tools.native.compiler import library

HZ = 125_000_000
CODE_AT, CODE_BYTES = 0x1000_0000, 0x10000

_RETURN_TO = CODE_AT + CODE_BYTES - 4
_PAGE = 4096
_C_STACK_BYTES = 8192  # the Pico's
_ARGUMENTS = [getattr(arm_const, f"UC_ARM_REG_R{number}") for number in range(4)]


class _Counter(ctypes.Structure):
    _fields_ = [
        ("cycles", ctypes.c_uint64),
        ("untaken", ctypes.c_uint32),
        ("code", ctypes.c_uint16 * (CODE_BYTES // 2)),
        ("extra", ctypes.c_uint16 * (CODE_BYTES // 2)),
    ]


class Core:
    def __init__(self) -> None:
        self._cpu = cpu = Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
        cpu.ctl_set_cpu_model(arm_const.UC_CPU_ARM_CORTEX_M0)
        cpu.mem_map(CODE_AT, CODE_BYTES, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        self._code_end = CODE_AT
        self._data_end = 0x2000_0000
        self._stack_top = self.reserve(_C_STACK_BYTES) + _C_STACK_BYTES
        self._counter = _Counter()
        # A hook written in Python would make a run a hundred times slower.
        hook = library(Path(__file__).with_name("cycles.c")).count_block
        error = uclib.uc_hook_add(
            cpu._uch,
            ctypes.byref(ctypes.c_size_t()),
            unicorn.UC_HOOK_BLOCK,
            ctypes.cast(hook, ctypes.c_void_p),
            ctypes.byref(self._counter),
            ctypes.c_uint64(1),
            ctypes.c_uint64(0),
        )
        if error:
            raise UcError(error)

    @property
    def cycles(self) -> int:
        return self._counter.cycles

    def add_code(self, code: bytes, extra_cycles: int = 0) -> int:
        """Returns its address, the first being CODE_AT. Each call of it costs `extra_cycles`."""
        address = self._code_end
        self._code_end += len(code) + -len(code) % 4
        if self._code_end > _RETURN_TO:
            raise ValueError(f"more than {CODE_BYTES} bytes of code")
        self._cpu.mem_write(address, code)
        ctypes.memmove(ctypes.addressof(self._counter.code) + address - CODE_AT, code, len(code))
        self._counter.extra[(address - CODE_AT) // 2] = extra_cycles
        return address

    def reserve(self, size: int) -> int:
        """The address of new memory, beyond whose last word any access faults."""
        pages = size + -size % _PAGE
        self._cpu.mem_map(self._data_end, pages, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
        self._data_end += pages + _PAGE
        return self._data_end - _PAGE - size & ~3

    def write(self, address: int, data: bytes) -> None:
        self._cpu.mem_write(address, data)

    def read(self, address: int, size: int) -> bytes:
        return bytes(self._cpu.mem_read(address, size))

    def call(self, address: int, *arguments: int) -> int:
        """Run a function, and return its signed result."""
        on_stack = arguments[len(_ARGUMENTS) :]
        stack = self._stack_top - 8 * len(on_stack)
        self.write(stack, struct.pack(f"<{len(on_stack)}I", *on_stack))
        for register, value in zip(_ARGUMENTS, arguments, strict=False):
            self._cpu.reg_write(register, value)
        self._cpu.reg_write(arm_const.UC_ARM_REG_SP, stack)
        self._cpu.reg_write(arm_const.UC_ARM_REG_LR, _RETURN_TO | 1)
        self._cpu.emu_start(address | 1, _RETURN_TO)
        return ctypes.c_int32(self._cpu.reg_read(_ARGUMENTS[0])).value
