"""The icons, each of which fills the panel. A letter stands for its ink."""

from firmware.display.canvas import FULL, SIZE, Canvas

TYPE_CHECKING = False
if TYPE_CHECKING:
    Icon = tuple[bytes, int]  # a sheet, and where the icon begins in it

_INKS = b".YRBWG"  # in the order of their numbers

_drawn, _inks = None, b""  # the last icon, decoded


def sheet(letters: bytes) -> "list[Icon]":
    """The icons that stand side by side in eight lines, with a space between two."""
    return [(letters, at) for at in range(0, letters.index(b"\n"), SIZE + 1)]


def draw(canvas: Canvas, icon: "Icon", level: int = FULL) -> None:
    global _drawn, _inks
    if icon is not _drawn:
        letters, first = icon
        starts = range(first, len(letters), len(letters) // SIZE)
        inks = b"".join([letters[at : at + SIZE] for at in starts])
        for ink, letter in enumerate(_INKS):
            inks = inks.replace(bytes((letter,)), bytes((ink,)))
        _drawn, _inks = icon, inks
    canvas.blit(_inks, 0, 0, SIZE, level)


BACK, BULB, HOME, SKIP, AGAIN, REWIND, ROBOT = sheet(b"""\
........ ...YY... ........ ........ ........ ........ ...WW...
...G.... ..YYYY.. ...RR... .Y....Y. ........ ........ .YYYYYY.
..GG.... .YYYYYY. ..RRRR.. .YY...Y. ..GGG.G. ...W..W. .Y....Y.
.GGGGGG. .YYYYYY. .RRRRRR. .YYY..Y. .G...GG. ..WW.WW. WYR..RYW
.GGGGGG. ..YYYY.. RRRRRRRR .YYYY.Y. G...GGG. .WWWWWW. .Y....Y.
..GG.... ...YY... .WWWWWW. .YYY..Y. G....... .WWWWWW. .YWWWWY.
...G.... ...WW... .WW..WW. .YY...Y. .G...G.. ..WW.WW. .YYYYYY.
........ ...WW... .WW..WW. .Y....Y. ..GGG... ...W..W. ..Y..Y..
""")

PERSON, SUN, COLOURS, SOUND_ON, SOUND_OFF, MUSIC_ON, MUSIC_OFF, HOURGLASS = sheet(b"""\
..YYYY.. ........ ........ ........ ........ ........ ........ .WWWWWW.
.Y....Y. .Y.YY.Y. BBBBBBBB ...W..G. ...W.... ..GGGGG. ..WWWWW. ..YYYY..
Y.W..W.Y ..YYYY.. ........ ..WW...G ..WW.... ..G...G. ..W...W. ...YY...
Y......Y YYYYYYYY .YY..RR. WWWW.G.G WWWW.R.R ..G...G. ..W..... ...WW...
Y.W..W.Y ..YYYY.. YYYYRRRR WWWW.G.G WWWW..R. ..G...G. ..W..R.R ..W..W..
Y..WW..Y .Y.YY.Y. YYYYRRRR ..WW...G ..WW.R.R GGG.GGG. WWW...R. .WWWWWW.
.Y....Y. ........ .YY..RR. ...W..G. ...W.... GGG.GGG. WWW..R.R ........
..YYYY.. ........ ........ ........ ........ ........ ........ ........
""")

SCALES, TAKE_TURNS, NEW_MATCH, OWN_BOT, LETTER_F, TRAFFIC_LIGHT, FORWARD, PUSH = sheet(b"""\
........ ........ ........ ........ ........ ...RR... ........ ........
........ ........ ........ .G....G. .WWWWW.. ...RR... .....G.. ...WW...
GGGGGGG. ....Y... YYY..RRR ..G..G.. .W...... ........ .....GG. ...WW...
.W.G.W.. YYYYYY.. Y.Y..R.R .GGGGGG. .WWW.... ...YY... .GGGGGGG .WWWWWW.
.W.G.W.. ....Y... Y.YWWR.R GGWGGWGG .W...... ...YY... .GGGGGGG ..WWWW..
YYYGRRR. ..R..... Y.Y..R.R GGGGGGGG .W...... ........ .....GG. ...WW...
...G.... .RRRRRR. YYY..RRR G.G..G.G .W...... ...GG... .....G.. .GGGGGG.
..GGG... ..R..... ........ ..G..G.. ........ ...GG... ........ ........
""")

DIE, RETRY, CROSS = sheet(b"""\
........ ........ R......R
WWWWWWW. ..GGGG.. .R....R.
WRWWWRW. .GG..GG. ..R..R..
WWWWWWW. .....GG. ...RR...
WWWRWWW. ...GGG.. ...RR...
WWWWWWW. ........ ..R..R..
WRWWWRW. ...YY... .R....R.
WWWWWWW. ...YY... R......R
""")

# In the order of `record.CREATURES`.
CREATURES = sheet(b"""\
Y......Y ........ ........ ..YYY... .WW..WW. RR....RR
YY....YY .WW..WW. ...BB... .YBYY... .WW..WW. R.R..R.R
YYYYYYYY .WBGGBW. B.BBBBB. RRYYY... .WW..WW. R.W..W.R
YGYYYYGY GGGGGGGG BBBBBWBB ..YY...Y .WWWWWW. .RRRRRR.
YYYYYYYY GGGGGGGG BBBBBBBB .YYYYYYY WWBWWBWW .RRRRRR.
WWYRRYWW GRRRRRRG B.BBBBB. .YYYYYY. WWWWWWWW RRRRRRRR
.YYYYYY. .GGGGGG. ...BB... ..YYYY.. .WWRRWW. .R.RR.R.
..YYYY.. GG....GG ........ BBBBBBBB ..WWWW.. R......R
""")
