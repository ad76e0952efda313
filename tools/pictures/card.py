"""The one-page card for the box: what turn, press and hold do, and every icon."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from host_sim.parts import Frame
from tools.pictures import draw

_DPI = 200
_PAGE = (1654, 2200)  # fits both A4 and Letter
_MARGIN = 80
_INK = (20, 20, 20)
_ACCENT = (0, 130, 60)
_ACROSS = 8
_CELL = (168, 196)
_LEFT = 240  # of the icons; the gesture that leads to them comes before

_GESTURES = (("turn", "Turn", "to choose"), ("press", "Press", "to do it"))
_GESTURES += (("hold", "Hold", "for help: 2 seconds"),)

# The gesture that leads there, a title, and each picture's sheet, caption and any shorter label.
_SECTIONS = (
    (
        "turn",
        "In the menu",
        "states/play the computer|states/two players|states/puzzles|states/other games|"
        "states/who plays|states/resume (pulses)/carry on",
    ),
    (
        "hold",
        "In a game or a puzzle",
        "pause/back|pause/undo (the disc rises)/undo|pause/hint|puzzles/skip/skip a puzzle|"
        "pause/leave/menu",
    ),
    (
        "turn",
        "After a game",
        "after/again/play again|after/replay|after/try that again|after/puzzle/puzzles|"
        "after/score/score (hold: 0-0)|after/a first win at a level/a first win",
    ),
    (
        "hold",
        "In the menu: settings",
        "settings/level: auto|settings/level: medium/a fixed level|settings/you start|"
        "settings/the computer starts/computer starts|settings/take turns|settings/board size|"
        "settings/brightness|settings/colours|settings/sound on|settings/sound off|"
        "settings/music on|settings/music off|settings/wait for the demo/time to demo|"
        "settings/new match|settings/the last game",
    ),
    (
        "",
        "The panel tells you",
        "after/turn for more|puzzles/win with one disc/win with 1 disc|states/the demo/demo: press",
    ),
    (
        "hold",
        "Picture scrambled? Hold for 10 seconds in the menu",
        "signs/set-up 1: layout/turn to F, press|signs/set-up 2: colours/turn to this, press|"
        "signs/set-up 3: direction/turn clockwise|signs/set-up 4: the arrows/follow 8 arrows",
    ),
)


def save(path: Path, sheets: dict[str, dict[str, Frame]]) -> None:
    card = Image.new("RGB", _PAGE, "white")
    pen = ImageDraw.Draw(card)
    _write(pen, _MARGIN, 90, "Connect Four: four in a line wins", 56)
    for number, (gesture, name, effect) in enumerate(_GESTURES):
        x = _MARGIN + 80 + number * 490
        _knob(pen, x, 250, gesture)
        _write(pen, x + 100, 215, name, 52)
        _write(pen, x + 100, 270, effect, 32)
    y = 340
    for gesture, title, pictures in _SECTIONS:
        pen.line((_MARGIN, y, _PAGE[0] - _MARGIN, y), (190, 190, 190), 2)
        _write(pen, _LEFT, y + 30, title, 32)
        if gesture:
            _knob(pen, _MARGIN + 70, y + 140, gesture)
        y += 60
        for at, picture in enumerate(pictures.split("|")):
            sheet, *words = picture.split("/")
            if at and not at % _ACROSS:
                y += _CELL[1]
            x, icon = _LEFT + at % _ACROSS * _CELL[0], draw.panel(sheets[sheet][words[0]], 17)
            card.paste(icon, (x, y))
            _write(pen, x + icon.width // 2, y + icon.height + 20, words[-1], 21, "mm")
        y += _CELL[1]
    card.quantize(128).save(path, optimize=True, dpi=(_DPI, _DPI))


def _write(
    pen: ImageDraw.ImageDraw, x: int, y: int, text: str, size: int, anchor: str = "lm"
) -> None:
    pen.text((x, y), text, _INK, ImageFont.load_default(size), anchor)


def _knob(pen: ImageDraw.ImageDraw, x: int, y: int, gesture: str) -> None:
    """A turn is seen from above, and a press from the side."""
    if gesture == "turn":
        pen.circle((x, y), 34, _INK)
        pen.line((x, y - 8, x, y - 30), "white", 5)
        pen.arc((x - 58, y - 58, x + 58, y + 58), 180, 360, _ACCENT, 8)
        for end in (x - 54, x + 54):
            pen.polygon((end - 15, y, end + 15, y, end, y + 24), _ACCENT)
        return
    pen.rounded_rectangle((x - 30, y, x + 30, y + 38), 8, _INK)
    pen.line((x - 55, y + 44, x + 55, y + 44), _INK, 6)
    pen.line((x, y - 65, x, y - 25), _ACCENT, 10)
    pen.polygon((x - 18, y - 30, x + 18, y - 30, x, y - 5), _ACCENT)
    if gesture == "hold":  # a clock
        pen.circle((x + 48, y - 42), 23, None, _INK, 4)
        pen.line((x + 48, y - 58, x + 48, y - 42, x + 60, y - 36), _INK, 4)
