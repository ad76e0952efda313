"""The picture of each setting, which shows its value."""

from firmware.display import icons, scenes
from firmware.display.canvas import DIM, FULL, GREEN, RED, SIZE, WHITE, YELLOW, Canvas

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# By the entry, or by the entry and its value. An entry with no picture is an error.
_ICONS = {
    "back": icons.BACK,
    "palette": icons.COLOURS,
    "replay": icons.REWIND,
    "puzzle": icons.PUZZLE,
    ("level", "auto"): icons.SCALES,
    ("starter", "person"): icons.PERSON,
    ("starter", "computer"): icons.ROBOT,
    ("starter", "alternate"): icons.TAKE_TURNS,
    ("sound", True): icons.SOUND_ON,
    ("sound", False): icons.SOUND_OFF,
    ("music", True): icons.MUSIC_ON,
    ("music", False): icons.MUSIC_OFF,
}


def draw(canvas: Canvas, entry: str, values: "dict[str, Any]", index: int, count: int) -> None:
    """The value is the one at `index` of the `count` that the knob offers."""
    icon = _ICONS.get(entry) or _ICONS.get((entry, values.get(entry)))
    if icon:
        icons.draw(canvas, icon)
    elif entry == "level":
        for step in range(count - 1):  # the first is `auto`
            lit = step < index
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
        raise KeyError(f"the setting {entry} has no picture in setting_scenes.py")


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
