"""Finds the panel's layout, its colour order and the knob's direction.

The first two steps work the same whichever way the knob counts: turn until the picture is right,
then press. Nothing is kept until the end, and a long press leaves without a change.
"""

from micropython import const

from firmware.display import icons
from firmware.display.canvas import FULL, GREEN, Canvas
from firmware.states.state import State
from firmware.storage import options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


_LAYOUT, _COLOURS, _DIRECTION = range(3)
_ASKS = (
    "turn until the F is whole and upright, then press",
    "turn until the traffic light is red, yellow, green from the top, then press",
    "turn the knob clockwise, as the dot goes; a press keeps the direction",
)
_KEYS = (("first_led", "led_lines", "snake"), ("colour_order",))
_CANDIDATES = (
    [(c, n, s) for s in (False, True) for n in options.LINES for c in options.CORNERS],
    [(order,) for order in options.COLOUR_ORDERS],
)
# Clockwise from the top, each place as the two digits x and y.
_RING = (31, 41, 52, 63, 64, 55, 46, 36, 25, 14, 13, 22)
_DETENTS = const(3)
_SELFTEST_HOLD_MS = const(20_000)


class Screen(State):
    has_long_press = True
    gives_way_to_demo = False
    silent = True

    def enter(self, reason: str) -> None:
        self._found: dict[str, Any] = {}
        self._turned = 0
        self._begin(_LAYOUT)

    def turn(self, step: int) -> None:
        if self._step != _DIRECTION:
            self._try(self._index + step)
            return
        self._turned += step
        if abs(self._turned) >= _DETENTS:
            reverse = self.ui.settings.values["knob_reverse"]
            self._found["knob_reverse"] = reverse != (self._turned < 0)
            self._finish()

    def press(self) -> None:
        if self._step == _DIRECTION:
            self._finish()
        else:
            self._begin(self._step + 1)

    def hold(self) -> None:
        self.ui.leave("back")

    def tick(self, ms: int) -> None:
        if self.ui.held_ms >= _SELFTEST_HOLD_MS:
            self.ui.leave("selftest")

    def draw(self, canvas: Canvas) -> None:
        if self._step != _DIRECTION:
            icons.draw(canvas, icons.LETTER_F if self._step == _LAYOUT else icons.TRAFFIC_LIGHT)
            return
        head = self.age_ms // 110
        for behind in range(len(_RING)):
            place = _RING[(head - behind) % len(_RING)]
            canvas.dot(place // 10, place % 10, GREEN, max(8, FULL >> behind))

    def _begin(self, step: int) -> None:
        self._step = step
        self.ui.log.info("setup: " + _ASKS[step])
        if step != _DIRECTION:
            current = tuple(self.ui.settings.values[key] for key in _KEYS[step])
            self._try(_CANDIDATES[step].index(current))

    def _try(self, index: int) -> None:
        candidates = _CANDIDATES[self._step]
        self._index = index % len(candidates)
        trial = dict(zip(_KEYS[self._step], candidates[self._index]))
        self._found.update(trial)
        self.trial = dict(self._found, palette="classic")  # a traffic light needs its red
        self.ui.log.info("setup: trying " + _describe(trial))

    def _finish(self) -> None:
        self.ui.settings.change(self._found)
        self.ui.settings.save()
        self.ui.log.info("setup: done, " + _describe(self._found))
        self.ui.leave("back")
        self.ui.ignore_rest_of_spin()


def _describe(values: "dict[str, Any]") -> str:
    return ", ".join(options.describe(key, values[key]) for key in sorted(values))
