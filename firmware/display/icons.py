"""The pictures of the screens behind a long press. Each fills the panel."""

from firmware.display.canvas import FULL, SIZE, Canvas

_INKS = b".YRBWG"  # in the order of their numbers


def _sheet(text: bytes) -> list[bytes]:
    """The icons that are drawn side by side in `text`."""
    text = b"".join(text.split())
    for ink, letter in enumerate(_INKS):
        text = text.replace(bytes((letter,)), bytes((ink,)))
    width = len(text) // SIZE
    return [
        b"".join(text[at : at + SIZE] for at in range(left, len(text), width))
        for left in range(0, width, SIZE)
    ]


def draw(canvas: Canvas, icon: bytes, level: int = FULL) -> None:
    canvas.blit(icon, 0, 0, SIZE, level)


BACK, BULB, HOME, PERSON, ROBOT, SUN, COLOURS = _sheet(b"""
    ........  ...YY...  ........  ..YYYY..  ...WW...  ........  ........
    ...G....  ..YYYY..  ...RR...  .Y....Y.  .YYYYYY.  .Y.YY.Y.  BBBBBBBB
    ..GG....  .YYYYYY.  ..RRRR..  Y.W..W.Y  .Y....Y.  ..YYYY..  ........
    .GGGGGG.  .YYYYYY.  .RRRRRR.  Y......Y  WYR..RYW  YYYYYYYY  .YY..RR.
    .GGGGGG.  ..YYYY..  RRRRRRRR  Y.W..W.Y  .Y....Y.  ..YYYY..  YYYYRRRR
    ..GG....  ...YY...  .WWWWWW.  Y..WW..Y  .YWWWWY.  .Y.YY.Y.  YYYYRRRR
    ...G....  ...WW...  .WW..WW.  .Y....Y.  .YYYYYY.  ........  .YY..RR.
    ........  ...WW...  .WW..WW.  ..YYYY..  ..Y..Y..  ........  ........
""")

SOUND_ON, SOUND_OFF, MUSIC_ON, MUSIC_OFF, HOURGLASS, LETTER_F, TRAFFIC_LIGHT = _sheet(b"""
    ........  ........  ........  ........  .WWWWWW.  ........  ...RR...
    ...W..G.  ...W....  ..GGGGG.  ..WWWWW.  ..YYYY..  .WWWWW..  ...RR...
    ..WW...G  ..WW....  ..G...G.  ..W...W.  ...YY...  .W......  ........
    WWWW.G.G  WWWW.R.R  ..G...G.  ..W.....  ...WW...  .WWW....  ...YY...
    WWWW.G.G  WWWW..R.  ..G...G.  ..W..R.R  ..W..W..  .W......  ...YY...
    ..WW...G  ..WW.R.R  GGG.GGG.  WWW...R.  .WWWWWW.  .W......  ........
    ...W..G.  ...W....  GGG.GGG.  WWW..R.R  ........  .W......  ...GG...
    ........  ........  ........  ........  ........  ........  ...GG...
""")

AGAIN, REWIND, PUZZLE, SCALES, TAKE_TURNS = _sheet(b"""
    ........  ........  ........  ........  ........
    ........  ........  ........  ........  ........
    ..GGG.G.  ...W..W.  ..YYY...  GGGGGGG.  ....Y...
    .G...GG.  ..WW.WW.  .Y...Y..  .W.G.W..  YYYYYY..
    G...GGG.  .WWWWWW.  ....Y...  .W.G.W..  ....Y...
    G.......  .WWWWWW.  ...Y....  YYYGRRR.  ..R.....
    .G...G..  ..WW.WW.  ........  ...G....  .RRRRRR.
    ..GGG...  ...W..W.  ...Y....  ..GGG...  ..R.....
""")

AFTER_A_GAME = {"again": AGAIN, "replay": REWIND, "puzzle": PUZZLE}
