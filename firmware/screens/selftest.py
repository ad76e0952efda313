"""For finding a bad joint: lights each LED in the order of the chain, and logs the knob."""

from micropython import const

from firmware.display import chain
from firmware.display.canvas import BLUE, GREEN, RED, SIZE, WHITE, Canvas
from firmware.screens.screen import Screen

_LED_MS = const(120)
_PIXELS = const(64)
_FILL_MS = const(800)
_FILLS = (RED, GREEN, BLUE)


class SelfTest(Screen):
    NAME = "selftest"
    CAPTION = "Self-test: each LED lights in turn."

    has_long_press = True
    gives_way_to_demo = False
    silent = True
    trial = {"first_led": "top_left", "led_lines": "rows", "snake": False, "palette": "classic"}

    def enter(self, reason: str) -> None:
        parts = self.parts
        self._levels = -1
        self._leds = parts.panel.leds
        self._first = -_PIXELS
        self._is_plain = chain.is_plain(self.values)
        self._follow()
        self.say("selftest: each LED in turn, then all red, green, blue; a long press leaves")

    def turn(self, step: int) -> None:
        self.say("selftest: turn " + ("right" if step > 0 else "left"))

    def press(self) -> None:
        self.say("selftest: press")

    def hold(self) -> None:
        self.leave("back")

    def tick(self, ms: int) -> None:
        self._follow()
        # With one of A and B loose there are no detents, and only the levels tell which.
        levels = self.parts.knob.levels()
        if levels != self._levels:
            self._levels = levels
            self.say(f"selftest: A={levels >> 2} B={levels >> 1 & 1} button={levels & 1}")

    def draw(self, canvas: Canvas) -> None:
        led, fill = self._lit()
        if fill:
            canvas.rect(0, 0, SIZE, SIZE, fill)
        else:
            canvas.dot(led % SIZE, led % _PIXELS // SIZE, WHITE)

    def _lit(self) -> tuple[int, int]:
        """The one LED that is lit now; or else the ink of them all."""
        walk_ms = self._leds * _LED_MS
        ms = self.age_ms % (walk_ms + len(_FILLS) * _FILL_MS)
        return (ms // _LED_MS, 0) if ms < walk_ms else (-1, _FILLS[(ms - walk_ms) // _FILL_MS])

    def _follow(self) -> None:
        """The picture's 64 pixels go to the LEDs from `first` on; for a fill, to all of them."""
        led, fill = self._lit()
        first = -1 if fill else led - led % _PIXELS
        if first != self._first and not self._is_plain:
            sources = bytes(
                at % _PIXELS if fill or 0 <= at - first < _PIXELS else _PIXELS
                for at in range(self._leds)
            )
            self.trial, self._first = {"sources": sources, "palette": "classic"}, first
