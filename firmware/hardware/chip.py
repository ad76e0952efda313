"""The chip's own parts: its watchdog, its USB endpoint, and what differs on the RP2350."""

import sys

import machine
from micropython import const

_IS_RP2350 = "RP2350" in sys.implementation._machine

# How much longer than it is asked to `machine.bitstream` holds the LEDs' line high.
LED_LAG_NS = 50 if _IS_RP2350 else 0

_WATCHDOG_CONTROL = 0x400D8000 if _IS_RP2350 else 0x40058000
_NOTE = _WATCHDOG_CONTROL + 0x0C  # a scratch register, which only a power cut clears
_TIMEOUT_MS = const(8000)
_WAKE_MS = const(5)
# On both chips: the buffer control of the USB serial port's IN endpoint, and its AVAILABLE bit.
_USB_IN_CONTROL = 0x50100090
_USB_PACKET_WAITS = const(0x400)
# The processor's registers that enable and disable interrupts, and the pins' bit in them.
_ENABLE_INTERRUPTS = 0xE000E100
_DISABLE_INTERRUPTS = 0xE000E180
_PINS_INTERRUPT = 1 << (21 if _IS_RP2350 else 13)

# The note holds the mark, one of the flags or none, and the count of restarts.
_MARK = const(0x0C4C0000)
RUNNING = const(0x100)
_RESETTING = const(0x200)
OUT_OF_HEAP = const(0x400)
IN_BOT = const(0x800)  # a hang there is no fault of the firmware's, and does not count
_FLAGS = const(0xF00)


def usb_packet_waits() -> bool:
    """Whether the host has yet to take the last packet that was sent to it."""
    return bool(machine.mem16[_USB_IN_CONTROL] & _USB_PACKET_WAITS)


def hold_pin_interrupts(are_held: bool) -> None:
    """While they are held, each pin remembers its edges as one."""
    machine.mem32[_DISABLE_INTERRUPTS if are_held else _ENABLE_INTERRUPTS] = _PINS_INTERRUPT


class Watchdog:
    def __init__(self) -> None:
        self._timer = self._waker = None
        note = machine.mem32[_NOTE]
        if note & 0xFFFF0000 != _MARK:
            note = 0
        # `reset_cause` cannot tell: it reports the watchdog after `machine.reset` too.
        self.cause = note & _FLAGS  # the flag at the last reset
        self.restarts = (note & 0xFF) + 1 if self.cause and self.cause != IN_BOT else 0

    def start(self) -> None:
        self.note(RUNNING)
        self._timer = machine.WDT(timeout=_TIMEOUT_MS)
        # On MicroPython 1.29 an RP2350 may sleep through its alarm (pico-sdk #3078). This timer's
        # interrupt ends such a sleep.
        if _IS_RP2350 and sys.implementation.version >= (1, 29) and not self._waker:
            self._waker = machine.Timer(period=_WAKE_MS)  # pyright: ignore[reportCallIssue]

    def feed(self) -> None:
        if self._timer:
            self._timer.feed()

    def stop(self) -> None:
        """MicroPython has no call for this; left running, it would reset the board at the REPL."""
        machine.mem32[_WATCHDOG_CONTROL] &= ~(1 << 30)
        self._timer = None
        self.restarts = 0
        self.note(0)

    def forgive(self) -> None:
        """The board has run well for long enough: count its restarts from none again."""
        self.restarts = 0
        self.note(RUNNING)

    def reset(self, for_heap: bool = False) -> None:
        """Needs no free heap."""
        self.note(OUT_OF_HEAP if for_heap else _RESETTING)
        machine.reset()

    def note(self, flag: int) -> None:
        machine.mem32[_NOTE] = _MARK | flag | self.restarts
