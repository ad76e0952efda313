"""Sends a canvas to the LEDs: palette, brightness and the current limit."""

# Viper has casts of its own, which take any buffer.
# ruff: noqa: F821
# pyright: reportArgumentType=false

import micropython
from micropython import const

from firmware.display import chain
from firmware.display.canvas import BLUE, RED, YELLOW, Canvas, copy_words
from firmware.display.chain import Chain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firmware.system.log import Log

_PIXELS = const(64)
_PLACES = bytes(range(0, 3 * _PIXELS, 3))  # of the pixels in a frame
_FRAME_WORDS = chain.FRAME_BYTES // 4
_DIGIT_ZERO = const(48)
_OTHERS_SETTINGS = ("level", "starter", "rules", "cols", "rows", "sound", "music", "demo_after_s")

# Below this, a disc in play and a dimmed one would round to nearly the same drive.
_MIN_DRIVE = const(6)

# Red, green and blue of each ink at full drive: off, yellow, red, blue, white, green.
PALETTES = {
    "classic": (0, 0, 0, 255, 180, 0, 255, 0, 0, 0, 0, 255, 140, 140, 140, 0, 255, 0),
    "colour_blind": (0, 0, 0, 255, 180, 0, 0, 110, 255, 90, 90, 90, 140, 140, 140, 0, 255, 0),
    "demo": (0, 0, 0, 60, 255, 0, 0, 130, 255, 110, 0, 145, 140, 140, 140, 0, 255, 0),
}
# The current model: 1 mA for each LED, and 55 mA for one whose three channels add up to 765.
_WHITE_MA = const(55)
_WHITE_SUM = const(765)
# The hungriest picture of a game: a full board, a hovering disc and the border.
_FULL_BOARD = ((YELLOW, 22), (RED, 21), (BLUE, 14))


class Panel:
    def __init__(self, values: "dict[str, Any]", log: "Log | None" = None) -> None:
        self.writes = self._writes_before = 0
        self.problems: list[str] = []
        self._values = values
        self._log = log
        self._note = ""
        self._inks = bytearray(18)  # at the drive in force, in the strip's colour order
        self._drawn = Canvas().cells
        self._frame = bytearray(chain.FRAME_BYTES)
        self._sent = bytearray(chain.FRAME_BYTES)
        self._pin = values["pin_leds"]  # a new one counts from the next start
        self._shape = [values.get(key) for key in chain.KEYS]
        self._chain = Chain(self._pin, values, None)
        self._configure(None)

    def on_settings(self, changes: "dict[str, Any]") -> None:
        if any(key not in _OTHERS_SETTINGS for key in changes):
            self._configure(self._trial)

    def show(self, canvas: Canvas, trial: "dict[str, Any] | None" = None) -> None:
        """`trial` holds settings that count in place of the real ones."""
        if trial is not self._trial or not self._is_configured:
            self._configure(trial)
        if canvas.cells == self._drawn and not self._is_stale:
            return
        total = _paint(canvas.cells, self._drawn, self._inks, self._frame)
        if total > self._budget:
            self._dim(canvas, total)
        # A short strip is written with interrupts off, which can cost the encoder a step.
        if self._frame != self._sent or self._is_stale:
            self._chain.write(self._frame, canvas.has_grid)
            copy_words(self._frame, self._sent, _FRAME_WORDS)
            self._is_stale = False
            self.writes += 1

    def resend(self) -> None:
        """Send the frame again if it has stood since the last call, in case the LEDs missed it."""
        if self.writes == self._writes_before:
            self._chain.write_again()
        self._writes_before = self.writes

    def indexed(self, whole: bool = False) -> tuple[bytes, bytearray]:
        """The frame last sent: each of its drives once, as red, green and blue; and for each pixel
        from the top left, the character 0 for the first of those, 1 for the second, and so on.

        The pixels are the picture's 64, or with `whole` those of a panel of another shape.
        """
        places = self._chain.sources if whole else _PLACES
        colours, pixels = bytearray(chain.FRAME_BYTES + 3), bytearray(len(places))
        size = _index(self._sent, places, self._order, colours, pixels)
        return bytes(colours[:size]), pixels

    def _configure(self, trial: "dict[str, Any] | None") -> None:
        """Take the settings as they are now. The next frame is written even if it is the same."""
        self._trial = trial
        self._is_configured = False  # if this fails, the next frame tries again
        values = self._values.copy()
        values.update(trial or ())
        shape = [values.get(key) for key in chain.KEYS]
        if shape != self._shape:
            self._chain = Chain(self._pin, values, self._chain)
            self._shape = shape
        self.width = 0 if chain.is_plain(values) else values["panel_width"]
        self._palette = PALETTES[values["palette"]]
        channels = values["colour_order"].strip("w")
        self._order = bytes([channels.index(channel) for channel in "rgb"])
        self._limit_current(values["max_ma"], values["brightness"])
        self._mix(self.drive)
        self._is_stale = self._is_configured = True

    def _limit_current(self, max_ma: int, brightness: int) -> None:
        """One drive for all frames: a limit worked out for each would make steady discs flicker."""
        leds, copies = self._chain.count, self._chain.copies
        # The most that a frame's bytes may add up to.
        self._budget = max(0, max_ma - leds) * _WHITE_SUM // _WHITE_MA // copies
        most = 0
        for bit in (128, 64, 32, 16, 8, 4, 2, 1):
            if _full_board(self._palette, most | bit) <= self._budget:
                most |= bit
        wanted = max(_MIN_DRIVE, brightness * 255 // 100)
        self.drive = max(_MIN_DRIVE, min(most, wanted))
        if self._trial:
            return
        self.leds, self.max_brightness = leds, most * 100 // 255
        cause = f"panel: {leds} LEDs draw {leds} mA when dark, so max_ma {max_ma}"
        if most < _MIN_DRIVE:
            needed_ma = self._needed_ma(_MIN_DRIVE)
            self._tell(f"{cause} leaves too little to light them; a game needs {needed_ma}", True)
        elif most < wanted and leds > max(_PIXELS, max_ma // 2):
            effect = f"holds the brightness at {self.max_brightness}%"
            self._tell(f"{cause} {effect}; {brightness}% needs {self._needed_ma(wanted)}", False)
        else:
            self._tell("", False)

    def _needed_ma(self, drive: int) -> int:
        total = _full_board(self._palette, drive) * self._chain.copies
        return self._chain.count + 1 + total * _WHITE_MA // _WHITE_SUM

    def _tell(self, note: str, is_problem: bool) -> None:
        if note == self._note:
            return
        self.problems = [note] if is_problem else []
        if self._log and is_problem:
            self._log.warning(note)
        elif self._log and note:
            self._log.info(note)
        self._note = note

    def _dim(self, canvas: Canvas, total: int) -> None:
        """Paint this one frame within the budget. No game needs that; a panel lit all over does."""
        drive = self.drive
        while total > self._budget:
            drive = min(drive - 1, drive * self._budget // total)
            self._mix(drive)
            total = _paint(canvas.cells, self._drawn, self._inks, self._frame)
        self._mix(self.drive)

    def _mix(self, drive: int) -> None:
        for at, full in enumerate(self._palette):
            value = max(1, (full * drive + 127) // 255) if full and drive else 0
            self._inks[at - at % 3 + self._order[at % 3]] = value


def _full_board(palette: tuple[int, ...], drive: int) -> int:
    total = 0
    for ink, count in _FULL_BOARD:
        for full in palette[ink * 3 : ink * 3 + 3]:
            if full:
                total += ((full * drive + 127) // 255 or 1) * count
    return total


@micropython.viper
def _paint(picture: object, copy: object, mixed: object, frame: object) -> int:
    """Fill the frame and copy the picture. Returns the sum of the frame's bytes."""
    cells = ptr16(picture)
    drawn = ptr16(copy)
    inks = ptr8(mixed)
    out = ptr8(frame)
    total = 0
    for pixel in range(_PIXELS):
        cell = cells[pixel]
        drawn[pixel] = cell
        level = cell & 255
        ink = (cell >> 8) * 3 if level else 0
        place = pixel * 3
        for channel in range(3):
            value = inks[ink + channel]
            if value:
                value = (value * (level + 1) + 128) >> 8
                if not value:  # a lit channel stays lit, or dim yellow would turn red
                    value = 1
                total += value
            out[place + channel] = value
    return total


@micropython.viper
def _index(strip: object, wiring: object, offsets: object, found: object, picture: object) -> int:
    """Returns how many bytes of `found` it has filled."""
    sent = ptr8(strip)
    places = ptr8(wiring)
    order = ptr8(offsets)
    colours = ptr8(found)
    pixels = ptr8(picture)
    size = 0
    for pixel in range(int(len(wiring))):
        for channel in range(3):
            colours[size + channel] = sent[places[pixel] + order[channel]]
        at = 0
        sign = _DIGIT_ZERO
        channel = 0
        while channel < 3:
            if colours[at + channel] == colours[size + channel]:
                channel += 1
            else:
                at += 3
                sign += 1
                channel = 0
        pixels[pixel] = sign
        if at == size:
            size += 3
    return size
