"""Sends a canvas to the LEDs: wiring order, palette, brightness and the current limit."""

# Viper has casts of its own, which take any buffer.
# ruff: noqa: F821
# pyright: reportArgumentType=false

from array import array

import micropython
from machine import Pin
from micropython import const
from neopixel import NeoPixel

from firmware.display.canvas import BLUE, RED, SIZE, YELLOW, Canvas, copy_words
from firmware.hardware.chip import LED_LAG_NS
from firmware.storage.options import timing_ns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LEDS = const(64)

# Red, green and blue of each ink at full drive: off, yellow, red, blue, white, green.
_PALETTES = {
    "classic": (0, 0, 0, 255, 180, 0, 255, 0, 0, 0, 0, 255, 140, 140, 140, 0, 255, 0),
    "colour_blind": (0, 0, 0, 255, 180, 0, 0, 110, 255, 90, 90, 90, 140, 140, 140, 0, 255, 0),
    "demo": (0, 0, 0, 60, 255, 0, 0, 130, 255, 110, 0, 145, 140, 140, 140, 0, 255, 0),
}
# Below this, a disc in play and a dimmed one would round to nearly the same drive.
_MIN_DRIVE = const(6)
# The current model: 1 mA for each LED, and 55 mA for one whose three channels add up to 765.
_WHITE_MA = const(55)
_WHITE_SUM = const(765)
# The hungriest picture of a game: a full board, a hovering disc and the border.
_FULL_BOARD = ((YELLOW, 22), (RED, 21), (BLUE, 14))


class Panel:
    def __init__(self, values: "dict[str, Any]") -> None:
        self._strip = NeoPixel(Pin(values["pin_leds"]), _LEDS)
        self._places = bytearray(_LEDS)  # of each pixel's first byte in the strip
        self._order = b""  # of red, green and blue within an LED's three bytes
        self._inks = bytearray(18)  # at the drive in force, in the strip's colour order
        self._drawn = array("H", [0] * _LEDS)
        self._sent = bytearray(_LEDS * 3)
        self.writes = self._writes_before = 0
        self._values = values
        self._trial: dict[str, Any] | None = None
        self.configure()

    def configure(self) -> None:
        """Take the settings as they are now. The next frame is written even if it is the same."""
        values = self._values.copy()
        values.update(self._trial or ())
        times = timing_ns(values["led_timing"])
        self._strip.timing = tuple(times[at] + LED_LAG_NS * (at % 2 * 2 - 1) for at in range(4))
        self._order = bytes(values["colour_order"].index(channel) for channel in "rgb")
        self._palette = _PALETTES[values["palette"]]
        self._budget = (values["max_ma"] - _LEDS) * _WHITE_SUM // _WHITE_MA
        self._lay_out(values["first_led"], values["led_lines"] == "columns", values["snake"])
        # One drive for all frames: a limit worked out for each would make steady discs flicker.
        max_drive = self._highest_safe_drive()
        self.max_brightness = max_drive * 100 // 255
        self.drive = max(_MIN_DRIVE, min(max_drive, values["brightness"] * 255 // 100))
        self._mix(self.drive)
        self._stale = True

    def show(self, canvas: Canvas, trial: "dict[str, Any] | None" = None) -> None:
        """`trial` holds settings that count in place of the real ones."""
        if trial is not self._trial:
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
            self._strip.write()
            copy_words(buf, self._sent, _LEDS * 3 // 4)
            self._stale = False
            self.writes += 1

    def resend(self) -> None:
        """Send the frame again if it has stood since the last call, in case the LEDs missed it."""
        if self.writes == self._writes_before:
            self._strip.write()
        self._writes_before = self.writes

    def indexed(self) -> tuple[bytes, bytearray]:
        """The frame last sent: each of its drives once, as red, green and blue; and for each pixel
        from the top left, the character 0 for the first of those, 1 for the second, and so on."""
        colours, pixels = bytearray(_LEDS * 3), bytearray(_LEDS)
        size = _index(self._sent, self._places, self._order, colours, pixels)
        return bytes(colours[:size]), pixels

    def _lay_out(self, corner: str, by_columns: bool, snake: bool) -> None:
        flip_x = SIZE - 1 if corner.endswith("right") else 0
        flip_y = SIZE - 1 if corner.startswith("bottom") else 0
        for pixel in range(_LEDS):
            line, step = pixel // SIZE ^ flip_y, pixel % SIZE ^ flip_x
            if by_columns:
                line, step = step, line
            if snake and line % 2:
                step = SIZE - 1 - step
            self._places[pixel] = (line * SIZE + step) * 3

    def _highest_safe_drive(self) -> int:
        drive = 0
        for bit in (128, 64, 32, 16, 8, 4, 2, 1):
            self._mix(drive | bit)
            total = sum(sum(self._inks[ink * 3 : ink * 3 + 3]) * n for ink, n in _FULL_BOARD)
            if total <= self._budget:
                drive |= bit
        return drive

    def _mix(self, drive: int) -> None:
        for at, full in enumerate(self._palette):
            value = max(1, (full * drive + 127) // 255) if full else 0
            self._inks[at - at % 3 + self._order[at % 3]] = value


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
    for pixel in range(_LEDS):
        for channel in range(3):
            colours[size + channel] = sent[places[pixel] + order[channel]]
        at = 0
        sign = 48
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
