"""The two signs that stay on the panel when the game is not running."""

from firmware.display import icons
from firmware.display.canvas import GREEN, Canvas
from firmware.display.panel import Panel
from firmware.settings.options import OPTIONS


def prompt(panel: Panel) -> None:
    """A green >_ : the game was skipped, and the REPL is waiting."""
    canvas = Canvas()
    for step in range(3):
        canvas.dot(step, 1 + step, GREEN)
        canvas.dot(step, 5 - step, GREEN)
    canvas.rect(4, 6, 4, 1, GREEN)
    panel.show(canvas)


def error(panel: Panel | None) -> None:
    """A red cross, which no wiring order can disguise. With no panel, the default is tried."""
    canvas = Canvas()
    icons.draw(canvas, icons.CROSS)
    if not panel:
        panel = Panel({key: option[0] for key, option in OPTIONS.items()})
    panel.show(canvas)
