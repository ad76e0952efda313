"""A screen has raised: a cross, and then the way on. The log and /crash.txt have the traceback."""

from micropython import const

from firmware.display import icons
from firmware.display.canvas import Canvas
from firmware.screens.screen import Screen

_SHOWN_MS = const(1500)


class Fault(Screen):
    NAME = "fault"
    CAPTION = "A screen has failed. The log says where."

    holds_knob_game = True

    def ready(self) -> bool:
        return False

    def tick(self, ms: int) -> None:
        if self.age_ms >= _SHOWN_MS:
            game = getattr(self, "game", None)
            self.leave("start" if game else "back", game)

    def draw(self, canvas: Canvas) -> None:
        icons.draw(canvas, icons.CROSS)
