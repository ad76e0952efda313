"""What is wired to the Pico: the LED panel and the encoder."""

from host_sim.runtime import load_pure
from host_sim.wiring import Wiring

Colour = tuple[int, int, int]
Frame = tuple[Colour, ...]  # 64 colours, row by row from the top left

DARK: Frame = ((0, 0, 0),) * 64
_TOLERANCE_NS = 150  # a WS2812B's, on each high time
_LONGEST_0_NS = 380  # a newer one reads anything longer as a 1


class LedPanel:
    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring
        self._timing = load_pure("firmware.storage.options").timing_ns(wiring.led_timing)
        self._path = _path(wiring)

    def decode(self, pin: int, timing: tuple[int, ...], data: bytes) -> Frame | None:
        """What these bytes light, or None if they miss the panel or are no signal to it."""
        in_time = all(abs(timing[at] - self._timing[at]) <= _TOLERANCE_NS for at in (0, 2))
        if pin != self._wiring.pin_leds or not in_time:
            return None
        if self._timing[0] <= _LONGEST_0_NS < timing[0]:
            data = b"\xff" * len(data)
        red, green, blue = (data[self._wiring.colour_order.index(c) :: 3] for c in "rgb")
        frame = list(DARK)
        for pixel, colour in zip(self._path, zip(red, green, blue, strict=True), strict=False):
            frame[pixel] = colour
        return tuple(frame)


def _path(wiring: Wiring) -> list[int]:
    """The pixels in the order in which the chain visits them."""
    xs = range(7, -1, -1) if "right" in wiring.first_led else range(8)
    ys = range(7, -1, -1) if "bottom" in wiring.first_led else range(8)
    if wiring.led_lines == "rows":
        lines = [[y * 8 + x for x in xs] for y in ys]
    else:
        lines = [[y * 8 + x for y in ys] for x in xs]
    if wiring.snake:
        for line in lines[1::2]:
            line.reverse()
    return [pixel for line in lines for pixel in line]


class Encoder:
    """Two contacts to ground, which a turn opens and closes a quarter of a cycle apart."""

    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring
        # Clockwise, B closes first and A follows.
        a, b = wiring.pin_a, wiring.pin_b
        self._cycle = [set(), {b}, {a, b}, {a}]
        self._place = 2 if wiring.knob_invert else 0

    @property
    def closed(self) -> set[int]:
        return set(self._cycle[self._place])

    def detent(self, clockwise: bool) -> list[tuple[int, bool]]:
        """The edges of one click: each a pin, and whether its contact closes."""
        step = 1 if clockwise != self._wiring.knob_reverse else -1
        edges = []
        for _ in range(2 if self._wiring.knob_half_step else 4):
            before = self.closed
            self._place = (self._place + step) % 4
            (pin,) = before ^ self.closed
            edges.append((pin, pin in self.closed))
        return edges
