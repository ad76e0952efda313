"""For finding a bad joint: lights each LED in the order of the chain, and logs the knob."""

from micropython import const

from firmware.display.canvas import BLUE, GREEN, RED, SIZE, WHITE, Canvas
from firmware.states.state import State

_LED_MS = const(120)
_WALK_MS = const(64 * _LED_MS)
_FILL_MS = const(800)
_FILLS = (RED, GREEN, BLUE)


class Screen(State):
    has_long_press = True
    gives_way_to_demo = False
    silent = True
    trial = {"first_led": "top_left", "led_lines": "rows", "snake": False, "palette": "classic"}

    def enter(self, reason: str) -> None:
        ui = self.ui
        self._levels = -1
        ui.log.info("selftest: each LED in turn, then all red, green, blue; a long press leaves")

    def turn(self, step: int) -> None:
        self.ui.log.info("selftest: turn " + ("right" if step > 0 else "left"))

    def press(self) -> None:
        self.ui.log.info("selftest: press")

    def hold(self) -> None:
        self.ui.leave("back")

    def tick(self, ms: int) -> None:
        # With one of A and B loose there are no detents, and only the levels tell which.
        levels = self.ui.knob.levels()
        if levels != self._levels:
            self._levels = levels
            self.ui.log.info(f"selftest: A={levels >> 2} B={levels >> 1 & 1} button={levels & 1}")

    def draw(self, canvas: Canvas) -> None:
        ms = self.age_ms % (_WALK_MS + len(_FILLS) * _FILL_MS)
        if ms < _WALK_MS:
            led = ms // _LED_MS
            canvas.dot(led % SIZE, led // SIZE, WHITE)
        else:
            canvas.rect(0, 0, SIZE, SIZE, _FILLS[(ms - _WALK_MS) // _FILL_MS])
