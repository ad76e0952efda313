"""The calls that let a host stand in for the panel and the knob, and follow what happens.

Whatever the host starts here lapses unless it is renewed, because a host can vanish.
"""

import asyncio
from binascii import hexlify
from time import ticks_diff, ticks_ms

from micropython import const

from firmware import VERSION
from firmware.game import KNOB, errors
from firmware.game.checks import check_choice
from firmware.hardware.knob import DOWN, LEFT, RIGHT, UP
from firmware.service.settings import SettingsCalls
from firmware.storage import game_file
from firmware.system import loader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from firmware.game.record import Game
    from firmware.states.ui import Ui
    from firmware.storage.store import FlashStore

    class Subscriber(Protocol):
        def notify(self, method: str, params: dict) -> None: ...
        def is_idle(self) -> bool:
            """Whether nothing is on its way to it or from it."""
            ...


_WATCH_MS = const(10_000)
_BUTTON_MS = const(1500)  # less than a long press
_FRAME_MS = const(40)
_IDLE_MS = const(250)
_SLEW_MS = const(60_000)


class HostCalls(SettingsCalls):
    def __init__(self, ui: "Ui", store: "FlashStore") -> None:
        super().__init__(ui)
        self.caller: Subscriber | None = None  # of the call being answered
        self._store = store
        self._watcher: Subscriber | None = None
        self._frames = self._stored = False
        self._shown = -1  # the panel's count of writes at the last frame sent
        self._screen: dict | None = None  # as last sent
        self._trouble = self._unsaved()  # likewise
        self._changes = 0
        self._watch_ms = self._button_ms = 0  # what is left of each
        self._time = self._stamp = 0
        self._ticks = ticks_ms()
        ui.games.listeners.append(self._on_game)
        ui.settings.listeners.append(self._on_settings)

    def renew(self, caller: "Subscriber") -> None:
        self._pass_time()
        if caller is self._watcher:
            self._watch_ms = _WATCH_MS

    def watch(self, frames: bool = False, stored: bool = False) -> int:
        """Returns the number of the last change, by which a host sees that it missed one."""
        if type(frames) is not bool:
            raise errors.BadArgument("frames must be true or false")
        if self._watcher is not self.caller or not self._frames:
            self._shown, self._screen = -1, None
        self._watcher, self._frames, self._watch_ms = self.caller, frames, _WATCH_MS
        self._stored = stored is True
        return self._changes

    def get_status(self) -> dict:
        return {"version": VERSION, "unsaved": self._unsaved()}

    def get_frame(self) -> dict:
        """A frame has few colours, so naming each once takes a quarter of the bytes."""
        frame, width = self._indexed(False), self._ui.panel.width
        if width:
            frame["panel"] = dict(self._indexed(True), width=width)
        return frame

    def get_screen(self) -> dict:
        return self._ui.describe()

    def knob(self, action: str) -> None:
        check_choice("action", action, ("left", "right", "down", "held", "up", "cancel"))
        ui = self._ui
        if self._button_ms:
            if action == "held":
                self._button_ms = _BUTTON_MS
            elif action == "up":
                self._button_ms = 0
                ui.handle(UP)
            elif action == "cancel":
                self._let_go()
        elif ui.held_ms < 0:  # else a hand is on the real button
            if action == "down":
                self._button_ms = _BUTTON_MS
                ui.handle(DOWN)
            elif action == "left" or action == "right":
                ui.handle(LEFT if action == "left" else RIGHT)

    def set_time(self, ms: int) -> None:
        if type(ms) is not int or not 0 <= ms < 10**14:
            raise errors.BadArgument("ms must be the milliseconds since 1970")
        self._time = ms
        self._ui.games.calendar = self._now

    async def run(self) -> None:
        panel = self._ui.panel
        while True:
            await asyncio.sleep_ms(_FRAME_MS if self._watcher else _IDLE_MS)
            self._pass_time()
            self._tell_trouble()
            # A frame waits for an empty line, so that frames never crowd out an answer.
            watcher = self._watcher
            if watcher and self._frames and panel.writes != self._shown and watcher.is_idle():
                screen = self.get_screen()
                if screen != self._screen:
                    self._notify("screen", screen)
                self._notify("frame", self.get_frame())
                self._shown, self._screen = panel.writes, screen
                loader.tidy()

    def _indexed(self, whole: bool) -> dict:
        colours, pixels = self._ui.panel.indexed(whole)
        return {"colours": hexlify(colours).decode(), "pixels": str(pixels, "utf-8")}

    def _pass_time(self) -> None:
        now = ticks_ms()
        ms = max(0, ticks_diff(now, self._ticks))
        self._time, self._ticks = self._time + ms, now
        self._watch_ms = max(0, self._watch_ms - ms)
        if not self._watch_ms:
            self._watcher = None
        if self._button_ms > ms:
            self._button_ms -= ms
        elif self._button_ms:
            self._let_go()

    def _let_go(self) -> None:
        self._button_ms = 0
        self._ui.let_go()

    def _now(self) -> int:
        now = self._time + max(0, ticks_diff(ticks_ms(), self._ticks))
        # A small correction by the host must not date a change before the one that it follows.
        self._stamp = self._stamp + 1 if 0 <= self._stamp - now < _SLEW_MS else now
        return self._stamp

    def _unsaved(self) -> str | None:
        return self._store.trouble or self._settings.trouble

    def _tell_trouble(self) -> None:
        if self._unsaved() != self._trouble:
            self._notify("status", self.get_status())
            self._trouble = self._unsaved()

    def _on_game(self, game: "Game", change: str) -> None:
        self._changes += 1
        if not self._watcher:
            return
        self._tell_trouble()
        if self._stored and change == "moved" and not game.over:  # a third of the bytes
            return self._notify("moved", {"count": self._changes, "game": game_file.encode(game)})
        if game.id == KNOB and (change == "ended" or change == "withdrawn"):
            try:  # the id may stand for another game by now
                state = self._ui.games.get_state(KNOB)
            except errors.UnknownGame:
                state = None
        else:
            state = game.state()
        number = game.number or None
        self._notify(
            "game", {"count": self._changes, "id": game.id, "number": number, "state": state}
        )

    def _on_settings(self) -> None:
        self._changes += 1
        self._notify("settings", {"count": self._changes})

    def _notify(self, method: str, params: dict) -> None:
        if self._watcher:
            self._watcher.notify(method, params)
