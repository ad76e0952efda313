"""Sends a canvas to the LEDs: wiring order, palette, brightness and the current limit."""

# Viper has casts of its own, which take any buffer.
# ruff: noqa: F821
# pyright: reportArgumentType=false

from array import array

import micropython
from machine import Pin
from micropython import const
from neopixel import NeoPixel

from firmware.display import chain
from firmware.display.canvas import BLUE, RED, SIZE, YELLOW, Canvas, copy_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firmware.system.log import Log

_LEDS = const(64)
_DIGIT_ZERO = const(48)
_OTHERS_SETTINGS = ("level", "starter", "cols", "rows", "sound", "music", "demo_after_s")

# Below this, a disc in play and a dimmed one would round to nearly the same drive.
_MIN_DRIVE = const(6)

# Red, green and blue of each ink at full drive: off, yellow, red, blue, white, green.
PALETTES = {
    "classic": bytes((0, 0, 0, 255, 180, 0, 255, 0, 0, 0, 0, 255, 140, 140, 140, 0, 255, 0)),
    "colour_blind": bytes(
        (0, 0, 0, 255, 180, 0, 0, 110, 255, 90, 90, 90, 140, 140, 140, 0, 255, 0)
    ),
    "demo": bytes((0, 0, 0, 60, 255, 0, 0, 130, 255, 110, 0, 145, 140, 140, 140, 0, 255, 0)),
}
# The current model: 1 mA for each LED, and 55 mA for one whose three channels add up to 765.
_WHITE_MA = const(55)
_WHITE_SUM = const(765)
# The hungriest picture of a game: a full board, a hovering disc and the border.
_FULL_BOARD = ((YELLOW, 22), (RED, 21), (BLUE, 14))


class Panel:
    """It paints 64 LEDs. On any other panel, a `Chain` takes the strip's place and spreads them."""

    def __init__(self, values: "dict[str, Any]", log: "Log | None" = None) -> None:
        self._pin = Pin(values["pin_leds"])
        self._strip: Any = NeoPixel(self._pin, _LEDS)
        self._shape = None
        self._inks = bytearray(18)  # at the drive in force, in the strip's colour order
        self._palette = bytearray(18)
        self._places = bytearray(_LEDS)  # of each pixel's first byte in the strip
        self._order = bytearray(3)  # the places of red, green and blue among a pixel's bytes
        self._drawn = array("H", [0] * _LEDS)
        self._sent = bytearray(_LEDS * 3)
        self.writes = self._writes_before = 0
        self._values = values
        self._log = log
        self._note = ""
        self.problems: list[str] = []
        self._trial: dict[str, Any] | None = None
        self.has_grid = False
        self.configure()

    def on_settings(self, changes: "dict[str, Any]") -> None:
        if any(key not in _OTHERS_SETTINGS for key in changes):
            self.configure()

    def configure(self) -> None:
        """Take the settings as they are now. The next frame is written even if it is the same."""
        self._taken: object = False  # if this fails, the next frame tries again
        values = self._values.copy()
        values.update(self._trial or ())
        shape = chain.shape(values)
        if shape != self._shape:
            self._strip = chain.replace(self._strip, self._pin, values, self)
            self._shape = shape
        if shape:
            self.width, leds, copies = shape[0], self._strip.count, self._strip.copies
        else:
            self.width, leds, copies = 0, _LEDS, 1  # 0 stands for a plain 8x8 panel
            timing = chain.timing_ns(values, True)
            if timing != self._strip.timing:
                self._strip.timing = timing
        _wire(values, self._places, self._order)
        self._palette[:] = PALETTES[values["palette"]]
        # One drive for all frames: a limit worked out for each would make steady discs flicker.
        self._budget, self.drive, most, note, is_unfit = _limit(values, leds, copies)
        if not self._trial:
            self.leds, self.max_brightness = leds, most
            if note != self._note:
                self._tell(note, is_unfit)
        self._mix(self.drive)
        self._stale, self._taken = True, self._trial

    def show(self, canvas: Canvas, trial: "dict[str, Any] | None" = None) -> None:
        """`trial` holds settings that count in place of the real ones."""
        if trial is not self._taken:
            self._trial = trial
            self.configure()
        if canvas.cells == self._drawn and not self._stale:
            return
        buf, drive = self._strip.buf, self.drive
        total = _paint(canvas.cells, self._drawn, self._places, self._inks, buf)
        while total > self._budget:  # no game needs this, but a panel lit all over does
            drive = min(drive - 1, drive * self._budget // total)
            self._mix(drive)
            total = _paint(canvas.cells, self._drawn, self._places, self._inks, buf)
        if drive != self.drive:
            self._mix(self.drive)
        # The strip is written with interrupts off, which can cost the encoder a step.
        if buf != self._sent or self._stale:
            self.has_grid = canvas.has_grid
            self._strip.write()
            copy_words(buf, self._sent, _LEDS * 3 // 4)
            self._stale = False
            self.writes += 1

    def resend(self) -> None:
        """Send the frame again if it has stood since the last call, in case the LEDs missed it."""
        if self.writes == self._writes_before:
            self._strip.write()
        self._writes_before = self.writes

    def indexed(self, whole: bool = False) -> tuple[bytes, bytearray]:
        """The frame last sent: each of its drives once, as red, green and blue; and for each pixel
        from the top left, the character 0 for the first of those, 1 for the second, and so on.

        The pixels are the picture's 64, or with `whole` those of a panel of another shape.
        """
        sent, places = self._sent, self._places
        if whole:
            sent, places = self._strip.shown, self._strip.sources
        colours, pixels = bytearray(len(sent) + 3), bytearray(len(places))
        size = _index(sent, places, self._order, colours, pixels)
        return bytes(colours[:size]), pixels

    def _tell(self, note: str, is_problem: bool) -> None:
        self.problems.clear()
        if is_problem:
            self.problems.append(note)
        if self._log and is_problem:
            self._log.warning(note)
        elif self._log and note:
            self._log.info(note)
        self._note = note

    def _mix(self, drive: int) -> None:
        for at, full in enumerate(self._palette):
            value = max(1, (full * drive + 127) // 255) if full and drive else 0
            self._inks[at - at % 3 + self._order[at % 3]] = value


def _wire(values: "dict[str, Any]", places: bytearray, order: bytearray) -> None:
    """Fill in where each pixel's first byte is in the strip, and where red, green and blue are
    among its three."""
    for at, channel in enumerate("rgb"):
        order[at] = values["colour_order"].strip("w").index(channel)
    if chain.shape(values):  # a chain takes the pixels in the picture's order
        for pixel in range(SIZE * SIZE):
            places[pixel] = pixel * 3
        return
    corner, by_columns, snake = values["first_led"], values["led_lines"] != "rows", values["snake"]
    flip_x = SIZE - 1 if corner.endswith("right") else 0
    flip_y = SIZE - 1 if corner.startswith("bottom") else 0
    for pixel in range(SIZE * SIZE):
        line, step = pixel // SIZE ^ flip_y, pixel % SIZE ^ flip_x
        if by_columns:
            line, step = step, line
        if snake and line % 2:
            step = SIZE - 1 - step
        places[pixel] = (line * SIZE + step) * 3


def _limit(values: "dict[str, Any]", leds: int, copies: int) -> tuple[int, int, int, str, bool]:
    """The most that a picture's bytes may add up to, the drive, the highest brightness that the
    limit allows, a note for the owner, and whether the panel is unfit for play.

    Each pixel lights as many as `copies` of the `leds`.
    """
    max_ma, palette = values["max_ma"], PALETTES[values["palette"]]
    budget = max(0, max_ma - leds) * _WHITE_SUM // _WHITE_MA // copies
    most = 0
    for bit in (128, 64, 32, 16, 8, 4, 2, 1):
        if _full_board(palette, most | bit) <= budget:
            most |= bit
    wanted = max(_MIN_DRIVE, values["brightness"] * 255 // 100)
    drive = max(_MIN_DRIVE, min(most, wanted))
    percent = most * 100 // 255
    is_unfit = most < _MIN_DRIVE
    if is_unfit:
        effect, needed = "leaves too little to light them; a game", drive
    elif most < wanted and leds > max(SIZE * SIZE, max_ma // 2):
        effect, needed = f"holds the brightness at {percent}%; {values['brightness']}%", wanted
    else:
        return budget, drive, percent, "", False
    needed_ma = leds + 1 + _full_board(palette, needed) * copies * _WHITE_MA // _WHITE_SUM
    note = f"panel: {leds} LEDs draw {leds} mA when dark, so max_ma {max_ma} {effect}"
    return budget, drive, percent, f"{note} needs {needed_ma}", is_unfit


def _full_board(palette: bytes, drive: int) -> int:
    total = 0
    for ink, count in _FULL_BOARD:
        for full in palette[ink * 3 : ink * 3 + 3]:
            if full:
                total += ((full * drive + 127) // 255 or 1) * count
    return total


@micropython.viper
def _paint(picture: object, copy: object, wiring: object, mixed: object, strip: object) -> int:
    """Fill the strip's bytes and copy the picture. Returns the sum of the bytes."""
    cells = ptr16(picture)
    drawn = ptr16(copy)
    places = ptr8(wiring)
    inks = ptr8(mixed)
    out = ptr8(strip)
    total = 0
    for pixel in range(_LEDS):
        cell = cells[pixel]
        drawn[pixel] = cell
        level = cell & 255
        ink = (cell >> 8) * 3 if level else 0
        place = places[pixel]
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
