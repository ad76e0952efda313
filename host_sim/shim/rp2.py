"""MicroPython's `rp2` module, as far as a strip of LEDs needs it: one state machine fed by DMA.

The program is run for a 0 bit and for a 1 bit, which gives the times that the LEDs see.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from types import FunctionType, SimpleNamespace
from typing import Any

from host_sim.shim import pins
from host_sim.shim.clock import Clock

_PROGRAM_WORDS = 32
_MAX_DELAY = 15  # with one bit of side-set
_LATCH_US = 280
_DMA_CHANNELS = 12


@dataclass
class _Instruction:
    name: str
    arguments: tuple[Any, ...]
    level: int | None = None
    ticks: int = 1

    def side(self, level: int) -> "_Instruction":
        self.level = level
        return self

    def delay(self, ticks: int) -> "_Instruction":
        if not 0 <= ticks <= _MAX_DELAY:
            raise ValueError("delay too large")
        self.ticks = 1 + ticks
        return self


class _Program:
    def __init__(self, source: FunctionType) -> None:
        """As on the chip, the source sees the assembler's names in place of its module's."""
        self.code: list[_Instruction] = []
        self._labels: dict[str, int] = {}
        names = source.__globals__
        kept = names.copy()
        names.clear()
        names.update({name: partial(self._add, name) for name in ("out", "jmp", "nop")})
        names.update(x="x", not_x="not_x", label=self._label)
        try:
            source()
        finally:
            names.clear()
            names.update(kept)

    def ticks(self, bit: int) -> tuple[int, int]:
        """High and low, from the first instruction until it is reached again."""
        first, at, spent = self.code[0], 0, {0: 0, 1: 0}
        if (first.name, first.arguments, first.level) != ("out", ("x", 1), 0):
            raise ValueError("the program must wait for each bit with the line low")
        while True:
            step = self.code[at]
            spent[step.level] += step.ticks  # pyright: ignore[reportArgumentType]
            jumps = step.name == "jmp" and not (step.arguments[0] == "not_x" and bit)
            at = self._labels[step.arguments[-1]] if jumps else (at + 1) % len(self.code)
            if at == 0:
                return spent[1], spent[0]

    def _add(self, name: str, *arguments: object) -> _Instruction:
        self.code.append(_Instruction(name, arguments))
        return self.code[-1]

    def _label(self, name: str) -> None:
        self._labels[name] = len(self.code)


def module(
    clock: Clock, gpio: pins.Gpio, send_bits: Callable[[int, tuple[int, ...], bytes], None]
) -> SimpleNamespace:
    memory: list[_Program] = []
    free_channels = set(range(_DMA_CHANNELS))
    line = SimpleNamespace(free_us=0)

    def check_line() -> None:
        if clock.us < line.free_us:
            raise RuntimeError("the LEDs have not yet taken the last frame")

    def asm_pio(*, sideset_init: int, autopull: bool, pull_thresh: int) -> type[_Program]:
        if (sideset_init, autopull, pull_thresh) != (PIO.OUT_LOW, True, 8):
            raise ValueError("only a program that takes single bytes is modelled")
        return _Program

    class PIO:
        OUT_LOW = 2

        def __init__(self, id: int) -> None:
            self.remove_program = memory.clear

    class StateMachine:
        def __init__(self, id: int, program: _Program, *, freq: int, sideset_base: Any) -> None:
            check_line()
            memory.append(program)
            if sum(len(each.code) for each in memory) > _PROGRAM_WORDS:
                raise OSError(12)
            self.id, self.pin, self.running = id, sideset_base.number, False
            self.timing = tuple(n * 10**9 // freq for n in program.ticks(0) + program.ticks(1))
            gpio.modes[self.pin] = pins.PIO

        def active(self, running: int) -> None:
            self.running = bool(running)

    class DMA:
        def __init__(self) -> None:
            """Only `close` frees a channel: on the chip, a collection may come too late."""
            if not free_channels:
                raise OSError(16)
            self.channel = min(free_channels)
            free_channels.remove(self.channel)
            self._set: dict[str, Any] = {}
            self._is_open = True

        def close(self) -> None:
            if self._is_open:
                free_channels.add(self.channel)
            self._is_open = False

        def config(self, *, trigger: bool = False, **given: Any) -> None:
            clock.check_power()
            if not self._is_open:
                raise ValueError("channel closed")
            self._set.update(given)
            if not trigger:
                return
            check_line()
            machine, data = self._set["write"], bytes(given["read"][: self._set["count"]])
            # The RP2040's EN, INCR_READ, CHAIN_TO and TREQ_SEL.
            if self._set["ctrl"] != 1 | 1 << 4 | self.channel << 11 | machine.id << 15:
                raise ValueError("only single bytes at the state machine's pace are modelled")
            line.free_us = clock.us + len(data) * 8 * sum(machine.timing[:2]) // 1000 + _LATCH_US
            if machine.running and gpio.modes[machine.pin] == pins.PIO:
                send_bits(machine.pin, machine.timing, data)

    return SimpleNamespace(asm_pio=asm_pio, PIO=PIO, StateMachine=StateMachine, DMA=DMA)
