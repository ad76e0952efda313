"""The soak's person at the knob, who follows the log to know which screen is up."""

import random

from tools.stress.soak_rig import FREEZE_MS, Fault, Rig, Steps

SCREENS = (
    *("menu", "play", "pause", "game_over", "settings", "replay", "puzzle", "demo"),
    *("who", "other_games"),
)
_LONG_PRESS_MS = 2300
_LOG_LAG_MS = 5000  # a line of the log may wait behind long answers
_SETTINGS = (
    *("back", "level", "starter", "size", "brightness", "palette", "sound", "music"),
    *("demo_after_s", "score", "replay"),
)
# The programs change other settings, so that each knows what the flash must hold.
_TURNED_SETTINGS = ("level", "size", "brightness")
_PRESSED_SETTINGS = ("starter", "palette", "sound")


class Person:
    def __init__(self, rig: Rig, chance: random.Random) -> None:
        self._rig = rig
        self._chance = chance
        self._checked = 0  # the lines of the log whose settings were found on the flash

    def act(self) -> Steps[None]:
        """Do one thing that suits the screen."""
        rig = self._rig
        if rig.screen != "settings":
            self._check_settings()
        ways = {
            "menu": self._menu,
            "play": self._play,
            "pause": self._pause,
            "game_over": self._game_over,
            "settings": self._settings,
            "replay": self._browse,
            "puzzle": self._browse,
            "retry": self._browse,
            "who": self._pick,
            "other_games": self._pick,
            "demo": self._wake,
        }
        yield from ways.get(rig.screen, self.hold)()
        yield from rig.sleep(self._chance.uniform(50, 500))

    def hold(self) -> Steps[None]:
        yield from self._leave(_LONG_PRESS_MS)

    def change_a_setting(self) -> Steps[None]:
        key = self._chance.choice(_TURNED_SETTINGS + _PRESSED_SETTINGS)
        if not (yield from self._go_to_setting(key)):
            return
        yield from self._press()
        if key in _TURNED_SETTINGS:
            yield from self._turn(self._detents())
            yield from self._rig.sleep(self._chance.uniform(0, 1000))
            yield from self._press()

    def _menu(self) -> Steps[None]:
        rig, luck = self._rig, self._chance.random()
        if luck < 0.3:
            yield from self.hold()
        elif luck < 0.36:
            yield from self._look_at_the_wiring()
        elif luck < (0.4 if "demo" in rig.screens else 0.55):
            yield from rig.until(lambda: rig.screen != "menu", 25_000)
        else:
            yield from self._turn(self._chance.choice((0, 0, 1, -1, 2, 3, 4)))
            yield from self._leave()

    def _look_at_the_wiring(self) -> Steps[None]:
        """Without a short press, which in `setup` would lead to a change of the wiring."""
        rig, screen = self._rig, self._chance.choice(("setup", "selftest"))
        yield from rig.on_uart.command(screen, "ok: ")
        yield from rig.until(lambda: rig.screen == screen, _LOG_LAG_MS)
        yield from self._turn(self._detents())

    def _play(self) -> Steps[None]:
        rig = self._rig
        if self._chance.random() < 0.12:
            return (yield from self.hold())
        since, began_ms = len(rig.log), rig.now_ms
        yield from self._turn(self._chance.choice((-2, -1, -1, 1, 1, 3)))
        # The disc follows the knob only on the person's turn, and once the last has landed.
        if (yield from rig.until(lambda: rig.find("select: ", since), 300)):
            yield from self._drop(since, began_ms)

    def _drop(self, since: int, aimed_ms: float) -> Steps[None]:
        rig, outcome = self._rig, r"game: move |refused: column (\d+) is full"

        def is_undisturbed() -> bool:
            return not rig.meddlers and rig.meddled_ms < aimed_ms

        yield from self._press()
        yield from rig.until(lambda: rig.find(outcome, since), _LOG_LAG_MS)
        found = rig.find(outcome, since)
        if found and found[1]:
            game = yield from rig.on_usb.call("get_state", "knob")
            if game and is_undisturbed() and not game["board"][0][int(found[1]) - 1]:
                raise Fault(f"column {found[1]} has room, and was refused as full")
        elif found:
            rig.counts["discs"] += 1
        elif is_undisturbed():
            raise Fault("a press on the person's turn dropped no disc")

    def _pause(self) -> Steps[None]:
        yield from self._turn(self._chance.choice((0, 1, 2, 2, -1)), must_show=True)
        yield from self._leave()

    def _game_over(self) -> Steps[None]:
        yield from self._rig.sleep(1200)
        yield from self._turn(self._chance.randint(0, 5))
        yield from self._leave(self._chance.choice((80, 80, 80, _LONG_PRESS_MS)))

    def _settings(self) -> Steps[None]:
        if self._chance.random() < 0.55:
            yield from self.change_a_setting()
        elif (yield from self._go_to_setting(self._chance.choice(_SETTINGS[-2:] + ("back",)))):
            yield from self._leave()

    def _go_to_setting(self, key: str) -> Steps[bool]:
        rig = self._rig

        def selected() -> str:
            found = rig.find(r"settings: (\w+)", max(0, len(rig.log) - 100))
            return found[1] if found and found[1] in _SETTINGS else "back"

        half = len(_SETTINGS) // 2
        ahead = _SETTINGS.index(key) - _SETTINGS.index(selected())
        yield from self._turn((ahead + half) % len(_SETTINGS) - half)
        has_arrived = yield from rig.until(lambda: selected() == key, 2000)
        if not has_arrived and rig.screen == "settings":
            yield from self._press()  # a value may still have the knob
        return has_arrived and rig.screen == "settings"

    def _check_settings(self) -> None:
        """Once the settings are left, the flash must hold whatever they last showed."""
        rig, told = self._rig, dict[str, object]()
        for key in _TURNED_SETTINGS + _PRESSED_SETTINGS:
            if found := rig.find(rf"settings: {key} is (\w+)", self._checked):
                told[key] = found[1]
        self._checked = len(rig.log)
        if "size" in told:
            told["cols"], told["rows"] = str(told.pop("size")).split("x")
        if told:
            rig.check_saved(told)

    def _browse(self) -> Steps[None]:
        yield from self._turn(self._detents())
        yield from self._rig.sleep(self._chance.uniform(0, 1200))
        yield from self.hold() if self._chance.random() < 0.3 else self._press()

    def _pick(self) -> Steps[None]:
        yield from self._turn(self._chance.choice((0, 0, 1, 2)))
        yield from self._leave()

    def _wake(self) -> Steps[None]:
        yield from self._rig.sleep(self._chance.uniform(1000, 6000))
        yield from self._turn(1, must_show=True)

    def _detents(self) -> int:
        return self._chance.choice((-3, -2, -1, 1, 2, 3))

    def _turn(self, detents: int, must_show: bool = False) -> Steps[None]:
        if not detents:
            return
        rig, detent_ms = self._rig, self._chance.uniform(40, 120)
        screen, began_ms = rig.screen, rig.now_ms
        rig.note(f"knob: turn {detents}")
        first_ms = rig.begin_turn(detents, detent_ms)[0]
        yield from rig.sleep(abs(detents) * detent_ms + 20)
        if must_show and rig.erasing_ms(began_ms, rig.now_ms):  # which turns the interrupts off
            rig.counts["turns during an erase"] += 1
            return
        while must_show and rig.drawn_ms < began_ms and rig.screen == screen:
            if rig.now_ms - first_ms - rig.erasing_ms(first_ms, rig.now_ms) > FREEZE_MS:
                raise Fault(f"a freeze: the panel did not follow a turn in {FREEZE_MS} ms")
            yield

    def _press(self, ms: float = 80) -> Steps[None]:
        self._rig.note(f"knob: press for {ms} ms")
        self._rig.begin_press(ms)
        yield from self._rig.sleep(ms + 40)

    def _leave(self, ms: float = 80) -> Steps[None]:
        """A press that is likely to bring another screen."""
        rig, screen = self._rig, self._rig.screen
        yield from self._press(ms)
        yield from rig.until(lambda: rig.screen != screen, 1000)
