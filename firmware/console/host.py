"""The calls that let a host stand in for the panel and the knob, and follow what happens.

Whatever the host starts here lapses unless it is renewed, because a host can vanish.
"""

import asyncio
from binascii import hexlify
from time import ticks_diff, ticks_ms

from micropython import const

from firmware import VERSION
from firmware.game import errors
from firmware.game.record import KNOB, Game
from firmware.hardware.knob import DOWN, LEFT, RIGHT, UP
from firmware.storage import game_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from firmware.screens.screen import Parts
    from firmware.screens.ui import Ui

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


class _Watch:
    def __init__(self, subscriber: "Subscriber") -> None:
        self.subscriber = subscriber
        self.left_ms = _WATCH_MS
        self.frames = self.stored = False
        self.writes = -1  # the panel's count of them at the last frame sent
        self.screen: dict | None = None  # as last sent
        self.seen: tuple = ()  # what that screen followed from


class Host:
    caller: "Subscriber"  # of the call being answered

    def __init__(self, parts: "Parts", ui: "Ui") -> None:
        self._parts = parts
        self._ui = ui
        self._watches: list[_Watch] = []  # one for each port at most
        self._trouble = self._unsaved()  # as last sent
        self._changes = 0
        # Changes of games that are still to be told, so that the panel shows them first:
        # the count, the word for the change, the game, and its fields as the change left them.
        self._news: list[tuple[int, str, Game, list]] = []
        self._has_been_watched = False  # games' changes are counted from then on
        self._button_ms = 0  # what is left, while a host holds it down
        self._time = self._stamp = 0
        self._ticks = ticks_ms()
        parts.games.listeners.append(self._on_game)
        parts.settings.listeners.append(self._on_settings)

    def heard(self, caller: "Subscriber") -> None:
        """Say whose call comes next. Any call renews that one's subscription."""
        self.caller = caller
        self.tell_news()
        self._pass_time()
        if watch := self._callers_watch():
            watch.left_ms = _WATCH_MS

    def watch(self, frames: bool = False, stored: bool = False) -> int:
        """Returns the number of the last change, by which a host sees that it missed one."""
        if type(frames) is not bool:
            raise errors.BadArgument("frames must be true or false")
        watch = self._callers_watch()
        if not watch:
            watch = _Watch(self.caller)
            self._watches.append(watch)
            self._has_been_watched = True
        if not watch.frames:
            watch.writes, watch.screen, watch.seen = -1, None, ()
        watch.frames, watch.stored = frames, stored is True
        return self._changes

    def get_status(self) -> dict:
        return {"version": VERSION, "unsaved": self._unsaved()}

    def get_frame(self) -> dict:
        """A frame has few colours, so naming each once takes a quarter of the bytes."""
        frame, width = self._indexed(False), self._parts.panel.width
        if width:
            frame["panel"] = dict(self._indexed(True), width=width)
        return frame

    def get_screen(self) -> dict:
        return self._ui.describe()

    def knob(self, action: str) -> None:
        errors.check_choice("action", action, ("left", "right", "down", "held", "up", "cancel"))
        ui = self._ui
        if self._button_ms:
            if action == "held":
                self._button_ms = _BUTTON_MS
            elif action == "up":
                self._button_ms = 0
                ui.handle(UP)
            elif action == "cancel":
                self._let_go()
        elif self._parts.hand.held_ms < 0:  # else a hand is on the real button
            if action == "down":
                self._button_ms = _BUTTON_MS
                ui.handle(DOWN)
            elif action == "left" or action == "right":
                ui.handle(LEFT if action == "left" else RIGHT)

    def set_time(self, ms: int) -> None:
        if type(ms) is not int or not 0 <= ms < 10**14:
            raise errors.BadArgument("ms must be the milliseconds since 1970")
        self._time = ms
        self._parts.games.calendar = self._now

    def tell_news(self) -> None:
        while self._news:
            count, change, game, stored = self._news.pop(0)
            if game_file.encode(game) != stored:  # it has changed again
                game = game_file.decode(stored)
            for watch in self._watches:
                if watch.stored and change == "moved" and not game.over:  # a third of the bytes
                    watch.subscriber.notify("moved", {"count": count, "game": stored})
                else:
                    watch.subscriber.notify("game", self._news_of(count, change, game))

    async def run(self) -> None:
        while True:
            await asyncio.sleep_ms(_FRAME_MS if self._watches else _IDLE_MS)
            self._pass_time()
            self.tell_news()
            self._tell_trouble()
            for watch in self._watches[:]:
                # A frame waits for an empty line, so that frames never crowd out an answer.
                is_behind = watch.frames and watch.writes != self._parts.panel.writes
                if is_behind and watch.subscriber.is_idle():
                    self._send_screen(watch)
                    await asyncio.sleep_ms(0)
                    watch.subscriber.notify("frame", self.get_frame())
                    watch.writes = self._parts.panel.writes

    def _send_screen(self, watch: _Watch) -> None:
        shown = self._ui.screen
        seen = shown, shown.entry, shown.facts, self._changes
        if seen != watch.seen:
            screen = self.get_screen()
            if screen != watch.screen:
                watch.subscriber.notify("screen", screen)
            watch.screen, watch.seen = screen, seen

    def _callers_watch(self) -> _Watch | None:
        for watch in self._watches:
            if watch.subscriber is self.caller:
                return watch
        return None

    def _indexed(self, whole: bool) -> dict:
        colours, pixels = self._parts.panel.indexed(whole)
        return {"colours": hexlify(colours).decode(), "pixels": str(pixels, "utf-8")}

    def _pass_time(self) -> None:
        now = ticks_ms()
        ms = max(0, ticks_diff(now, self._ticks))
        self._time, self._ticks = self._time + ms, now
        for watch in self._watches[:]:
            watch.left_ms -= ms
            if watch.left_ms <= 0:
                self._watches.remove(watch)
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
        was_set_back = 0 <= self._stamp - now < _SLEW_MS
        self._stamp = self._stamp + 1 if was_set_back else now
        return self._stamp

    def _unsaved(self) -> str | None:
        return self._parts.store.trouble or self._parts.settings.trouble

    def _tell_trouble(self) -> None:
        if self._unsaved() != self._trouble:
            self._notify("status", self.get_status())
            self._trouble = self._unsaved()

    def _on_game(self, game: Game, change: str) -> None:
        if self._has_been_watched:
            self._changes += 1
        self._tell_trouble()
        if self._watches:
            self._news.append((self._changes, change, game, game_file.encode(game)))

    def _news_of(self, count: int, change: str, game: Game) -> dict:
        if game.id == KNOB and (change == "ended" or change == "withdrawn"):
            try:  # the id may stand for another game by now
                state = self._parts.games.get_state(KNOB)
            except errors.UnknownGame:
                state = None
        else:
            state = game.state()
        return {"count": count, "id": game.id, "number": game.number or None, "state": state}

    def _on_settings(self, changes: dict) -> None:
        self._changes += 1
        self._notify("settings", {"count": self._changes})

    def _notify(self, method: str, params: dict) -> None:
        self.tell_news()
        for watch in self._watches:
            watch.subscriber.notify(method, params)
