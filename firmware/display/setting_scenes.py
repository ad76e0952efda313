"""The picture of each setting, which shows its value."""

from firmware.display import icons, scenes
from firmware.display.canvas import DIM, FULL, GREEN, RED, SIZE, WHITE, YELLOW, Canvas

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SWITCHES = {
    "starter": ("person", icons.PERSON, icons.ROBOT),
    "sound": (True, icons.SOUND_ON, icons.SOUND_OFF),
    "music": (True, icons.MUSIC_ON, icons.MUSIC_OFF),
}


def draw(canvas: Canvas, entry: str, values: "dict[str, Any]", index: int, count: int) -> None:
    """The value is the one at `index` of the `count` that the knob offers."""
    if entry in _SWITCHES:
        first, icon, other_icon = _SWITCHES[entry]
        icons.draw(canvas, icon if values[entry] == first else other_icon)
    elif entry == "level":
        for step in range(count):
            lit = step <= index
            canvas.rect(1 + step, 6 - step, 1, step + 2, GREEN if lit else WHITE, _level(lit))
    elif entry == "size":
        _size(canvas, values["cols"], values["rows"])
    elif entry == "brightness":
        icons.draw(canvas, icons.SUN)
        _gauge(canvas, index, count)
    elif entry == "demo_after_s":
        icons.draw(canvas, icons.HOURGLASS, _level(values[entry]))
        if values[entry]:
            _gauge(canvas, index, count - 1)
        else:
            for step in range(SIZE):
                canvas.dot(step, SIZE - 1 - step, RED)
    else:
        icons.draw(canvas, icons.COLOURS if entry == "palette" else icons.BACK)


def turn_me(canvas: Canvas, ms: int) -> None:
    """The top corners blink in turn while the knob changes a value."""
    canvas.dot(0 if scenes.blink(ms, 300) else SIZE - 1, 0, GREEN)


def _level(lit: object) -> int:
    return FULL if lit else DIM


def _size(canvas: Canvas, cols: int, rows: int) -> None:
    scenes.border(canvas, cols, rows)
    canvas.rect(scenes.left_edge(cols), 2, cols, rows, YELLOW, DIM)


def _gauge(canvas: Canvas, index: int, count: int) -> None:
    left = (SIZE - count) // 2
    canvas.rect(left, SIZE - 1, count, 1, WHITE, DIM)
    canvas.rect(left, SIZE - 1, index + 1, 1, GREEN)
