"""A stand-in for micropython-rotary, with an unbounded range only.

`make check-shim` holds it against the real one.
"""

from machine import Pin  # pyright: ignore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# The codes (A << 1 | B) that one whole cycle passes through, each way round.
_CYCLES = {1: (0b11, 0b10, 0b00, 0b01), -1: (0b11, 0b01, 0b00, 0b10)}


class RotaryIRQ:
    def __init__(
        self,
        pin_num_clk: int,
        pin_num_dt: int,
        *,
        reverse: bool = False,
        pull_up: bool = False,
        half_step: bool = False,
        invert: bool = False,
    ) -> None:
        pull = Pin.PULL_UP if pull_up else None
        self._pin_clk = Pin(pin_num_clk, Pin.IN, pull)
        self._pin_dt = Pin(pin_num_dt, Pin.IN, pull)
        self._sign = -1 if reverse else 1
        self._follow = self._follow_half if half_step else self._follow_whole
        self._flip = 0b11 if invert else 0
        self._count = 0
        self._listeners: list[Callable[[], None]] = []
        self._way = self._progress = 0
        self._rest = 0b11
        self._via: int | None = None
        self._enable_clk_irq()
        self._enable_dt_irq()

    def value(self) -> int:
        return self._count

    def add_listener(self, listener: "Callable[[], None]") -> None:
        self._listeners.append(listener)

    def _enable_clk_irq(self) -> None:
        self._pin_clk.irq(self._process_rotary_pins, Pin.IRQ_RISING | Pin.IRQ_FALLING)

    def _enable_dt_irq(self) -> None:
        self._pin_dt.irq(self._process_rotary_pins, Pin.IRQ_RISING | Pin.IRQ_FALLING)

    def _process_rotary_pins(self, pin: object) -> None:
        step = self._follow((self._pin_clk.value() << 1 | self._pin_dt.value()) ^ self._flip)
        if not step:
            return
        self._count += step * self._sign
        try:
            for listener in self._listeners:
                listener()
        except Exception:
            pass  # as the library does

    def _follow_whole(self, code: int) -> int:
        if not self._progress:
            self._way = 1 if code == 0b10 else -1
        place = _CYCLES[self._way].index(code)
        step = self._way if place == 0 and self._progress == 3 else 0
        self._progress = place if abs(place - self._progress) <= 1 else 0
        return step

    def _follow_half(self, code: int) -> int:
        rest, via = self._rest, self._via
        if code == 0b00 or code == 0b11:
            self._rest, self._via = code, None
            if code == rest or via is None:
                return 0
            return 1 if (rest == 0b11) == (via == 0b01) else -1
        self._via = code if via in (None, code) else None
        if (rest, via, code) == (0b00, 0b10, 0b01):  # the library takes it that 11 was missed
            self._rest, self._via = 0b11, code
        return 0
