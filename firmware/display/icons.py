"""Draws icons, which fill the panel, and has those of the screens around a game.

The settings and the set-up keep their own, so that no other screen loads them.
"""

from micropython import const

from firmware.display.canvas import FULL, SIZE, Canvas

# Their places in the sheet, which has ten to a line. A screen's own lines go on from 11.
BACK = const(1)
BULB = const(2)
HOME = const(3)
SKIP = const(4)
AGAIN = const(5)
REWIND = const(6)
ROBOT = const(7)

# Each line of icons is an object of its own, since a small heap has no gap for them all.
_SHEET = (
    b"""\
........ ...YY... ........ ........ ........ ........ ...WW...
...G.... ..YYYY.. ...RR... .Y....Y. ........ ........ .YYYYYY.
..GG.... .YYYYYY. ..RRRR.. .YY...Y. ..GGG.G. ...W..W. .Y....Y.
.GGGGGG. .YYYYYY. .RRRRRR. .YYY..Y. .G...GG. ..WW.WW. WYR..RYW
.GGGGGG. ..YYYY.. RRRRRRRR .YYYY.Y. G...GGG. .WWWWWW. .Y....Y.
..GG.... ...YY... .WWWWWW. .YYY..Y. G....... .WWWWWW. .YWWWWY.
...G.... ...WW... .WW..WW. .YY...Y. .G...G.. ..WW.WW. .YYYYYY.
........ ...WW... .WW..WW. .Y....Y. ..GGG... ...W..W. ..Y..Y..
""",
)
_INKS = b".YRBWG"  # in the order of their numbers

_decoded, _sheet, _pixels = 0, (), b""


def draw(canvas: Canvas, icon: int, level: int = FULL, sheet: tuple[bytes, ...] = ()) -> None:
    """`sheet` has the screen's own lines."""
    global _decoded, _sheet, _pixels
    if icon != _decoded or sheet is not _sheet:
        line, pixels = (_SHEET + sheet)[(icon - 1) // 10], b""
        for at in range((icon - 1) % 10 * (SIZE + 1), len(line), len(line) // SIZE):
            pixels += line[at : at + SIZE]
        for ink, letter in enumerate(_INKS):
            pixels = pixels.replace(bytes((letter,)), bytes((ink,)))
        _decoded, _sheet, _pixels = icon, sheet, pixels
    canvas.blit(_pixels, 0, 0, SIZE, level)
