"""MicroPython's `machine` module, as far as the firmware uses it."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from host_sim.shim import pins
from host_sim.shim.clock import NEVER, Clock
from host_sim.shim.serial import UartLine, UsbLine

_WATCHDOG_CTRL = 0x40058000
_WATCHDOG_SCRATCH0 = 0x4005800C
_WATCHDOG_ENABLE = 1 << 30
_ENABLE_INTERRUPTS = 0xE000E100
_DISABLE_INTERRUPTS = 0xE000E180
_PINS_INTERRUPT = 1 << 13
_MAX_WATCHDOG_MS = 8388
_USB_IN_CONTROL = 0x50100090
_USB_AVAILABLE = 1 << 10


class Reset(BaseException):
    """The chip restarts. Only the watchdog's scratch registers survive."""


class Watchdog:
    """Its two registers can be read and written by their addresses."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._timeout_ms = 0
        self._scratch0 = 0

    @property
    def running(self) -> bool:
        return self._clock.alarm_us != NEVER

    def start(self, id: int = 0, timeout: int = 5000) -> "Watchdog":
        if timeout > _MAX_WATCHDOG_MS:
            raise ValueError(f"timeout exceeds {_MAX_WATCHDOG_MS}")
        self._timeout_ms = timeout
        self._clock.alarm_us = self._clock.us + timeout * 1000
        return self

    def feed(self) -> None:
        if self.running:
            self._clock.alarm_us = self._clock.us + self._timeout_ms * 1000

    def stop(self) -> None:
        self._clock.alarm_us = NEVER

    def __getitem__(self, address: int) -> int:
        control = _WATCHDOG_ENABLE if self.running else 0
        return {_WATCHDOG_CTRL: control, _WATCHDOG_SCRATCH0: self._scratch0}[address]

    def __setitem__(self, address: int, value: int) -> None:
        self[address]
        if address == _WATCHDOG_SCRATCH0:
            self._scratch0 = value
        elif not value & _WATCHDOG_ENABLE:
            self.stop()


class _Registers:
    """Serves as `machine.mem32`."""

    def __init__(self, watchdog: Watchdog, gpio: pins.Gpio) -> None:
        self._watchdog, self._gpio = watchdog, gpio

    def __getitem__(self, address: int) -> int:
        return self._watchdog[address]

    def __setitem__(self, address: int, value: int) -> None:
        if address in (_ENABLE_INTERRUPTS, _DISABLE_INTERRUPTS) and value == _PINS_INTERRUPT:
            self._gpio.hold(address == _DISABLE_INTERRUPTS)
        else:
            self._watchdog[address] = value


class _UsbEndpoint:
    """Serves as `machine.mem16`, for the one register that says whether a packet waits."""

    def __init__(self, usb: UsbLine) -> None:
        self._usb = usb

    def __getitem__(self, address: int) -> int:
        return {_USB_IN_CONTROL: _USB_AVAILABLE if self._usb.has_unread() else 0}[address]


def module(
    clock: Clock,
    gpio: pins.Gpio,
    watchdog: Watchdog,
    usb: UsbLine,
    uart: UartLine,
    send_bits: Callable[[int, tuple[int, ...], bytes], None],
    sound: Callable[[int, int], None],
) -> SimpleNamespace:
    """`send_bits` takes a pin, timing and bytes; `sound` a pin and its hertz, 0 for silence."""

    class PWM:
        def __init__(self, pin: Any, *, freq: int, duty_u16: int) -> None:
            self._pin, self._duty = pin.number, duty_u16
            self.freq(freq)

        def freq(self, hz: int) -> None:
            if hz < 8:
                raise ValueError("freq too small")
            self._hz = hz
            self.duty_u16(self._duty)

        def duty_u16(self, duty: int) -> None:
            clock.check_power()
            self._duty = duty
            sound(self._pin, self._hz if duty else 0)

    def open_uart(id: int, baudrate: int, *, tx: Any, rx: Any, txbuf: int, rxbuf: int) -> UartLine:
        if (id, tx.number, rx.number) != (0, 0, 1):
            raise ValueError("only UART0 on GP0 and GP1 is wired")
        uart.open(baudrate, txbuf, rxbuf, lambda: gpio.level(1) == 1)
        return uart

    def bitstream(pin: Any, encoding: int, timing: tuple[int, ...], data: bytearray) -> None:
        if encoding != 0 or len(timing) != 4:
            raise ValueError("encoding or timing")
        clock.spend(len(data) * 8 * (timing[0] + timing[1]) // 1000, interrupts_off=True)
        if gpio.modes.get(pin.number) == pins.OUT:
            send_bits(pin.number, tuple(timing), bytes(data))

    def reset() -> None:
        raise Reset

    return SimpleNamespace(
        Pin=gpio.pin_class(),
        PWM=PWM,
        UART=open_uart,
        WDT=watchdog.start,
        mem16=_UsbEndpoint(usb),
        mem32=_Registers(watchdog, gpio),
        bitstream=bitstream,
        reset=reset,
    )
