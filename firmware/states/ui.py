"""Feeds the knob and the passing time to the current screen, and draws it."""

import asyncio
from time import ticks_add, ticks_diff, ticks_ms

from micropython import const

from firmware.display import scenes
from firmware.display.canvas import Canvas
from firmware.game import KNOB
from firmware.hardware.knob import DOWN, RIGHT, UP
from firmware.states.state import State
from firmware.system import loader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.coach.questions import Coach
    from firmware.display.panel import Panel
    from firmware.game.record import Game
    from firmware.hardware.buzzer import Buzzer
    from firmware.hardware.knob import Knob
    from firmware.states.knob_games import KnobGames
    from firmware.storage.settings import Settings
    from firmware.system.log import Log

# state: {reason to leave: next state}. A state is the class Screen in the module of its name.
TRANSITIONS = {
    "menu": {"hold": "settings"},
    "play": {"over": "game_over", "hold": "pause"},
    "demo": {"long idle": "dark"},
    "pause": {"continue": "play", "hint": "play"},
    "any": {
        "back": "menu",
        "wake": "menu",
        "start": "play",
        "idle": "demo",
        "remote move": "play",
        "replay": "replay",
        "puzzle": "puzzle",
        "setup": "setup",
        "selftest": "selftest",
    },
}

_FRAME_MS = const(18)
# A flash erase stalls the loop. No falling disc may skip a row because of it.
_MAX_STEP_MS = const(30)
# Just after a detent has been shown, the next is the furthest away.
_EVENTS_PER_LULL = const(6)
_HOLD_BAR_MS = const(1000)
_HOLD_MS = const(2000)
# Detents closer than this belong to one spin.
_SPIN_GAP_MS = const(120)


class Ui:
    def __init__(
        self,
        games: "KnobGames",
        settings: "Settings",
        log: "Log",
        coach: "Coach",
        knob: "Knob",
        panel: "Panel",
        buzzer: "Buzzer",
    ) -> None:
        self.games = games
        self.settings = settings
        self.log = log
        self.coach = coach
        self.knob = knob
        self.panel = panel
        self.buzzer = buzzer
        self.name = ""
        self.state = self._blank = State(self, "", None)  # between two screens
        self._blank.ready = lambda: False
        self._next: tuple[str, str, Game | None] | None = None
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
        self.call_up("back")
        self._draw()

    def resume(self) -> None:
        """After Ctrl-C: what the knob did meanwhile does not count."""
        self.knob.start()
        self.let_go()
        self.idle_ms = 0
        self._last_ms = ticks_ms()

    def leave(self, reason: str, game: "Game | None" = None) -> None:
        """Name the next screen. It comes when this one has returned, and so can leave the heap."""
        self.state.exit()
        name = TRANSITIONS.get(self.name, {}).get(reason) or TRANSITIONS["any"][reason]
        self._next = name, reason, game

    def call_up(self, reason: str, game: "Game | None" = None) -> None:
        """Change the screen from outside, which counts as input."""
        self.idle_ms = 0
        self.leave(reason, game)
        self._arrive()

    def describe(self) -> dict:
        state = self.state
        game = getattr(state, "game", None)
        return {
            "screen": self.name,
            "entry": state.entry,
            "facts": state.facts,
            "game": game and game.summary(),
            "kept": self.games.resumable() is not None,
        }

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
        self._act(event)
        self._arrive()

    def _act(self, event: int) -> None:
        state, same_spin = self.state, self.idle_ms < _SPIN_GAP_MS
        self.idle_ms = 0
        if event == UP:
            armed = self._armed
            self.let_go()
            if armed:
                state.press()
        elif state.any_input_leaves:
            self._spinning = event != DOWN
            self.leave("wake")
        elif event == DOWN:
            self._armed, self._may_hold, self.held_ms = state.ready(), state.has_long_press, 0
            self._spinning = False
        elif not (self._spinning and same_spin):
            self._spinning = False
            state.turn(1 if event == RIGHT else -1)

    async def run_knob(self) -> None:
        count = 0
        while True:
            event = self.knob.take()
            if event:
                while event:
                    self.handle(event)
                    event = self.knob.take()
                self._draw()  # at once, rather than with the next frame
                count += 1
                if count % _EVENTS_PER_LULL == 0:
                    loader.brief_lull()
            await self.knob.wait()

    async def run_frames(self) -> None:
        self._entered = asyncio.Event()
        due = last = ticks_ms()
        while True:
            self._pass_time()
            self._draw()
            now = ticks_ms()
            self.frames += 1
            self.longest_gap_ms = max(self.longest_gap_ms, ticks_diff(now, last))
            if not self.state.needs_frames:
                self._entered.clear()
                await self._entered.wait()
                due = now = ticks_ms()
            last, due = now, ticks_add(due, _FRAME_MS)
            if ticks_diff(due, now) < 0:
                due = now
            await asyncio.sleep_ms(ticks_diff(due, now))

    def _arrive(self) -> None:
        """If the heap runs out, the next frame tries again. Any other fault leads to the menu."""
        if not self._next:
            return
        name, reason, game = self._next
        self.coach.cancel(self.state)
        if not self.state.needs_frames:
            self._last_ms = ticks_ms()
        self.state, self._armed, self._may_hold = self._blank, False, False
        self._entered.set()
        try:
            screen = loader.load_screen("states." + name).Screen
            self.log.info(f"state: {name}" + f" (from {self.name}: {reason})" * bool(self.name))
            self.state, self.name, self._next = screen(self, reason, game), name, None
        except Exception as error:
            if not isinstance(error, MemoryError):
                self._next = "menu", "back", None
            raise
        if self.state.silent:
            self.buzzer.hush()

    def _pass_time(self) -> None:
        self._arrive()
        now = ticks_ms()
        ms = max(0, ticks_diff(now, self._last_ms)) if self.state.needs_frames else 0
        self._last_ms = now
        self.idle_ms += ms
        if self.held_ms >= 0:
            self.held_ms += ms
            if self._may_hold and self.held_ms >= _HOLD_MS:
                self._armed = self._may_hold = False
                self.state.hold()
        demo_after_s = self.settings.values["demo_after_s"]
        if self.state.gives_way_to_demo and demo_after_s and self.idle_ms >= demo_after_s * 1000:
            self.leave("idle")
        self._arrive()
        step_ms = min(ms, _MAX_STEP_MS)
        self.state.age_ms += step_ms
        self.state.tick(step_ms)
        self._arrive()
        self.buzzer.tick(step_ms, not self.state.silent)

    def _draw(self) -> None:
        canvas = self._canvas
        canvas.clear()
        self.state.draw(canvas)
        if self.state.red_starts:
            canvas.swap_players()
        if self._may_hold and self.held_ms >= _HOLD_BAR_MS:
            scenes.hold_bar(canvas, self.held_ms - _HOLD_BAR_MS, _HOLD_MS - _HOLD_BAR_MS)
        self.panel.show(canvas, self.state.trial)

    def _on_game(self, game: "Game", change: str) -> None:
        if game.id != KNOB or change != "moved":
            return
        state, by_person = self.state, game.computer != 2 - len(game.moves) % 2
        # A press that began before this move was meant for another position.
        self._armed = False
        if by_person:
            self.idle_ms = 0
            if self.name != "play" and (state.gives_way_to_demo or state.any_input_leaves):
                self.call_up("remote move", game)
        if self.name == "play":
            loader.drop()
            loader.lull()  # while the disc is still at rest
