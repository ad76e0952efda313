"""A passive buzzer. It never waits: the frame loop tells it how much time has passed."""

from machine import PWM, Pin
from micropython import const

from firmware.hardware.tunes import MUSIC

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_BEAT_MS = const(55)
_TOP_OCTAVE_HZ = (4186, 4435, 4699, 4978, 5274, 5588, 5920, 6272, 6645, 7040, 7459, 7902)
_TOP_OCTAVE = const(9)
_LOUD = const(32768)
_SOFT = const(3000)


class Buzzer:
    def __init__(self, values: "dict[str, Any]") -> None:
        self._values = values
        pin = values["pin_buzzer"]
        self._pwm = None if pin is None else PWM(Pin(pin), freq=440, duty_u16=0)
        self._music_at = 0
        self._effect = b""
        self._effect_at = 0
        self._left_ms = 0
        self._sounding = False

    def play(self, tune: bytes) -> None:
        """Start a sound effect, in place of whatever is sounding."""
        if self._values["sound"]:
            self._effect, self._effect_at, self._left_ms = tune, 0, 0

    def tick(self, ms: int, music: bool) -> None:
        """`music` says whether the screen allows it."""
        self._left_ms -= ms
        if self._left_ms > 0:
            return
        if self._effect_at < len(self._effect):
            self._effect_at += 2
            self._start(self._effect, self._effect_at - 2, _LOUD)
        elif music and self._values["music"]:
            self._start(MUSIC, self._music_at, _SOFT)
            self._music_at = (self._music_at + 2) % len(MUSIC)
        else:
            self._left_ms = 0
            if self._sounding:
                self.hush()

    def hush(self) -> None:
        if self._pwm:
            self._pwm.duty_u16(0)
        self._effect, self._left_ms, self._sounding = b"", 0, False

    def _start(self, tune: bytes, at: int, duty: int) -> None:
        note = tune[at]
        self._left_ms += tune[at + 1] * _BEAT_MS
        self._sounding = True
        if self._pwm:
            if note:
                self._pwm.freq(_TOP_OCTAVE_HZ[note % 12] >> _TOP_OCTAVE - note // 12)
            self._pwm.duty_u16(duty if note else 0)
