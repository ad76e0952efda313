"""The line to the LEDs. A strip has `buf`, which `write` sends.

Its `times` are the ns high and low of a 0 bit, then of a 1 bit.
"""

# The PIO's assembler hides this module's names from its program, and supplies its own.
# ruff: noqa: F821
# pyright: reportUndefinedVariable=false, reportArgumentType=false

import sys
from time import sleep_ms, ticks_diff, ticks_ms

import rp2
from machine import Pin
from micropython import const
from neopixel import NeoPixel

from firmware.hardware.chip import LED_LAG_NS

# neopixel writes with interrupts off. More than this would outlast the UART's queue.
_MAX_NEOPIXEL_BYTES = const(192)
_LATCH_NS = const(300_000)  # of silence, after which the LEDs show what they were sent

# Of a DMA channel's control word. The fields left at 0 mean single bytes, all to one address, each
# when state machine 0 has room for it.
_ENABLE = const(1)
_INCREMENT_READ = const(16)
_CHAIN_TO_RP2040 = const(11)  # the field's lowest bit
_CHAIN_TO_RP2350 = const(13)


def open_strip(pin: int, size: int, times: tuple[int, ...]) -> "ShortStrip | LongStrip":
    """`size` is in bytes."""
    kind = LongStrip if size > _MAX_NEOPIXEL_BYTES else ShortStrip
    return kind(Pin(pin), size, times)


class ShortStrip:
    def __init__(self, pin: Pin, size: int, times: tuple[int, ...]) -> None:
        high_0, low_0, high_1, low_1 = times
        lag = LED_LAG_NS
        timing = high_0 - lag, low_0 + lag, high_1 - lag, low_1 + lag
        pixels = NeoPixel(pin, size, bpp=1, timing=timing)  # it sends the bytes as they are
        self.buf, self.write = pixels.buf, pixels.write

    def settle(self) -> None:
        """`write` has waited already."""

    def close(self) -> None:
        pass


class LongStrip:
    """DMA feeds a state machine that makes the pulses, so interrupts stay on."""

    def __init__(self, pin: Pin, size: int, times: tuple[int, ...]) -> None:
        self.buf = bytearray(size)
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
        self._dma = dma = rp2.DMA()
        # Not by `pack_ctrl`, which in MicroPython 1.25 has the RP2040's layout on both chips.
        is_rp2350 = "RP2350" in sys.implementation._machine
        # A channel that is chained to itself starts no other.
        channel: int = dma.channel  # pyright: ignore[reportAttributeAccessIssue]
        unchained = channel << (_CHAIN_TO_RP2350 if is_rp2350 else _CHAIN_TO_RP2040)
        dma.config(write=machine, ctrl=_ENABLE | _INCREMENT_READ | unchained)
        bit_ns = max(high_0 + low_0, high_1 + max(2, low_1)) * tick_ns
        self._takes_ms = (size * 8 * bit_ns + _LATCH_NS) // 1_000_000 + 2
        self._began_ms = ticks_ms()

    def write(self) -> None:
        """Returns at once. Leave `buf` alone, and do not write again, until after `settle`."""
        self._dma.config(read=self.buf, count=len(self.buf), trigger=True)
        self._began_ms = ticks_ms()

    def settle(self) -> None:
        """Wait until the last frame has reached the LEDs."""
        passed_ms = ticks_diff(ticks_ms(), self._began_ms)
        if 0 <= passed_ms < self._takes_ms:
            sleep_ms(self._takes_ms - passed_ms)

    def close(self) -> None:
        """Give the DMA channel back: the chip has only a dozen or so."""
        self._dma.close()
