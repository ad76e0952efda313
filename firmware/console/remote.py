"""The JSON-RPC calls that let a host stand in for the panel and the knob, and follow the games.

Whatever the host starts here lapses unless it is renewed, because a host can vanish.
"""

import asyncio
from binascii import hexlify
from time import ticks_diff, ticks_ms

from micropython import const

from firmware.console.log import to_json
from firmware.game import KNOB, errors
from firmware.game.games import MAX_NAME, check_text
from firmware.hardware.knob import DOWN, LEFT, RIGHT, UP

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.app import App
    from firmware.game.record import Game
    from firmware.hardware.serial import Port

_WATCH_MS = const(10_000)
_BUTTON_MS = const(1500)  # less than a long press
_FRAME_MS = const(40)
_IDLE_MS = const(250)
_SLEW_MS = const(60_000)
_ACTIONS = ("left", "right", "down", "held", "up", "cancel")


class Remote:
    def __init__(self, app: "App") -> None:
        self.caller: Port | None = None  # the port of the call being answered
        self._app = app
        self._watcher: Port | None = None
        self._frames = False
        self._shown = -1  # the panel's count of writes at the last frame sent
        self._changes = 0
        self._watch_ms = self._button_ms = 0  # what is left of each
        self._time = self._stamp = 0
        self._ticks = ticks_ms()
        app.games.listeners.append(self._on_game)
        app.settings.listeners.append(self._on_settings)
        app.supervisor.add("remote", self.run)

    def heard(self, port: "Port") -> None:
        """Any call renews the watch of its port."""
        self._pass_time()
        self.caller = port
        if port is self._watcher:
            self._watch_ms = _WATCH_MS

    def watch(self, frames: bool = False) -> int:
        """Returns the number of the last change, by which a host sees that it missed one."""
        if type(frames) is not bool:
            raise errors.BadArgument("frames must be true or false")
        if self._watcher is not self.caller or not self._frames:
            self._shown = -1
        self._watcher, self._frames, self._watch_ms = self.caller, frames, _WATCH_MS
        return self._changes

    def get_frame(self) -> dict:
        """A frame has few colours, so naming each once takes a quarter of the bytes."""
        rgb, colours, pixels = self._app.panel.rgb(), [], bytearray(64)
        for pixel in range(64):
            colour = rgb[pixel * 3 : pixel * 3 + 3]
            if colour not in colours:
                colours.append(colour)
            pixels[pixel] = 48 + colours.index(colour)
        return {"colours": hexlify(b"".join(colours)).decode(), "pixels": str(pixels, "utf-8")}

    def knob(self, action: str) -> None:
        if action not in _ACTIONS:
            raise errors.BadArgument("action must be one of: " + ", ".join(_ACTIONS))
        ui = self._app.ui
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

    def get_settings(self) -> dict:
        settings = self._app.settings
        return {"values": settings.values, "problems": settings.problems}

    def set_settings(self, changes: dict) -> bool:
        """Says whether they reached the flash."""
        if not isinstance(changes, dict):
            raise errors.BadArgument("changes must be an object")
        try:
            self._app.settings.change(changes)
        except ValueError as error:
            raise errors.BadArgument(str(error))
        return self._app.settings.save()

    def set_time(self, ms: int) -> None:
        if type(ms) is not int or not 0 <= ms < 10**14:
            raise errors.BadArgument("ms must be the milliseconds since 1970")
        self._time = ms
        self._app.games.calendar = self._now

    def rename_and_drop(
        self, id: str, names: list[str], player: int, column: int, move_number: int | None = None
    ) -> str:
        """Both or neither, in one write."""
        if not isinstance(names, list) or len(names) != 2:
            raise errors.BadArgument("names must be a list of two")
        for name in names:
            check_text("name", name, MAX_NAME)
        game = self._app.games.find(id)
        before, game.names = game.names, names
        try:
            return self._app.games.drop_token(id, player, column, move_number)
        except errors.GameError:
            game.names = before
            raise

    async def run(self) -> None:
        panel = self._app.panel
        while True:
            await asyncio.sleep_ms(_FRAME_MS if self._watcher else _IDLE_MS)
            self._pass_time()
            port = self._watcher
            # A frame waits for an empty line, so that frames never crowd out an answer.
            if port and self._frames and panel.writes != self._shown and not port.backlog:
                self._shown = panel.writes
                self._notify("frame", self.get_frame())

    def _pass_time(self) -> None:
        now = ticks_ms()
        ms, self._ticks = max(0, ticks_diff(now, self._ticks)), now
        self._time += ms
        self._watch_ms = max(0, self._watch_ms - ms)
        if not self._watch_ms:
            self._watcher = None
        if self._button_ms > ms:
            self._button_ms -= ms
        elif self._button_ms:
            self._let_go()

    def _let_go(self) -> None:
        self._button_ms = 0
        self._app.ui.let_go()

    def _now(self) -> int:
        now = self._time + max(0, ticks_diff(ticks_ms(), self._ticks))
        # A small correction by the host must not date a change before the one that it follows.
        self._stamp = self._stamp + 1 if 0 <= self._stamp - now < _SLEW_MS else now
        return self._stamp

    def _on_game(self, game: "Game", change: str) -> None:
        self._changes += 1
        if not self._watcher:
            return
        if game.id == KNOB and (change == "ended" or change == "withdrawn"):
            try:  # the id may stand for another game by now
                state = self._app.games.get_state(KNOB)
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
            parts = ('{"jsonrpc":"2.0","method":"', method, '","params":', to_json(params), "}")
            self._watcher.post(*parts)
