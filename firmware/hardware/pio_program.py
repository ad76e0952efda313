"""Sets up the state machine and the DMA of a `PioStrip`. It is dropped once that is done."""

# The PIO's assembler hides this module's names from its program, and supplies its own.
# ruff: noqa: F821
# pyright: reportUndefinedVariable=false, reportArgumentType=false

import rp2
from machine import Pin
from micropython import const

from firmware.hardware.pio_strip import PioStrip

_LATCH_NS = const(300_000)  # of silence, after which the LEDs show what they were sent


def strip(pin: Pin, size: int, times: tuple[int, ...]) -> PioStrip:
    """`size` is in bytes. `times` are the ns high and low of a 0 bit, then of a 1 bit."""
    tick_ns = 25 * (1 + max(times) // 2500)  # so that the program has at most 31 instructions
    high_0, low_0, high_1, low_1 = [(ns + tick_ns // 2) // tick_ns for ns in times]

    def hold(level: int, ticks: int) -> None:
        for done in range(0, ticks, 16):  # the most of one instruction
            nop().side(level).delay(min(16, ticks - done) - 1)

    @rp2.asm_pio(sideset_init=rp2.PIO.OUT_LOW, autopull=True, pull_thresh=8)
    def program() -> None:
        label("start")
        out(x, 1).side(0)  # waits here, low, for the next frame
        jmp(not_x, "zero").side(1)
        hold(1, high_1 - 1)
        hold(0, max(0, low_1 - 2))
        jmp("start").side(0)
        label("zero")
        hold(1, high_0 - 1)
        hold(0, low_0 - 1)

    rp2.PIO(0).remove_program()  # that of an earlier strip
    machine = rp2.StateMachine(0, program, freq=1_000_000_000 // tick_ns, sideset_base=pin)
    machine.active(1)
    dma = rp2.DMA()
    # Single bytes, each when state machine 0 has room for it.
    dma.config(write=machine, ctrl=dma.pack_ctrl(size=0, inc_write=False, treq_sel=0))
    bit_ns = max(high_0 + low_0, high_1 + max(2, low_1)) * tick_ns
    return PioStrip(dma, size, (size * 8 * bit_ns + _LATCH_NS) // 1_000_000 + 2)
