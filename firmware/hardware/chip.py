"""What differs between the RP2040 and the RP2350."""

import sys

_IS_RP2350 = "RP2350" in sys.implementation._machine

WATCHDOG_BASE = 0x400D8000 if _IS_RP2350 else 0x40058000
# How much longer than it is asked to `machine.bitstream` holds the LEDs' line high.
LED_LAG_NS = 50 if _IS_RP2350 else 0

# On MicroPython 1.29 an RP2350 may sleep through its alarm (pico-sdk #3078). This timer's interrupt
# ends such a sleep within 5 ms.
if _IS_RP2350 and sys.implementation.version >= (1, 29):
    from machine import Timer

    _waker = Timer(period=5)  # pyright: ignore[reportCallIssue]
