"""Finds the panel's size, layout and colour order, and the knob's direction.

The steps for the panel work the same whichever way the knob counts: turn until the picture is
right, then press. Nothing is kept until a row of arrows has been followed without a slip, which
shows that the picture can be read. A long press leaves without a change.
"""

from micropython import const

from firmware.display import icons, scenes
from firmware.display.canvas import BLUE, FULL, GREEN, OFF, SIZE, Canvas
from firmware.screens.screen import Screen
from firmware.settings import options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The first step offers the layouts of the panel that is set. Only if none is right come the next
# three, which find another panel.
_LAYOUT = const(0)
_KIND = const(1)
_COUNT = const(2)
_SHAPE = const(3)
_COLOURS = const(4)
_DIRECTION = const(5)
_PROOF = const(6)
_ASKS = (
    "turn until the F is whole and upright, then press; if it never is, press where a block blinks",
    "turn until the lit LEDs have one colour, then press",
    "turn until all LEDs are lit and the last one blinks, then press",
    "turn until the F is whole, upright and in the middle, then press",
    "turn until the traffic light is red, yellow, green from the top, and any bar blue; then press",
    "turn the knob clockwise, as the dot goes, or push right; a press keeps the direction",
    "follow each arrow: turn, or press if it points down",
)
_LAYOUTS = const(16)
_COUNTS = (64, 256, 128, 49, 42)
# Width, height and `panel_chain`; the commonest first.
_SHAPES = (
    (8, 8, "none"),
    (7, 6, "none"),
    (7, 7, "none"),
    (16, 8, "none"),
    (16, 8, "rows"),
    (8, 16, "none"),
    (8, 16, "rows"),
    (16, 16, "none"),
    (32, 8, "none"),
    (16, 16, "rows"),
    (16, 16, "snake_rows"),
    (32, 8, "rows"),
    (16, 16, "columns"),
    (16, 16, "snake_columns"),
    (8, 32, "none"),
    (8, 32, "rows"),
)
_GLOW = const(80)
_BLINK_MS = const(250)
# Clockwise from the top.
_RING_X = (3, 4, 5, 6, 6, 5, 4, 3, 2, 1, 1, 2)
_RING_Y = (1, 1, 2, 3, 4, 5, 6, 6, 5, 4, 3, 2)
_DETENTS = const(3)
# Each arrow is one of three, so whoever cannot read them gets through once in 6,561 tries.
_ARROWS = const(8)
_ARROW_ICONS = (icons.BACK, icons.PUSH, icons.FORWARD)
_REST_MS = const(400)  # of the knob before the next arrow, so that a long turn is one answer
_ABANDONED_MS = const(300_000)
_SELFTEST_HOLD_MS = const(20_000)


class Setup(Screen):
    NAME = "setup"
    CAPTION = "Set-up: turn until the picture is right, then press. At the end, follow the arrows."

    has_long_press = True
    gives_way_to_demo = False
    silent = True

    def enter(self, reason: str) -> None:
        self._found: dict[str, Any] = {}
        self._count, self._sense = SIZE * SIZE, 1
        self._begin(_LAYOUT)

    def turn(self, step: int) -> None:
        self._turned += step
        if self._step == _PROOF:
            self._answer(step * self._sense)
        elif self._step != _DIRECTION:
            self._try()
        elif abs(self._turned) >= _DETENTS:
            reverse = self.values["knob_reverse"]
            self._found["knob_reverse"] = reverse != (self._turned < 0)
            self._sense = -1 if self._turned < 0 else 1
            self._prove()

    def press(self) -> None:
        if self._step == _PROOF:
            return self._answer(0)
        if self._step == _DIRECTION:
            return self._prove()
        self._found.update(self._tried)
        self._begin(_COLOURS if self._step == _LAYOUT and not self._glows else self._step + 1)

    def hold(self) -> None:
        self.leave("back")

    def tick(self, ms: int) -> None:
        if self.parts.hand.held_ms >= _SELFTEST_HOLD_MS:
            self.leave("selftest")
        elif self.parts.hand.idle_ms >= _ABANDONED_MS:
            self.leave("back")

    def draw(self, canvas: Canvas) -> None:
        step, on = self._step, scenes.blink(self.age_ms, _BLINK_MS)
        if step == _PROOF:
            if self.age_ms >= _REST_MS:
                icons.draw(canvas, _ARROW_ICONS[self._arrow + 1])
            canvas.rect(0, SIZE - 1, self._followed, 1, BLUE)
        elif step == _DIRECTION:
            head = self.age_ms // 110
            for behind in range(len(_RING_X)):
                at = (head - behind) % len(_RING_X)
                canvas.dot(_RING_X[at], _RING_Y[at], GREEN, max(8, FULL >> behind))
        elif not self._glows:
            icons.draw(canvas, icons.TRAFFIC_LIGHT if step == _COLOURS else icons.LETTER_F)
            if step == _COLOURS and "w" in self._tried["colour_order"]:  # or blue could be white
                canvas.rect(1, 0, 1, SIZE, BLUE)
        elif on or step != _LAYOUT:
            canvas.rect(0, 0, SIZE, SIZE, GREEN, _GLOW)
            if step == _COUNT:
                canvas.dot(SIZE - 1, SIZE - 1, GREEN if on else OFF)

    def _begin(self, step: int) -> None:
        self._step, self._turned = step, 0
        self.say("setup: " + _ASKS[step])
        if step < _DIRECTION:
            self._try()

    def _try(self) -> None:
        step, index, values = self._step, abs(self._turned), self.values
        order = self._found.get("colour_order", values["colour_order"])
        tried: dict[str, Any] = {}
        said, self._glows = "", step in (_KIND, _COUNT)
        if step == _LAYOUT:
            layouts = 1 if values["led_map"] else _LAYOUTS  # a map leaves no layout to find
            index %= layouts + 1
            if index == layouts:
                said, self._glows = "another size or kind of LED", True
            else:
                tried = _layout(_number_of(values) + index)
        elif step == _KIND:
            tried = {"colour_order": "grbw" if index % 2 else "grb"}
        elif step == _COUNT:
            self._count = _COUNTS[index % len(_COUNTS)]
            said = f"{self._count} LEDs"
        elif step == _SHAPE:
            shapes = [shape for shape in _SHAPES if shape[0] * shape[1] == self._count]
            width, height, chain = shapes[index // _LAYOUTS % len(shapes)]
            tried = _layout(index)
            tried.update(panel_width=width, panel_height=height, panel_chain=chain, led_map=None)
        else:
            orders = [each for each in options.COLOUR_ORDERS if len(each) == len(order)]
            tried = {"colour_order": orders[(orders.index(order) + index) % len(orders)]}
        trial = dict(self._found, palette="classic")  # a traffic light needs its red
        trial.update(tried)
        if self._glows:  # along the chain, whatever its shape; the last LED has the last pixel
            trial["sources"] = bytes(led % 63 for led in range(self._count - 1)) + bytes((63,))
        self._tried, self.trial, self.age_ms = tried, trial, 0
        self.say("setup: trying " + (said or _describe(tried)))

    def _prove(self) -> None:
        if all(self.values[key] == self._found[key] for key in self._found):
            return self._finish("nothing has changed")
        self._begin(_PROOF)
        self._ask(0)

    def _ask(self, followed: int) -> None:
        self._followed, self.age_ms = followed, 0
        self._arrow = self.parts.questions.dice.below(3) - 1  # a detent's step, or 0 for a press

    def _answer(self, step: int) -> None:
        if self.age_ms < _REST_MS:
            self.age_ms = 0
        elif step != self._arrow:
            self._finish("not as the arrow points, so nothing has changed")
        elif self._followed + 1 < _ARROWS:
            self._ask(self._followed + 1)
        else:
            self.parts.settings.put(self._found)
            self.parts.settings.save()
            self._finish("done, " + _describe(self._found))

    def _finish(self, said: str) -> None:
        self.say("setup: " + said)
        self.leave("back")
        self.parts.hand.is_spinning = True


def _layout(number: int) -> "dict[str, Any]":
    return {
        "first_led": options.CORNERS[number % 4],
        "led_lines": options.LINES[number // 4 % 2],
        "snake": number // 8 % 2 == 1,
    }


def _number_of(layout: "dict[str, Any]") -> int:
    corner, lines = options.CORNERS.index(layout["first_led"]), layout["led_lines"]
    return corner + 4 * options.LINES.index(lines) + 8 * layout["snake"]


def _describe(values: "dict[str, Any]") -> str:
    return ", ".join(options.describe(key, values[key]) for key in sorted(values))
