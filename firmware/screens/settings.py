"""A long press in the menu: a player's settings, a new match, and the last game.

Turning goes through them. A press steps through one that has few values; on any other it hands
the knob to the value, until the next press.
"""

from micropython import const

from firmware import ai
from firmware.display import icons, scenes
from firmware.display.canvas import DIM, FULL, GREEN, RED, SIZE, WHITE, YELLOW, Canvas
from firmware.game.record import AUTO, BOT
from firmware.hardware import buzzer
from firmware.screens import captions
from firmware.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


_NEVER = const(0)
_DOTS = dict(zip(ai.LEVELS, ai.DOTS))
_MOST_DOTS = const(5)
_ENTRIES: "tuple[tuple[str, tuple[Any, ...]], ...]" = (
    ("back", ()),
    ("level", (AUTO,) + tuple(sorted(ai.LEVELS, key=lambda level: _DOTS[level]))),
    ("starter", ("person", "computer", "alternate")),
    ("size", tuple((cols, rows) for cols in range(4, 8) for rows in range(4, 7))),
    ("brightness", (3, 6, 12, 20, 30, 45, 70, 100)),
    ("palette", ("classic", "colour_blind")),
    ("sound", (True, False)),
    ("music", (True, False)),
    ("demo_after_s", (30, 60, 120, 300, 600, 1800, _NEVER)),
    ("score", ()),
    ("replay", ()),
)
# By the entry, or by the entry and its value. An entry with no picture is an error.
_ICONS = {
    "back": icons.BACK,
    "palette": icons.COLOURS,
    "score": icons.NEW_MATCH,
    "replay": icons.REWIND,
    ("level", "auto"): icons.SCALES,
    ("level", "bot"): icons.OWN_BOT,
    ("starter", "person"): icons.PERSON,
    ("starter", "computer"): icons.ROBOT,
    ("starter", "alternate"): icons.TAKE_TURNS,
    ("sound", True): icons.SOUND_ON,
    ("sound", False): icons.SOUND_OFF,
    ("music", True): icons.MUSIC_ON,
    ("music", False): icons.MUSIC_OFF,
}
# For the caption, where the name of an entry or a value is not plain enough.
_WORDS = {
    "back": "back to the menu",
    "level": "the computer's level",
    "starter": "who starts",
    "palette": "colours",
    "demo_after_s": "seconds until the demo",
    "score": "begin a new match at 0:0",
    "replay": "replay the last game",
    "person": "you",
    "computer": "the computer",
    "alternate": "each in turn",
    "colour_blind": "colour-blind",
}
_BLINK_MS = const(300)
_SETUP_HOLD_MS = const(10_000)
# A value is saved once the knob has rested on it, so that a spin costs one write.
_SAVE_AFTER_MS = const(700)
_SHOWN_MS = const(1)  # after a press it is saved at once, but shown first


class Settings(Screen):
    NAME = "settings"

    def enter(self, reason: str) -> None:
        self._editing = self._ends_match = False
        self._unsaved, self._save_at_ms = False, 0
        self._screens = {screen.NAME: screen for screen in self.offered()}
        self._entries = _ENTRIES + tuple((screen.NAME, ()) for screen in self.offered())
        self._select(0)

    def turn(self, step: int) -> None:
        if not self._editing:
            self._select((self._at + step) % len(self._entries))
        elif 0 <= self._index + step < len(self._choices):
            self._choose(self._index + step)

    def press(self) -> None:
        if self._key == "replay":
            return self._replay()
        if self._key == "score":
            self._ends_match = True  # with the next frame, since that takes the flash
            return self.parts.buzzer.play(buzzer.MOVE[0])
        if not self._choices:
            return self.leave(self._key)
        if len(self._entries[self._at][1]) <= 3:
            self._choose((self._index + 1) % len(self._choices))
        else:
            self._editing, self.age_ms, self.label = not self._editing, 0, None
        self._save_at_ms = self.age_ms + _SHOWN_MS
        if self._key == "sound":
            self.parts.buzzer.play(buzzer.MOVE[0])

    def tick(self, ms: int) -> None:
        if self._ends_match:
            progress = self.parts.store.progress()
            progress.match = None
            self.parts.store.save_progress()
            self.leave("back")
        elif self.parts.hand.held_ms >= _SETUP_HOLD_MS:
            self.leave("setup")
        elif self.age_ms >= self._save_at_ms:
            self._save()

    def exit(self) -> None:
        self._save()

    def caption(self) -> str:
        return f"Settings: {self._in_words()}. {captions.CHOOSE}"

    def draw(self, canvas: Canvas) -> None:
        if self._key in self._screens:
            return self._screens[self._key].draw_icon(canvas, self.age_ms)
        _picture(canvas, self._key, self.values, self._index, len(self._choices))
        if self._editing:
            # The top corners blink in turn while the knob changes a value.
            canvas.dot(0 if scenes.blink(self.age_ms, _BLINK_MS) else SIZE - 1, 0, GREEN)

    def _in_words(self) -> str:
        key = self._key
        said = self._screens[key].TITLE if key in self._screens else _WORDS.get(key, key)
        return f"{said}, {self._value_in_words()}" if self._choices else said

    def _value_in_words(self) -> str:
        value = self._value()
        if self._key == "size":
            return "{} columns by {} rows".format(*value)
        if isinstance(value, bool):
            return "on" if value else "off"
        unit = "%" if self._key == "brightness" else ""
        return f"{_WORDS.get(value, value) or 'never'}{unit}"

    def _replay(self) -> None:
        if game := self.parts.games.last_at_knob():
            return self.leave("replay", game)
        self.refuse("no game has ended at the knob")

    def _select(self, at: int) -> None:
        self._at = at
        self._key, self._choices = self._entries[at]
        self.entry = self._key
        if self._key == "brightness":
            self._choices = self._below_limit(self._choices)
        elif self._key == "level" and (self._value() == BOT or self.parts.store.has_bot()):
            self._choices += (BOT,)
        self._index = self._nearest(self._value()) if self._choices else 0
        self._tell()

    def _below_limit(self, percents: tuple[int, ...]) -> tuple[int, ...]:
        """Up to the first that the current limit cuts: those above it would look the same."""
        limit = self.parts.panel.max_brightness
        return percents[: 1 + sum(percent < limit for percent in percents)]

    def _value(self) -> "Any":
        values = self.values
        return (values["cols"], values["rows"]) if self._key == "size" else values[self._key]

    def _nearest(self, value: "Any") -> int:
        """The file may hold a number that the knob does not offer."""
        if value in self._choices:
            return self._choices.index(value)
        numbers: Any = self._choices
        return max(0, sum(0 < number < value for number in numbers) - 1)

    def _choose(self, index: int) -> None:
        self._index, self._unsaved = index, True
        self._save_at_ms = self.age_ms + _SAVE_AFTER_MS
        value: Any = self._choices[index]
        if self._key == "size":
            self.parts.settings.put({"cols": value[0], "rows": value[1]})
        else:
            self.parts.settings.put({self._key: value})
        self._tell()

    def _tell(self) -> None:
        self.label = self._value_in_words() if self._editing else self._in_words()
        if not self._choices:
            self.say("settings: " + self._key)
        elif self._key == "size":
            self.say("settings: size is {}x{}".format(*self._value()))
        elif self._key == "demo_after_s" and self._value() == _NEVER:
            self.say("settings: demo_after_s is never")
        else:
            self.say(f"settings: {self._key} is {self._value()}".lower())

    def _save(self) -> None:
        if self._unsaved:
            self._unsaved = False
            self.parts.settings.save()


def _picture(canvas: Canvas, entry: str, values: "dict[str, Any]", index: int, count: int) -> None:
    """The value is the one at `index` of the `count` that the knob offers."""
    icon = _ICONS.get(entry) or _ICONS.get((entry, values.get(entry)))
    if icon:
        icons.draw(canvas, icon)
    elif entry == "level":
        for step in range(_MOST_DOTS):
            lit = step < _DOTS[values[entry]]
            canvas.rect(1 + step, 6 - step, 1, step + 2, GREEN if lit else WHITE, _level(lit))
    elif entry == "size":
        _size(canvas, values["cols"], values["rows"])
    elif entry == "brightness":
        icons.draw(canvas, icons.SUN)
        _gauge(canvas, index, count)
    elif entry == "demo_after_s":
        icons.draw(canvas, icons.HOURGLASS, _level(values[entry]))
        if values[entry]:
            _gauge(canvas, index, count - 1)
        else:
            for step in range(SIZE):
                canvas.dot(step, SIZE - 1 - step, RED)
    else:
        raise KeyError(f"the setting {entry} has no picture in screens/settings.py")


def _level(lit: object) -> int:
    return FULL if lit else DIM


def _size(canvas: Canvas, cols: int, rows: int) -> None:
    scenes.border(canvas, cols, rows)
    canvas.rect(scenes.left_edge(cols), 2, cols, rows, YELLOW, DIM)


def _gauge(canvas: Canvas, index: int, count: int) -> None:
    left = (SIZE - count) // 2
    canvas.rect(left, SIZE - 1, count, 1, WHITE, DIM)
    canvas.rect(left, SIZE - 1, index + 1, 1, GREEN)
