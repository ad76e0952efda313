"""Feeds the knob and the passing time to the current screen, and draws it."""

import asyncio
from time import ticks_add, ticks_diff, ticks_ms

from micropython import const

from firmware import heap
from firmware.display import scenes
from firmware.display.canvas import Canvas
from firmware.game import KNOB
from firmware.hardware.knob import DOWN, RIGHT, UP
from firmware.states.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from firmware.computer import Computer
    from firmware.console.log import Log
    from firmware.display.panel import Panel
    from firmware.game import Games
    from firmware.game.record import Game
    from firmware.hardware.buzzer import Buzzer
    from firmware.hardware.knob import Knob
    from firmware.storage.settings import Settings

# state: {reason to leave: next state}. A state is the class Screen in the module of its name.
# Those that `App` does not import at the start are imported when needed, to spare the heap.
TRANSITIONS = {
    "menu": {"start": "play", "hold": "settings"},
    "play": {"over": "game_over", "hold": "pause"},
    "game_over": {"hold": "replay"},
    "demo": {"tired": "dark"},
    "pause": {"continue": "play"},
    "any": {
        "back": "menu",
        "idle": "demo",
        "remote move": "play",
        "replay": "replay",
        "setup": "setup",
        "selftest": "selftest",
    },
}

_FRAME_MS = const(18)
# An erase or a collection stalls the loop. No falling disc may skip a row because of it.
_MAX_STEP_MS = const(30)
# A collection takes longer than a detent may wait, so it is made just after one has been shown.
_EVENTS_PER_COLLECTION = const(12)
_HOLD_BAR_MS = const(1000)
_HOLD_MS = const(2000)
# Detents closer than this belong to one spin.
_SPIN_GAP_MS = const(120)


class Machine:
    def __init__(
        self,
        games: "Games",
        settings: "Settings",
        log: "Log",
        computer: "Computer",
        knob: "Knob",
        panel: "Panel",
        buzzer: "Buzzer",
    ) -> None:
        self.games = games
        self.settings = settings
        self.log = log
        self.computer = computer
        self.knob = knob
        self.panel = panel
        self.buzzer = buzzer
        self.name = ""
        self.state = State(self)
        self.idle_ms = 0
        self.held_ms = -1  # how long the button has been down
        self.frames = 0
        self.longest_gap_ms = 0
        self._armed = False  # the release will be a press
        self._may_hold = False
        self._spinning = False
        self._canvas = Canvas()
        self._last_ms = ticks_ms()
        self._entered = asyncio.Event()
        games.listeners.append(self._on_game)

    def open(self) -> None:
        self.resume()
        self.leave("back")
        self._draw()

    def resume(self) -> None:
        """After Ctrl-C: what the knob did meanwhile does not count."""
        self.knob.start()
        self.let_go()
        self.idle_ms = 0
        self._last_ms = ticks_ms()

    def leave(self, reason: str, *arguments: object) -> None:
        name = TRANSITIONS.get(self.name, {}).get(reason) or TRANSITIONS["any"][reason]
        screen = _screen(name)
        self.state.exit()
        self.computer.cancel()
        self.log.info(f"state: {name}" + (f" (from {self.name}: {reason})" if self.name else ""))
        if self.state.still:
            self._last_ms = ticks_ms()
        self.state, self.name = screen(self, *arguments), name
        self._armed = self._may_hold = False
        if self.state.silent:
            self.buzzer.hush()
        self._entered.set()

    def call_up(self, reason: str, *arguments: object) -> None:
        """Change the screen for someone at the console, which counts as input."""
        self.idle_ms = 0
        self.leave(reason, *arguments)

    def let_go(self) -> None:
        """The button counts as up, and what it had begun comes to nothing."""
        self.held_ms = -1
        self._armed = self._may_hold = False

    def ignore_rest_of_spin(self) -> None:
        """The turn that changed the screen must not go on to act in the new one."""
        self._spinning = True

    def handle(self, event: int) -> None:
        """Act on one of the knob's events."""
        self._pass_time()
        state, same_spin = self.state, self.idle_ms < _SPIN_GAP_MS
        self.idle_ms = 0
        if event == UP:
            armed = self._armed
            self.let_go()
            if armed:
                state.press()
        elif state.wakes:
            self._spinning = event != DOWN
            self.leave("back")
        elif event == DOWN:
            self._armed, self._may_hold, self.held_ms = state.ready(), state.holds, 0
            self._spinning = False
        elif not (self._spinning and same_spin):
            self._spinning = False
            state.turn(1 if event == RIGHT else -1)

    async def run_knob(self) -> None:
        count = 0
        while True:
            await self.knob.wait()
            event = self.knob.take()
            if event:
                while event:
                    self.handle(event)
                    event = self.knob.take()
                self._draw()  # at once, rather than with the next frame
                count += 1
                if count % _EVENTS_PER_COLLECTION == 0:
                    heap.collect()

    async def run_frames(self) -> None:
        self._entered = asyncio.Event()
        due = last = ticks_ms()
        while True:
            self._pass_time()
            self._draw()
            now = ticks_ms()
            self.frames += 1
            self.longest_gap_ms = max(self.longest_gap_ms, ticks_diff(now, last))
            if self.state.still:
                self._entered.clear()
                await self._entered.wait()
                due = now = ticks_ms()
            last, due = now, ticks_add(due, _FRAME_MS)
            if ticks_diff(due, now) < 0:
                due = now
            await asyncio.sleep_ms(ticks_diff(due, now))

    def _pass_time(self) -> None:
        now = ticks_ms()
        ms = 0 if self.state.still else max(0, ticks_diff(now, self._last_ms))
        self._last_ms = now
        self.idle_ms += ms
        if self.held_ms >= 0:
            self.held_ms += ms
            if self._may_hold and self.held_ms >= _HOLD_MS:
                self._armed = self._may_hold = False
                self.state.hold()
        demo_after_s = self.settings.values["demo_after_s"]
        if self.state.yields and demo_after_s and self.idle_ms >= demo_after_s * 1000:
            self.leave("idle")
        step_ms = min(ms, _MAX_STEP_MS)
        self.state.age_ms += step_ms
        self.state.tick(step_ms)
        self.buzzer.tick(step_ms, not self.state.silent)

    def _draw(self) -> None:
        canvas = self._canvas
        canvas.clear()
        self.state.draw(canvas)
        if self._may_hold and self.held_ms >= _HOLD_BAR_MS:
            scenes.hold_bar(canvas, self.held_ms - _HOLD_BAR_MS, _HOLD_MS - _HOLD_BAR_MS)
        self.panel.show(canvas)

    def _on_game(self, game: "Game", change: str) -> None:
        if game.id != KNOB:
            return
        if change == "ended":
            self.state.game_ended(game)
        elif change == "moved":
            heap.collect()  # while the disc is still at rest
            # A press that began before this move was meant for another position.
            self._armed = False
            if game.computer != 2 - len(game.moves) % 2:
                self.idle_ms = 0
            if self.name != "play" and (self.state.yields or self.state.wakes):
                self.leave("remote move", game, game.moves[:-1])


def _screen(name: str) -> "Callable[..., State]":
    heap.make_room("states." + name)
    return __import__("firmware.states." + name, None, None, ("Screen",)).Screen
