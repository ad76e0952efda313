"""Words that pass across the panel, five pixels high."""

from time import sleep_ms

from micropython import const

from firmware.display.canvas import GREEN, RED, SIZE, WHITE, Canvas
from firmware.display.panel import Panel

_STEP_MS = const(80)
_TOP = const(2)  # these five rows are on every panel, as a grid's are
_LIT = const(35)  # the sign #
_REST_MS = const(1500)
_HESITATION_MS = const(12_000)
_CUE_EVERY_MS = const(15_000)
_CUE_UNTIL_MS = const(42_000)

_LETTERS = b"abcdefghijklmnopqrstuvwxyz0123456789_.:?"
_FONT = (
    b"""\
.#. ##. .## ##. ### ### .### #.# ### ..# #.# #.. #...# #..# .##. ##. .##. ##. .## ###
#.# #.# #.. #.# #.. #.. #... #.# .#. ..# #.# #.. ##.## ##.# #..# #.# #..# #.# #.. .#.
### ##. #.. #.# ##. ##. #.## ### .#. ..# ##. #.. #.#.# #.## #..# ##. #..# ##. .#. .#.
#.# #.# #.. #.# #.. #.. #..# #.# .#. #.# #.# #.. #...# #..# #..# #.. #.#. #.# ..# .#.
#.# ##. .## ##. ### #.. .##. #.# ### .#. #.# ### #...# #..# .##. #.. .#.# #.# ##. .#.""",
    b"""\
#.# #...# #...# #.# #.# ### ### .#. ##. ##. #.# ### .## ### ### ### ... . . ##.
#.# #...# #...# #.# #.# ..# #.# ##. ..# ..# #.# #.. #.. ..# #.# #.# ... . # ..#
#.# .#.#. #.#.# .#. .#. .#. #.# .#. .#. .#. ### ##. ### .#. ### ### ... . . .#.
#.# .#.#. ##.## #.# .#. #.. #.# .#. #.. ..# ..# ..# #.# .#. #.# ..# ... . # ...
### ..#.. #...# #.# .#. ### ### ### ### ##. ..# ##. ### .#. ### ##. ### # . .#.""",
)

_text, _rows = "", [b""]  # the last text, set in the font


def can_show(text: str) -> bool:
    return all(byte == 32 or bytes((byte,)) in _LETTERS for byte in text.lower().encode())


def label(canvas: Canvas, text: str, idle_ms: int) -> None:
    """Once the knob has rested, the name of an entry passes in place of its picture."""
    ms = idle_ms - _REST_MS
    if _is_passing(text, ms):
        canvas.clear()
        draw(canvas, text, ms, WHITE)


def cue(canvas: Canvas, text: str, idle_ms: int, clears: bool = False) -> bool:
    """After a long wait, advice passes behind the discs, twice. True while it does."""
    ms = (idle_ms - _HESITATION_MS) % _CUE_EVERY_MS
    if not _HESITATION_MS <= idle_ms < _CUE_UNTIL_MS or not _is_passing(text, ms):
        return False
    if clears:
        canvas.clear()
    draw(canvas, text, ms, GREEN)
    return True


def scroll(panel: Panel, text: str) -> None:
    """Nothing else runs meanwhile."""
    canvas, ms = Canvas(), 0
    while _is_passing(text, ms):
        canvas.clear()
        draw(canvas, text, ms, RED)
        panel.show(canvas)
        sleep_ms(_STEP_MS)
        ms += _STEP_MS


def draw(canvas: Canvas, text: str, ms: int, ink: int) -> None:
    """The text, so long after it came in from the right. It covers no disc."""
    canvas.has_grid = True
    left = SIZE - 1 - ms // _STEP_MS
    for y, row in enumerate(_set(text)):
        for x in range(max(0, left), min(SIZE, left + len(row))):
            if row[x - left] == _LIT:
                canvas.dot_behind(x, _TOP + y, ink)


def _is_passing(text: str, ms: int) -> bool:
    return ms >= 0 and ms // _STEP_MS < SIZE + len(_set(text)[0])


def _set(text: str) -> list[bytes]:
    """A sign that the font lacks is a gap."""
    global _text, _rows
    if text != _text:
        places = [_LETTERS.find(bytes((byte,))) for byte in text.lower().encode()]
        rows = []
        for first, second in zip(_FONT[0].split(b"\n"), _FONT[1].split(b"\n")):
            glyphs = first.split() + second.split() + [b".."]
            rows.append(b".".join([glyphs[place] for place in places]))
        _text, _rows = text, rows
    return _rows
