"""A passive buzzer and its tunes. It never waits: each frame tells it how much time has passed."""

from machine import PWM, Pin
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A tune is pairs of a MIDI note (0 is a rest) and its length in beats.
# fmt: off
MOVE = ((79, 1, 84, 1), (72, 1, 67, 1))  # for player 1 and player 2
REFUSAL = (55, 2, 0, 1, 54, 4)
VICTORY = (72, 2, 77, 2, 81, 2, 84, 3, 0, 1, 82, 2, 86, 2, 84, 2, 88, 2, 89, 8)
FANFARE = VICTORY + (0, 2, 84, 2, 84, 2, 89, 4, 84, 2, 89, 2, 93, 4, 89, 2, 93, 2, 96, 10)
LOSS = (67, 4, 66, 4, 65, 4, 64, 10)
DRAW = (76, 4, 72, 4, 76, 4, 72, 4, 74, 8)
_MUSIC = (
    62, 3, 0, 3, 69, 3, 0, 3, 66, 3, 71, 3, 69, 4, 0, 2,
    67, 3, 0, 3, 64, 3, 0, 3, 71, 3, 67, 3, 64, 4, 0, 2,
    66, 3, 0, 3, 74, 3, 0, 3, 73, 3, 69, 3, 71, 4, 0, 2,
    69, 3, 67, 3, 64, 3, 61, 3, 62, 6, 0, 6,
    59, 3, 0, 3, 66, 3, 0, 3, 62, 3, 67, 3, 66, 4, 0, 2,
    64, 3, 0, 3, 71, 3, 0, 3, 67, 3, 73, 3, 69, 4, 0, 2,
    74, 3, 0, 3, 69, 3, 0, 3, 71, 3, 67, 3, 66, 4, 0, 2,
    64, 3, 69, 3, 61, 3, 64, 3, 62, 6, 0, 18,
)
# fmt: on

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
        self._effect: tuple[int, ...] = ()
        self._effect_at = 0
        self._left_ms = 0
        self._sounding = False

    def play(self, tune: tuple[int, ...]) -> None:
        """Start a sound effect, in place of whatever is sounding."""
        if self._values["sound"]:
            self._effect, self._effect_at, self._left_ms = tune, 0, 0

    def tick(self, ms: int, music: bool) -> None:
        """`music` says whether the screen allows it."""
        if not (self._sounding or self._effect or self._values["music"]):
            return
        self._left_ms -= ms
        if self._left_ms > 0:
            return
        if self.is_playing():
            self._effect_at += 2
            self._start(self._effect, self._effect_at - 2, _LOUD)
        elif music and self._values["music"]:
            self._start(_MUSIC, self._music_at, _SOFT)
            self._music_at = (self._music_at + 2) % len(_MUSIC)
        else:
            self._left_ms = 0
            if self._sounding:
                self.hush()

    def is_playing(self) -> bool:
        """Whether a sound effect has notes to come."""
        return self._effect_at < len(self._effect)

    def hush(self) -> None:
        if self._pwm:
            self._pwm.duty_u16(0)
        self._effect, self._left_ms, self._sounding = (), 0, False

    def _start(self, tune: tuple[int, ...], at: int, duty: int) -> None:
        note = tune[at]
        self._left_ms += tune[at + 1] * _BEAT_MS
        self._sounding = True
        if self._pwm:
            if note:
                self._pwm.freq(_TOP_OCTAVE_HZ[note % 12] >> _TOP_OCTAVE - note // 12)
            self._pwm.duty_u16(duty if note else 0)
