"""A long press in the menu: a player's settings, the last game, and the puzzles.

Turning goes through them. A press steps through one that has few values; on any other it hands
the knob to the value, until the next press.
"""

from micropython import const

from firmware.display import setting_scenes
from firmware.display.canvas import Canvas
from firmware.game.record import LEVELS
from firmware.hardware import tunes
from firmware.states.state import State
from firmware.storage import options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


_NEVER = const(0)
_ENTRIES: "tuple[tuple[str, tuple[Any, ...]], ...]" = (
    ("back", ()),
    ("level", LEVELS),
    ("starter", options.STARTERS),
    ("size", tuple((cols, rows) for cols in range(4, 8) for rows in range(4, 7))),
    ("brightness", (3, 6, 12, 20, 30, 45, 70, 100)),
    ("palette", options.PALETTES),
    ("sound", (True, False)),
    ("music", (True, False)),
    ("demo_after_s", (30, 60, 120, 300, 600, 1800, _NEVER)),
    ("replay", ()),
    ("puzzle", ()),
)
_SETUP_HOLD_MS = const(10_000)
# A value is saved once the knob has rested on it, so that a spin costs one write.
_SAVE_AFTER_MS = const(700)


class Screen(State):
    def enter(self, reason: str) -> None:
        self._editing = False
        self._unsaved = False
        self._select(0)

    def turn(self, step: int) -> None:
        if not self._editing:
            self._select((self._at + step) % len(_ENTRIES))
        elif 0 <= self._index + step < len(self._choices):
            self._choose(self._index + step)

    def press(self) -> None:
        if self._key == "replay":
            return self._replay()
        if not self._choices:
            return self.ui.leave(self._key)
        if len(_ENTRIES[self._at][1]) <= 3:
            self._choose((self._index + 1) % len(self._choices))
        else:
            self._editing, self.age_ms = not self._editing, 0
        self._save()
        if self._key == "sound":
            self.ui.buzzer.play(tunes.MOVE[0])

    def tick(self, ms: int) -> None:
        if self.ui.held_ms >= _SETUP_HOLD_MS:
            self.ui.leave("setup")
        elif self.ui.idle_ms >= _SAVE_AFTER_MS:
            self._save()

    def exit(self) -> None:
        self._save()

    def draw(self, canvas: Canvas) -> None:
        values = self.ui.settings.values
        setting_scenes.draw(canvas, self._key, values, self._index, len(self._choices))
        if self._editing:
            setting_scenes.turn_me(canvas, self.age_ms)

    def _replay(self) -> None:
        if game := self.ui.games.last_at_knob():
            return self.ui.leave("replay", game)
        self.ui.buzzer.play(tunes.REFUSAL)
        self.ui.log.info("refused: no game has ended at the knob")

    def _select(self, at: int) -> None:
        self._at = at
        self._key, self._choices = _ENTRIES[at]
        self.entry = self._key
        if self._key == "brightness":
            self._choices = self._below_limit(self._choices)
        self._index = self._nearest(self._value()) if self._choices else 0
        self._tell()

    def _below_limit(self, percents: tuple[int, ...]) -> tuple[int, ...]:
        """Up to the first that the current limit cuts: those above it would look the same."""
        limit = self.ui.panel.max_brightness
        return percents[: 1 + sum(percent < limit for percent in percents)]

    def _value(self) -> "Any":
        values = self.ui.settings.values
        return (values["cols"], values["rows"]) if self._key == "size" else values[self._key]

    def _nearest(self, value: "Any") -> int:
        """The file may hold a number that the knob does not offer."""
        if value in self._choices:
            return self._choices.index(value)
        return max(0, sum(0 < choice < value for choice in self._choices) - 1)

    def _choose(self, index: int) -> None:
        self._index, self._unsaved = index, True
        value: Any = self._choices[index]
        if self._key == "size":
            self.ui.settings.change({"cols": value[0], "rows": value[1]})
        else:
            self.ui.settings.change({self._key: value})
        self._tell()

    def _tell(self) -> None:
        if not self._choices:
            self.ui.log.info("settings: " + self._key)
        elif self._key == "size":
            self.ui.log.info("settings: size is {}x{}".format(*self._value()))
        else:
            self.ui.log.info("settings: " + options.describe(self._key, self._value()))

    def _save(self) -> None:
        if self._unsaved:
            self._unsaved = False
            self.ui.settings.save()
