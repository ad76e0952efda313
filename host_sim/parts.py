"""What is wired to the Pico: the LED panel, and the encoder or the buttons."""

from operator import itemgetter

from host_sim.runtime import load_pure
from host_sim.wiring import Wiring

Colour = tuple[int, int, int]
Frame = tuple[Colour, ...]  # a colour for each spot of the panel, row by row from the top left

DARK: Frame = ((0, 0, 0),) * 64
_TIMINGS_NS = {"800khz": "350,900,800,450", "400khz": "800,1700,1600,900"}
_TOLERANCE_NS = 150  # a WS2812B's, on each high time
_LONGEST_0_NS = 380  # a newer one reads anything longer as a 1


class LedPanel:
    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring
        times = _TIMINGS_NS.get(wiring.led_timing, wiring.led_timing)
        self._timing = tuple(map(int, times.split(",")))
        path = _path(wiring)
        self.dark: Frame = DARK[:1] * (wiring.panel_width * wiring.panel_height)
        self._length = len(path)
        # After the chain comes one that stays dark, for the spots that have no LED.
        leds = {spot: led for led, spot in enumerate(path)}
        self._by_spot = itemgetter(*(leds.get(spot, len(path)) for spot in range(len(self.dark))))
        self.switch_off()

    def switch_off(self) -> None:
        self._lit = [DARK[0]] * (self._length + 1)

    def decode(self, pin: int, timing: tuple[int, ...], data: bytes) -> Frame | None:
        """What these bytes light, or None if they miss the panel or are no signal to it."""
        in_time = all(abs(timing[at] - self._timing[at]) <= _TOLERANCE_NS for at in (0, 2))
        if pin != self._wiring.pin_leds or not in_time:
            return None
        if self._timing[0] <= _LONGEST_0_NS < timing[0]:
            data = b"\xff" * len(data)
        order = self._wiring.colour_order
        whole = data[: len(data) - len(data) % len(order)]
        red, green, blue = (whole[order.index(name) :: len(order)] for name in "rgb")
        if "w" in order:
            white = whole[order.index("w") :: len(order)]
            red, green, blue = (_mixed(channel, white) for channel in (red, green, blue))
        # An LED that the bytes do not reach keeps its colour.
        reached = min(len(red), self._length)
        self._lit[:reached] = zip(red[:reached], green, blue, strict=False)
        return self._by_spot(self._lit)


def _mixed(channel: bytes, white: bytes) -> bytes:
    return bytes(min(255, one + other) for one, other in zip(channel, white, strict=True))


def _path(wiring: Wiring) -> list[int | None]:
    """The spots in the order in which the chain visits them; None for an LED that is hidden."""
    width, height, chain = wiring.panel_width, wiring.panel_height, wiring.panel_chain
    if wiring.led_map:
        leds = list(load_pure("firmware.settings.led_map").leds(wiring.led_map))
        return [leds.index(led) if led in leds else None for led in range(max(leds) + 1)]
    across, down = (width, height) if chain == "none" else (8, 8)
    corner = wiring.first_led
    panels = _walk(width // across, height // down, corner, "columns" in chain, "snake" in chain)
    inside = _walk(across, down, corner, wiring.led_lines == "columns", wiring.snake)
    return [(v * down + y) * width + u * across + x for u, v in panels for x, y in inside]


def _walk(
    width: int, height: int, corner: str, by_columns: bool, snake: bool
) -> list[tuple[int, int]]:
    xs = range(width)[:: -1 if "right" in corner else 1]
    ys = range(height)[:: -1 if "bottom" in corner else 1]
    lines = [[(x, y) for y in ys] for x in xs] if by_columns else [[(x, y) for x in xs] for y in ys]
    if snake:
        for line in lines[1::2]:
            line.reverse()
    return [place for line in lines for place in line]


class Controls:
    """The drop button with an encoder, or with two more buttons.

    An encoder is two contacts to ground, which a turn opens and closes a quarter of a cycle apart.
    """

    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring
        # Clockwise, B closes first and A follows.
        a, b = wiring.pin_a, wiring.pin_b
        self._cycle = [set(), {b}, {a, b}, {a}]
        self._place = 2 if wiring.knob_invert else 0
        self.has_encoder = wiring.input == "encoder"
        self._buttons = [wiring.pin_button] + ([] if self.has_encoder else [a, b])
        # An active-high button is a module, such as a touch pad, which drives its pin both ways.
        self.driven = self._buttons if wiring.button_type == "active_high" else []

    def at_rest(self) -> set[int]:
        """The pins that are grounded while no button is pushed."""
        closed = {pin for pin in self._buttons if self.grounds(False)}
        return closed | (self._cycle[self._place] if self.has_encoder else set())

    def grounds(self, pushed: bool) -> bool:
        return pushed == (self._wiring.button_type == "normally_open")

    def arrow(self, right: bool) -> int:
        """The pin of that button."""
        return self._wiring.pin_b if right != self._wiring.knob_reverse else self._wiring.pin_a

    def detent(self, clockwise: bool) -> list[tuple[int, bool]]:
        """The edges of one click or tap: each a pin, and whether it is grounded from then on."""
        wiring = self._wiring
        if not self.has_encoder:
            return [(self.arrow(clockwise), self.grounds(pushed)) for pushed in (True, False)]
        step = 1 if clockwise != wiring.knob_reverse else -1
        edges = []
        for _ in range(1 if wiring.knob_quarter_step else 2 if wiring.knob_half_step else 4):
            before = self._cycle[self._place]
            self._place = (self._place + step) % 4
            (pin,) = before ^ self._cycle[self._place]
            edges.append((pin, pin not in before))
        return edges
