"""The pictures of the screens behind a long press. Each fills the panel."""

from micropython import const

from firmware.display.canvas import FULL, SIZE, Canvas

# Their places in the sheet, which has ten to a line.
BACK = const(1)
BULB = const(2)
HOME = const(3)
PERSON = const(4)
ROBOT = const(5)
SUN = const(6)
COLOURS = const(7)
SOUND_ON = const(8)
SOUND_OFF = const(9)
MUSIC_ON = const(10)
MUSIC_OFF = const(11)
HOURGLASS = const(12)
LETTER_F = const(13)
TRAFFIC_LIGHT = const(14)
AGAIN = const(15)
REWIND = const(16)
PUZZLE = const(17)
SCALES = const(18)
TAKE_TURNS = const(19)
SKIP = const(20)
NEW_MATCH = const(21)
FORWARD = const(22)
PUSH = const(23)

# Each line of icons is an object of its own, since a small heap has no gap for them all.
_SHEET = (
    b"""\
........ ...YY... ........ ..YYYY.. ...WW... ........ ........ ........ ........ ........
...G.... ..YYYY.. ...RR... .Y....Y. .YYYYYY. .Y.YY.Y. BBBBBBBB ...W..G. ...W.... ..GGGGG.
..GG.... .YYYYYY. ..RRRR.. Y.W..W.Y .Y....Y. ..YYYY.. ........ ..WW...G ..WW.... ..G...G.
.GGGGGG. .YYYYYY. .RRRRRR. Y......Y WYR..RYW YYYYYYYY .YY..RR. WWWW.G.G WWWW.R.R ..G...G.
.GGGGGG. ..YYYY.. RRRRRRRR Y.W..W.Y .Y....Y. ..YYYY.. YYYYRRRR WWWW.G.G WWWW..R. ..G...G.
..GG.... ...YY... .WWWWWW. Y..WW..Y .YWWWWY. .Y.YY.Y. YYYYRRRR ..WW...G ..WW.R.R GGG.GGG.
...G.... ...WW... .WW..WW. .Y....Y. .YYYYYY. ........ .YY..RR. ...W..G. ...W.... GGG.GGG.
........ ...WW... .WW..WW. ..YYYY.. ..Y..Y.. ........ ........ ........ ........ ........
""",
    b"""\
........ .WWWWWW. ........ ...RR... ........ ........ ........ ........ ........ ........
..WWWWW. ..YYYY.. .WWWWW.. ...RR... ........ ........ ........ ........ ........ .Y....Y.
..W...W. ...YY... .W...... ........ ..GGG.G. ...W..W. ..YYY... GGGGGGG. ....Y... .YY...Y.
..W..... ...WW... .WWW.... ...YY... .G...GG. ..WW.WW. .Y...Y.. .W.G.W.. YYYYYY.. .YYY..Y.
..W..R.R ..W..W.. .W...... ...YY... G...GGG. .WWWWWW. ....Y... .W.G.W.. ....Y... .YYYY.Y.
WWW...R. .WWWWWW. .W...... ........ G....... .WWWWWW. ...Y.... YYYGRRR. ..R..... .YYY..Y.
WWW..R.R ........ .W...... ...GG... .G...G.. ..WW.WW. ........ ...G.... .RRRRRR. .YY...Y.
........ ........ ........ ...GG... ..GGG... ...W..W. ...Y.... ..GGG... ..R..... .Y....Y.
""",
    b"""\
........ ........ ........
........ .....G.. ...WW...
YYY..RRR .....GG. ...WW...
Y.Y..R.R .GGGGGGG .WWWWWW.
Y.YWWR.R .GGGGGGG ..WWWW..
Y.Y..R.R .....GG. ...WW...
YYY..RRR .....G.. .GGGGGG.
........ ........ ........
""",
)
_INKS = b".YRBWG"  # in the order of their numbers

_decoded, _pixels = 0, b""


def draw(canvas: Canvas, icon: int, level: int = FULL) -> None:
    global _decoded, _pixels
    if icon != _decoded:
        line, pixels = _SHEET[(icon - 1) // 10], b""
        for at in range((icon - 1) % 10 * (SIZE + 1), len(line), len(line) // SIZE):
            pixels += line[at : at + SIZE]
        for ink, letter in enumerate(_INKS):
            pixels = pixels.replace(bytes((letter,)), bytes((ink,)))
        _decoded, _pixels = icon, pixels
    canvas.blit(_pixels, 0, 0, SIZE, level)
